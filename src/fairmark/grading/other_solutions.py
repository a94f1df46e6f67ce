"""Shows that students' own tests are graded fairly in a language that the reference is not in."""

from collections.abc import Iterator
from dataclasses import replace

from fairmark.course.planted_bugs import load_faults
from fairmark.grading.judges import Judges
from fairmark.kinds import own_tests
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings, Job, Plan


def grade_other_solutions(
    assignment: Assignment, plan: Plan, judges: Judges
) -> Iterator[tuple[str, Findings]]:
    """Each faces the checks of a finished submission, with the model tests as its own."""
    if all(request.kind != own_tests.KIND for request in plan.requests):
        return
    superseded = {check.key for check in plan.checks if check.until}
    requests = tuple(
        replace(request, option=None) for request in plan.requests if request.key not in superseded
    )
    faults = load_faults(assignment)
    for language in faults.solutions:
        job = Job(faults.correct(language), requests, plan.import_allowances, from_the_course=True)
        yield language, judges.examine(job)
