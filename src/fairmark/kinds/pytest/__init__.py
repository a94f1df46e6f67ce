"""pytest and unittest files as checks."""

from typing import TYPE_CHECKING

from fairmark.kinds.base import Kind, RunnerOf
from fairmark.kinds.pytest.finding import NAME, python_files
from fairmark.model.assignment import Assignment
from fairmark.model.text import Text, say

if TYPE_CHECKING:
    from fairmark.kinds.runner import Runner


class PytestKind(Kind):
    name = NAME
    in_test_files = True

    def is_used(self, assignment: Assignment) -> bool:
        return assignment.tests_in_sandbox or bool(python_files(assignment.graders))

    def start(self, assignment: Assignment, runner_of: RunnerOf) -> "Runner":
        if assignment.tests_in_sandbox:
            from fairmark.kinds.pytest.sandboxed import SandboxedSuite

            return SandboxedSuite(assignment)
        from fairmark.kinds.pytest.runner import PytestSuite

        return PytestSuite(assignment)

    def caveat(self, assignment: Assignment) -> Text | None:
        if not assignment.tests_in_sandbox:
            return None
        return say(
            "These tests run in the same process as the submission, so code that was written to cheat could "
            "read them or tamper with their results."
        )

    def unit(self, key: str) -> str:
        return key.partition("::")[0]


KIND = PytestKind()
