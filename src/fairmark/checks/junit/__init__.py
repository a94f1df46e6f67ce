"""An instructor's JUnit classes as checks. Nothing of Java's is imported for an assignment that has none."""

from typing import TYPE_CHECKING

from fairmark.course.model import Assignment
from fairmark.text import Text, say

if TYPE_CHECKING:
    from fairmark.checks.kinds import Kind

KIND = "junit"


def kinds_for(assignment: Assignment) -> "list[Kind]":
    drivers = assignment.graders / "drivers"
    if all(path.is_relative_to(drivers) for path in assignment.graders.rglob("*.java")):
        return []
    from fairmark.checks.junit.runner import JunitTests

    return [JunitTests(assignment)]


def caveat() -> Text:
    return say(
        "JUnit tests run in the same JVM as the submission, so code that was written to cheat could read "
        "them or tamper with their results."
    )
