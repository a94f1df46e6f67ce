"""`fairmark list`."""

from pathlib import Path

import click

from fairmark.cli.options import course_option, open_course
from fairmark.course.loading import load_assignment
from fairmark.course.location import assignment_names
from fairmark.model.errors import CourseError
from fairmark.reports.terminal import print_error, print_line


@click.command()
@course_option
def command(course: Path | None) -> int:
    """List the course's assignments."""
    course = open_course(course)
    names = assignment_names(course)
    status = 0
    for name in names:
        try:
            assignment = load_assignment(course, name)
        except CourseError as error:
            print_error(f"{name}: {error}")
            status = error.exit_status
        else:
            print_line(
                f"{name:<{max(map(len, names))}}  {assignment.title} ({', '.join(assignment.languages)})"
            )
    if not names:
        print_line("It has no assignments yet. Make one with: fairmark new NAME")
    return status
