"""A student's own tests, graded by the faulty versions that they catch. See docs/checks.md."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.kinds.base import Kind, RunnerOf
from fairmark.languages.planted_bugs import FOLDER, has_planted_bugs
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.text import Text, say

if TYPE_CHECKING:
    from fairmark.kinds.runner import Runner


class OwnTestsKind(Kind):
    name = "own-tests"
    needs_reference = True
    runs_the_solution = False

    def is_used(self, assignment: Assignment) -> bool:
        return has_planted_bugs(assignment)

    def start(self, assignment: Assignment, runner_of: RunnerOf) -> "Runner":
        from fairmark.kinds.own_tests.runner import OwnTestsRunner

        return OwnTestsRunner(assignment)

    def caveat(self, assignment: Assignment) -> Text:
        return say(
            "Students' own tests run in the same process as the instructor's solution, so tests that were "
            "written to cheat could inspect it."
        )

    def private_files(self, assignment: Assignment, visible: Collection[str]) -> set[str]:
        return {f"graders/{assignment.name}/{FOLDER}"}

    def other_solutions(self, assignment: Assignment) -> Mapping[str, Files]:
        faults = load_planted_bugs(assignment)
        return {language: faults.correct(language) for language in faults.solutions}


KIND = OwnTestsKind()
