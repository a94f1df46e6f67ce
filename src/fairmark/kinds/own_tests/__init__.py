"""A student's own tests, graded by the faulty versions that they catch. See docs/checks.md."""

from typing import TYPE_CHECKING

from fairmark.course.planted_bugs import has_faults
from fairmark.model.assignment import Assignment
from fairmark.model.text import Text, say

if TYPE_CHECKING:
    from fairmark.kinds.base import Kind

KIND = "own-tests"


def kinds_for(assignment: Assignment) -> "list[Kind]":
    if not has_faults(assignment):
        return []
    from fairmark.kinds.own_tests.kind import OwnTestsKind

    return [OwnTestsKind(assignment)]


def caveat() -> Text:
    return say(
        "Students' own tests run in the same process as the instructor's solution, so tests that were "
        "written to cheat could inspect it."
    )
