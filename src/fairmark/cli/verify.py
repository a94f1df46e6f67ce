"""`fairmark verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment, with_profile
from fairmark.course.location import assignment_names
from fairmark.course.sandboxing import backend_for
from fairmark.grading.cache import Cache
from fairmark.grading.judges import Judges, LocalJudges
from fairmark.grading.verification import verify
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.policy import load_policy
from fairmark.reports.terminal import print_error, print_failure, print_line, progress

if TYPE_CHECKING:
    from fairmark.mutation.measurement import Measurement

_MOST_IN_FULL = 10
_HURRY_SECONDS = 4


@click.command()
@click.argument("name", required=False)
@options.course_option
@options.jobs_option
@click.option("--profile", help="Only this one of the assignment's profiles. Default: each of them.")
@click.option(
    "--mutants", is_flag=True, help="Also plant small faults in the reference, and list those missed."
)
@click.option("--cheapest", is_flag=True, help="Find the cheapest serious fault, however long it takes.")
@click.option("--file", "files", metavar="PATH", multiple=True, help="Plant faults only in this file.")
@click.option("--no-cache", is_flag=True, help="Run every mutant again, and store nothing.")
def command(
    name: str | None,
    course: Path | None,
    jobs: int | None,
    profile: str | None,
    mutants: bool,
    cheapest: bool,
    files: tuple[str, ...],
    no_cache: bool,
) -> int:
    """Show that an assignment, or each of them, is fit to grade with."""
    if files and not (mutants and name):
        raise CourseError(
            "--file chooses among one assignment's mutants. Use: verify NAME --mutants --file PATH"
        )
    course = options.open_course(course)
    names = [name] if name else assignment_names(course)
    if not names:
        raise CourseError(f"{course} has no assignments to verify. Make one with: fairmark new NAME")
    backend, _ = backend_for(course)
    statuses = set()
    for each in names:
        try:
            assignment = load_assignment(course, each)
            load_policy(assignment.policy, assignment.file, roster=None, marks=None)
            profiles = [profile] if profile else assignment.profiles
            variants = [with_profile(assignment, p) for p in profiles] or [assignment]
            measurement = _measurement(assignment, files, no_cache, named=bool(name)) if mutants else None
            for variant in variants:
                with LocalJudges(variant, backend, options.job_count(jobs)) as judges:
                    status = _verify(variant, judges, draws_cases=variant is variants[0])
                    if not status:
                        _show_cheapest(
                            variant, judges, no_cache, in_a_hurry=not (cheapest or (mutants and not files))
                        )
                    statuses.add(
                        _measure(measurement, variant, judges) if measurement and not status else status
                    )
            if measurement:
                measurement.require_exclusions_needed()
        except FairmarkError as error:
            print_error(f"error: {error}")
            statuses.add(error.exit_status)
    return CourseError.exit_status if CourseError.exit_status in statuses else max(statuses)


def _verify(assignment: Assignment, judges: Judges, draws_cases: bool) -> int:
    print_line(assignment.name + (f" ({assignment.profile})" if assignment.profile else ""), "bold")
    status = 0
    for verdict in verify(assignment, judges, draws_cases):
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


def _show_cheapest(assignment: Assignment, judges: Judges, no_cache: bool, in_a_hurry: bool) -> None:
    from fairmark.mutation.pricing import cheapest_faults
    from fairmark.mutation.printing import print_prices

    prices = cheapest_faults(assignment, judges, Cache(not no_cache), _HURRY_SECONDS if in_a_hurry else None)
    if prices is None:
        command = f"fairmark verify {assignment.name} --cheapest"
        print_line(f"  Finding the cheapest serious fault takes longer. Run: {command}", "dim")
    else:
        print_prices(prices)


def _measurement(
    assignment: Assignment, files: tuple[str, ...], no_cache: bool, named: bool
) -> "Measurement | None":
    from fairmark.mutation.measurement import Measurement
    from fairmark.mutation.planting import can_plant_bugs

    if named or can_plant_bugs(assignment):
        return Measurement(assignment, files, use_cache=not no_cache)
    print_line(
        f"! {assignment.name} gets no mutants: none can be planted in its reference's language.", "yellow"
    )
    return None


def _measure(measurement: "Measurement", variant: Assignment, judges: Judges) -> int:
    from fairmark.mutation.printing import print_tally

    tally = measurement.take(variant, judges, lambda total: progress(total, "Mutants"))
    print_tally(tally, measurement.at_least)
    return int(not tally.reaches(measurement.at_least))
