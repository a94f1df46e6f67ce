"""An instructor's JUnit classes as checks. Nothing of Java's is imported for an assignment that has none."""

from typing import TYPE_CHECKING

from fairmark.model.assignment import Assignment
from fairmark.model.text import Text, say

if TYPE_CHECKING:
    from fairmark.kinds.base import Kind

KIND = "junit"


def kinds_for(assignment: Assignment) -> "list[Kind]":
    folders = {path.relative_to(assignment.graders).parts[0] for path in assignment.graders.rglob("*.java")}
    if folders <= {"drivers", "faulty"}:
        return []
    from fairmark.kinds.junit.runner import JunitTests

    return [JunitTests(assignment)]


def caveat() -> Text:
    return say(
        "JUnit tests run in the same JVM as the submission. Its classes are kept from the tests, "
        "but less surely than by a separate process."
    )
