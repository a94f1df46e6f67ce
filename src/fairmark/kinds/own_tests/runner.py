"""The checks on a student's own tests: that they pass, and one for each faulty version."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property

from fairmark.attempts.context import Attempt, Examination
from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.kinds.own_tests import KIND, outcomes
from fairmark.kinds.own_tests.assessment import inquire
from fairmark.kinds.runner import Runner, Submission
from fairmark.languages.capabilities.own_tests import Bench, OwnTests, own_tests_in
from fairmark.languages.planted_bugs import PlantedBugs
from fairmark.model.assignment import Assignment, Limits, Settings
from fairmark.model.checks import CheckRequest, ListedCheck, Outcome
from fairmark.model.files import Files

_PASS, _CATCH = f"{KIND.name}::pass", f"{KIND.name}::catch::"


class OwnTestsRunner(Runner):
    """They run in a sandbox of their own, without the student's solution, so its bugs cost nothing here."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._by_language: dict[str, OwnTests] = {}
        self._open_bench: Callable[[Limits], Bench]
        self._outcomes: dict[Limits, dict[str, Outcome]] = {}

    @cached_property
    def _faults(self) -> PlantedBugs:
        return load_planted_bugs(self._assignment)

    def build(self, submission: Submission, requests: Sequence[CheckRequest] | None) -> None:
        name = submission.language_name
        is_ours = submission.from_the_course and submission.files in self._solutions(name)
        files = self._faults.model_tests(name) if is_ours else submission.files
        self._outcomes = {}
        if name not in self._by_language:
            self._by_language[name] = own_tests_in(name, self._faults, submission.language)
        self._open_bench = self._by_language[name].bench_for(files, submission.backend)

    def _solutions(self, language: str) -> list[Files]:
        stages = [self._assignment.reference_at(stage.name) for stage in self._assignment.stages]
        return [self._assignment.reference, self._faults.correct(language), *stages]

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        # A stale edit is reported before anyone is graded, whatever its language.
        for language in self._faults.solutions:
            self._faults.versions(language)
        settings = {_PASS: Settings(title="Your tests pass on a correct solution")}
        for number, fault in enumerate(self._faults.planted, 1):
            untitled = Settings(title=f"Your tests catch faulty version {number}")
            settings[_CATCH + fault.name] = untitled.under(fault.settings)
        return [ListedCheck(key, KIND.name, key, found) for key, found in settings.items()]

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        if request.limits not in self._outcomes:
            self._outcomes[request.limits] = self._examine(
                request.limits, self._by_language[attempt.language]
            )
        return self._outcomes[request.limits][request.key]

    def _examine(self, limits: Limits, language: OwnTests) -> dict[str, Outcome]:
        names = [fault.name for fault in self._faults.planted]
        with closing(self._open_bench(limits)) as bench:
            assessment = inquire(bench, names)
        forgiven = self._faults.forgiven
        catches = {
            _CATCH + name: outcomes.of_catching(assessment, name, forgiven, language) for name in names
        }
        return {_PASS: outcomes.of_passing(assessment, bench.files, language), **catches}
