"""Divides an assignment's checks, and the files that hold them, into what students get and the rest."""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

from fairmark.grading.survey import Survey
from fairmark.judge.planning import settle
from fairmark.kinds.registry import all_kinds, kind_named
from fairmark.languages.capabilities.packing import Packing, packing_of_file
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan, PlannedCheck
from fairmark.model.errors import CourseError

_MOST_NAMED = 5


@dataclass(frozen=True)
class Division:
    visible: Plan
    hidden: Plan
    # Paths under graders/NAME.
    visible_files: frozenset[str]
    hidden_files: frozenset[str]


def divide(assignment: Assignment, survey: Survey) -> Division:
    plan = survey.plan(assignment)
    shown = [check for check in plan.checks if _goes_to_students(check)]
    if not any(check.request for check in shown):
        raise CourseError(
            f"{assignment.graders}: no visible check can run without the reference, so students would have "
            "nothing to run. Make at least one test or golden case visible."
        )
    keys = {check.key for check in shown}
    uncounted = [check for check in plan.checks if check.key not in keys and check.void is None]
    absent = [kind.caveat(assignment) for kind in all_kinds() if kind.needs_reference]
    visible = replace(
        plan,
        checks=tuple(_without_hidden_heirs(check, keys, assignment) for check in shown),
        caveats=tuple(caveat for caveat in plan.caveats if caveat not in absent),
        uncounted_checks=len(uncounted),
        uncounted_points=sum((check.points for check in uncounted), Fraction(0)),
    )
    hidden = replace(
        plan,
        checks=tuple(c for c in uncounted if c.request and not kind_named(c.request.kind).needs_reference),
    )
    return Division(visible, hidden, *_test_files(assignment, survey, keys))


def _goes_to_students(check: PlannedCheck) -> bool:
    return not check.hidden and (check.request is None or not kind_named(check.request.kind).needs_reference)


def _without_hidden_heirs(check: PlannedCheck, visible: set[str], assignment: Assignment) -> PlannedCheck:
    heirs = tuple(key for key in check.replacements if key in visible)
    if check.replacements and not heirs:
        raise CourseError(
            f"{assignment.file}: only hidden checks replace {check.id} from stage '{check.until}' on, so "
            "a right solution would fail it in a pack. Make one of them visible, or hide this one too."
        )
    return replace(check, replacements=heirs)


def _test_files(
    assignment: Assignment, survey: Survey, visible: set[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """A hidden test counts even if it is skipped, voided or of another profile."""
    shown: set[str] = set()
    hidden: defaultdict[str, list[str]] = defaultdict(list)
    for found in survey.listed:
        if kind_named(found.kind).in_test_files:
            file, _, test = found.test.partition("::")
            if settle(found, assignment)[0].hidden:
                hidden[file].append(test if found.parameters is None else f"{test}[{found.parameters}]")
            elif found.key in visible:
                shown.add(file)
    if mixed := sorted(shown & hidden.keys()):
        raise CourseError("\n".join(_how_to_split(assignment, file, hidden[file]) for file in mixed))
    return frozenset(shown), frozenset(hidden)


def _how_to_split(assignment: Assignment, file: str, tests: list[str]) -> str:
    names = ", ".join(tests[:_MOST_NAMED]) + f" and {len(tests) - _MOST_NAMED} more" * (
        len(tests) > _MOST_NAMED
    )
    other, marking = (packing_of_file(file) or Packing()).how_to_hide(file)
    return (
        f"{assignment.graders / file}: it mixes hidden and visible tests, and a pack holds whole files. "
        f"Move {names} to a file of their own, such as {other}, and {marking}"
    )
