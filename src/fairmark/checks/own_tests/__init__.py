"""A student's own tests, graded by the faulty versions that they catch. See docs/student-tests.md."""

from typing import TYPE_CHECKING

from fairmark.course.faults import has_faults
from fairmark.course.model import Assignment
from fairmark.text import Text, say

if TYPE_CHECKING:
    from fairmark.checks.kinds import Kind

KIND = "own-tests"


def kinds_for(assignment: Assignment) -> "list[Kind]":
    if not has_faults(assignment):
        return []
    from fairmark.checks.own_tests.kind import OwnTests

    return [OwnTests(assignment)]


def caveat() -> Text:
    return say(
        "Students' own tests run in the same process as the instructor's solution, so tests that were "
        "written to cheat could inspect it."
    )
