"""`fairmark verify`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment, with_profile
from fairmark.course.location import assignment_names
from fairmark.course.model import Assignment
from fairmark.errors import CourseError, FairmarkError
from fairmark.grading.judges import LocalJudges
from fairmark.grading.verification import verify
from fairmark.reports.terminal import print_error, print_failure, print_line
from fairmark.sandbox.backends import Backend
from fairmark.scoring.policy import load_policy

_MOST_IN_FULL = 10


@click.command()
@click.argument("name", required=False)
@options.course_option
@options.jobs_option
def command(name: str | None, course: Path | None, jobs: int | None) -> int:
    """Show that an assignment, or each of them, is fit to grade with."""
    course = options.open_course(course)
    names = [name] if name else assignment_names(course)
    if not names:
        raise CourseError(f"{course} has no assignments to verify. Make one with: fairmark new NAME")
    backend, _ = options.backend_for(course)
    statuses = set()
    for each in names:
        try:
            assignment = load_assignment(course, each)
            load_policy(assignment.policy, assignment.file, roster=None, marks=None)
            for variant in [with_profile(assignment, p) for p in assignment.profiles] or [assignment]:
                statuses.add(_verify(variant, backend, options.job_count(jobs)))
        except FairmarkError as error:
            print_error(f"error: {error}")
            statuses.add(error.exit_status)
    return CourseError.exit_status if CourseError.exit_status in statuses else max(statuses)


def _verify(assignment: Assignment, backend: Backend, jobs: int) -> int:
    print_line(assignment.name + (f" ({assignment.profile})" if assignment.profile else ""), "bold")
    status = 0
    with LocalJudges(assignment, backend, jobs) as judges:
        for verdict in verify(assignment, judges):
            sign, style = (
                ("✗", "red") if not verdict.holds else ("!", "yellow") if verdict.warning else ("✓", "green")
            )
            print_line(f"  {sign} {verdict.claim}", style)
            for check in verdict.failures[:_MOST_IN_FULL]:
                print_failure(check)
            for check in verdict.failures[_MOST_IN_FULL:]:
                print_line(f"✗ {check.id}: {check.message}", "red")
            status |= not verdict.holds
    return status
