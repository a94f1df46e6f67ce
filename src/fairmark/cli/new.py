"""`fairmark new`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.location import enclosing_course
from fairmark.course.scaffold import scaffold
from fairmark.languages import registry
from fairmark.reports.terminal import print_line


@click.command()
@click.argument("name")
@click.option(
    "--course", type=options.FOLDER, help="Default: the course that you are in, else a new one here."
)
@click.option("--language", default=registry.DEFAULT, show_default=True, help=", ".join(registry.templates()))
def command(name: str, course: Path | None, language: str) -> None:
    """Make a small working assignment, to change into your own."""
    course = (course or enclosing_course() or Path.cwd()).resolve()
    options.announce(course)
    for path in scaffold(course, name, language):
        print_line(f"  {path}")
    where = "" if course == enclosing_course() else f" --course {course}"
    print_line(f"Edit these, then run: fairmark record {name}{where} && fairmark verify {name}{where}")
