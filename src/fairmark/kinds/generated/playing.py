"""Plays one case on fresh state: to take the reference's answers, or to hold a submission to them."""

import contextlib
import random
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from fairmark.attempts import evidence
from fairmark.attempts.context import Attempt, Examination, attempting
from fairmark.boundary.session import Session
from fairmark.boundary.withholding import ASK_EVERYTHING
from fairmark.kinds.generated import values, wording
from fairmark.kinds.generated.declaring import Generated
from fairmark.kinds.generated.recordings import Case
from fairmark.kinds.pytest.failures import explain
from fairmark.kinds.pytest.runner import PytestSuite
from fairmark.languages.host import Stalled, is_busy
from fairmark.model.assignment import Limits
from fairmark.model.checks import CheckRequest, Outcome
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.model.faults import Fault
from fairmark.model.text import say

_MOST_ANSWERS = 10_000
# CPU seconds for the test's own code in one case, besides ten times what the student's code may use.
_PATIENCE = 60


@dataclass(frozen=True)
class Played:
    outcome: Outcome
    attempt: Attempt
    # The answers that the reference gave, or those that a submission got right.
    answers: list[Any]


@dataclass(frozen=True)
class Player:
    check: Generated
    request: CheckRequest
    examination: Examination
    allowances: set[str]
    suite: PytestSuite

    @property
    def test(self) -> str:
        return self.request.key.rpartition("#")[0]

    @contextlib.contextmanager
    def attempting(self, limits: Limits, allowances: set[str]) -> Iterator[Session]:
        with (
            attempting(self.examination, limits, allowances, self.request.hidden) as attempt,
            self.suite.session_for(attempt) as session,
        ):
            yield session

    def ask(self, inputs: dict[str, Any]) -> Played:
        def take(given: Iterator[object], answers: list[Any], session: Session) -> Outcome:
            try:
                answers.extend(values.encode(one, answer=True) for one in islice(given, _MOST_ANSWERS))
            except values.NotData as error:
                raise CourseError(
                    f"{self.check.place}: it yields a {error}, which cannot be recorded. "
                    "Yield what you can read from it, such as its text."
                ) from None
            if len(answers) == _MOST_ANSWERS:
                raise CourseError(
                    f"{self.check.place}: one case yields {_MOST_ANSWERS} answers. Yield fewer."
                )
            return Outcome("passed")

        return self._play(inputs, take)

    def hold_to(self, case: Case) -> Played:
        def compare(given: Iterator[object], answers: list[Any], session: Session) -> Outcome:
            for actual in given:
                if len(answers) == len(case.answers):
                    return wording.other_course()
                if not values.matches(expected := values.decode(case.answers[len(answers)]), actual):
                    return wording.mismatch(expected, actual, session)
                answers.append(case.answers[len(answers)])
            return Outcome("passed") if len(answers) == len(case.answers) else wording.other_course()

        return self._play(case.inputs, compare)

    def _play(
        self,
        inputs: dict[str, Any],
        judge: Callable[[Iterator[object], list[Any], Session], Outcome],
        may_retry: bool = True,
        asking: bool = False,
    ) -> Played:
        outcome = Outcome("not_graded")
        answers: list[Any] = []
        allowances = {*self.allowances, ASK_EVERYTHING} if asking else self.allowances
        with self.attempting(self.request.limits, allowances) as session:
            attempt = session.attempt
            random.seed(0)
            try:
                arguments = {name: values.decode(tree) for name, tree in inputs.items()}
                with (
                    _patience(_PATIENCE + 10 * attempt.limits.seconds),
                    contextlib.closing(
                        self.check.script(**arguments)  # type: ignore[type-var]
                    ) as given,
                ):
                    outcome = judge(given, answers, session)
            except (FairmarkError, Fault):
                raise
            except BaseException as error:
                outcome = explain(error, session)
            finally:
                session.surroundings.reset()
        if may_retry and isinstance(attempt.fault, Stalled) and is_busy():
            return self._play(inputs, judge, may_retry=False, asking=asking)
        if outcome.status == "passed" and session.must_run_again and not self.examination.is_reference:
            return self._play(inputs, judge, asking=True)
        return Played(replace(evidence.completed(outcome, attempt), skipped=False), attempt, answers)


@contextlib.contextmanager
def _patience(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise Fault("timeout", say("The test never finished with what your code gave it."))

    if not hasattr(signal, "SIGPROF"):
        yield
        return
    signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
