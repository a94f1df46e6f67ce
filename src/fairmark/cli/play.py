"""`fairmark play`."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment
from fairmark.course.location import find_course
from fairmark.grading.recording import require_reference
from fairmark.languages import registry
from fairmark.model.files import write_tree
from fairmark.sandbox.backends import NONE, Backend


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
@options.course_option
def command(name: str, args: tuple[str, ...], course: Path | None) -> int:
    """Run the reference on this terminal or pipe. ARGS are passed to it."""
    course = find_course(course)
    # Its stdout is the program's alone.
    options.announce(course, errors=True)
    assignment = load_assignment(course, name)
    require_reference(assignment)
    with (
        closing(registry.load(assignment.reference_language)) as language,
        tempfile.TemporaryDirectory() as folder,
    ):
        language.toolchain(assignment)
        build = language.build(assignment.reference, assignment, backend=Backend(NONE))
        write_tree(Path(folder), build.files)
        argv = language.play_command(build, assignment, Path(folder))
        return subprocess.run([*argv, *args], cwd=Path(folder, build.start)).returncode
