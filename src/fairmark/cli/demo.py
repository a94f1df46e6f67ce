"""`fairmark demo`."""

import subprocess
from functools import partial
from pathlib import Path

import click

from fairmark.cli import options
from fairmark.cli.class_run import show
from fairmark.course.loading import load_assignment
from fairmark.course.location import assignment_names, bundled_course, unpacked_bundled_course
from fairmark.course.sandboxing import backend_for
from fairmark.grading.classroom import Graded, Request, grade_class
from fairmark.grading.judges import LocalJudges
from fairmark.intake import find_handins
from fairmark.languages import registry
from fairmark.model.errors import CourseError, MachineError
from fairmark.policy import load_policy
from fairmark.reports import terminal
from fairmark.reports.output_folder import output_folder
from fairmark.reports.overview import write_overview
from fairmark.sandbox.backends import Backend


@click.command()
@click.option(
    "--out", type=options.FOLDER, default="fairmark-demo", show_default=True, help="For the reports."
)
@click.option("--course", type=options.FOLDER, help="A course with sample classes. Default: the bundled one.")
@options.jobs_option
def command(out: Path, course: Path | None, jobs: int | None) -> int:
    """Grade the bundled sample classes, which are made up."""
    course = options.open_course(course or unpacked_bundled_course())
    backend, _ = backend_for(course, [out])
    names = [name for name in assignment_names(course) if (course / "submissions" / name).is_dir()]
    if not names:
        raise CourseError(f"{course} has no sample classes. Name a course that has with --course.")
    classes = [_grade(course, name, out / name, backend, options.job_count(jobs)) for name in names]
    write_overview(out, [(graded.header, graded.summary, graded.header.assignment) for graded in classes])
    terminal.print_line(f"\nReport: {(out / 'index.html').resolve()}", "bold")
    if "pacman" in names:
        line = subprocess.list2cmdline(["fairmark", "mark", str(out / "pacman")])
        terminal.print_line(f"To mark PacMan's class by hand, open the desk: {line}")
    # A machine without a JDK still has a demo to show.
    failed = [row for graded in classes for row in graded.summary.rows if row.state == "not_graded"]
    return MachineError.exit_status if any(row.language in (None, registry.DEFAULT) for row in failed) else 0


def _grade(course: Path, name: str, out: Path, backend: Backend, jobs: int) -> Graded:
    assignment = load_assignment(course, name)
    desk_folder = out / "marks" if course == bundled_course() else None
    policy = load_policy(assignment.policy, assignment.file, desk_folder=desk_folder)
    terminal.print_line("")
    with (
        find_handins(course / "submissions" / name, expected_files=assignment.reference_paths) as download,
        LocalJudges(assignment, backend, jobs) as judges,
        output_folder(out, name) as earlier,
    ):
        request = Request(out, earlier, update_marks_sheet=False)
        graded = grade_class(
            assignment, download, policy, judges, request, partial(terminal.progress, label=name)
        )
    show(graded)
    return graded
