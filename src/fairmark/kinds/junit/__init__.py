"""An instructor's JUnit classes as checks. Nothing of Java's is imported for an assignment that has none."""

from typing import TYPE_CHECKING

from fairmark.kinds.base import Kind, RunnerOf
from fairmark.model.assignment import Assignment
from fairmark.model.text import Text, say

if TYPE_CHECKING:
    from fairmark.kinds.runner import Runner


class JunitKind(Kind):
    name = "junit"
    in_test_files = True

    def is_used(self, assignment: Assignment) -> bool:
        graders = assignment.graders
        return any(
            p.relative_to(graders).parts[0] not in ("drivers", "faulty") for p in graders.rglob("*.java")
        )

    def start(self, assignment: Assignment, runner_of: RunnerOf) -> "Runner":
        from fairmark.kinds.junit.runner import JunitTests

        return JunitTests(assignment, self.name)

    def caveat(self, assignment: Assignment) -> Text:
        return say(
            "JUnit tests run in the same JVM as the submission. Its classes are kept from the tests, "
            "but less surely than by a separate process."
        )


KIND = JunitKind()
