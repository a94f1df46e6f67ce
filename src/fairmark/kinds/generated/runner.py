"""Runs a generated check: records it from the reference, or replays it against a submission."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fairmark.attempts.context import Attempt, Examination
from fairmark.course.libraries import has_hypothesis, lacking_hypothesis
from fairmark.kinds.generated import recordings, values
from fairmark.kinds.generated.declaring import declarations
from fairmark.kinds.generated.playing import Played, Player
from fairmark.kinds.generated.recordings import Case, Recording
from fairmark.kinds.pytest.runner import PytestSuite
from fairmark.kinds.runner import ReplayableRunner, Runner, Submission
from fairmark.model.checks import CheckRequest, ListedCheck, Outcome
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.model.results import Evidence
from fairmark.model.text import Text, in_english, say, shortened
from fairmark.sandbox.backends import Backend

if TYPE_CHECKING:
    from fairmark.kinds.generated.oracle import Oracle

# No input is to blame for these: something is missing, or the verdict is not ours.
_NOTHING_TO_SHRINK = ("blocked", "pending", "not_graded")


@dataclass(frozen=True)
class _Failure:
    player: Player
    recording: Recording
    case: Case
    played: Played


class GeneratedChecks(ReplayableRunner):
    """pytest calls the test, which only says what it is. Then each case is played on fresh student state."""

    def __init__(self, suite: Runner) -> None:
        assert isinstance(suite, PytestSuite)
        self._suite = suite
        self._backend: Backend
        # Of the latest check, if an input is to blame for it.
        self._failure: _Failure | None = None
        self._oracles: dict[tuple[str | None, str], Oracle] = {}

    def build(self, submission: Submission, requests: Sequence[CheckRequest] | None) -> None:
        self._backend = submission.backend
        self._suite.build(submission, requests)

    def depends_only_on_answers(self, request: CheckRequest) -> bool:
        return self._suite.depends_only_on_answers(request)

    def prepare(self, examination: Examination, requests: Sequence[CheckRequest] | None) -> None:
        self._suite.prepare(examination, requests)

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        return self._suite.list_checks(examination)

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        return self._suite.run(request, attempt)

    def player_for(
        self, request: CheckRequest, examination: Examination, allowances: set[str]
    ) -> Player | Outcome:
        """The outcome if the test could not even be called."""
        with declarations() as declared:
            outcome = super().check(request, examination, allowances)
        if outcome.status != "passed":
            return outcome
        return Player(declared[-1], request, examination, allowances, self._suite)

    def check(self, request: CheckRequest, examination: Examination, allowances: set[str]) -> Outcome:
        self._failure = None
        if isinstance(player := self.player_for(request, examination, allowances), Outcome):
            return player
        recording = recordings.load(examination.assignment, request.key)
        for case in recording.cases:
            played = player.hold_to(case)
            if played.outcome.status != "passed":
                if played.outcome.status not in _NOTHING_TO_SHRINK:
                    self._failure = _Failure(player, recording, case, played)
                return played.outcome
        return Outcome("passed")

    def survey(self, request: CheckRequest, examination: Examination, allowances: set[str]) -> Outcome:
        outcome = self.check(request, examination, allowances)
        fix = f"If the reference is right, run: fairmark record {examination.assignment.name}"
        stale = say("{message}", message=f"The recorded answers are stale. {fix}")
        return _with_example(self._failure.played, stale) if self._failure else outcome

    def record(
        self, request: CheckRequest, examination: Examination, stage: str | None
    ) -> tuple[Outcome, bytes]:
        if isinstance(player := self.player_for(request, examination, set()), Outcome):
            return player, b""
        return Outcome("passed"), _record(player, stage).dump()

    def explained(self, request: CheckRequest, failure: Outcome) -> Outcome:
        if self._failure is None or self._failure.player.request is not request:
            return failure
        if self._failure.player.examination.assignment.reference and (
            smallest := self._shrunk(self._failure)
        ):
            return _with_example(smallest, say("The example is the smallest that we found."))
        return _with_example(
            self._failure.played,
            say("The example is a generated case as it was drawn; a shorter one may do."),
        )

    def _shrunk(self, failure: _Failure) -> Played | None:
        player, recording = failure.player, failure.recording
        # Without Hypothesis, steps can still be left out.
        recording = replace(recording, simplifies=recording.simplifies and has_hypothesis())
        if len(failure.played.attempt.steps) in (1, 2) and not recording.simplifies:
            # A dialogue that goes wrong by its first line is as short as can be.
            return failure.played
        from fairmark.kinds.generated.oracle import Oracle

        key = recording.stage, player.test.partition("::")[0]
        if key not in self._oracles:
            self._oracles[key] = Oracle(player.examination.assignment, self._backend, recording.stage)
        if not (smallest := self._oracles[key].smallest(player, recording, failure.case, failure.played)):
            self._oracles.pop(key).close()
        return smallest

    def finish(self) -> None:
        while self._oracles:
            self._oracles.popitem()[1].close()


def _with_example(played: Played, remark: Text) -> Outcome:
    from fairmark.kinds.generated.example import example

    evidence = played.outcome.evidence or Evidence()
    if text := example(played.attempt):
        # What the example repeats is left out. The test's own line would mean nothing to the student.
        repeated = Evidence() if not (evidence.steps or evidence.command or evidence.stdin) else evidence
        evidence = replace(
            evidence,
            reproduction=text,
            assertion="",
            calls=repeated.calls,
            earlier_calls=repeated.earlier_calls,
            stdin="",
        )
    return replace(played.outcome, reason=(*played.outcome.reason, remark), evidence=evidence)


def _record(player: Player, stage: str | None) -> Recording:
    if not has_hypothesis():
        raise lacking_hypothesis(f"{player.check.place}: drawing its cases needs hypothesis")
    from fairmark.kinds.generated import drawing

    check, examination = player.check, player.examination
    # Strategies may ask the reference, and that is not held to a student's time limit.
    limits = replace(player.request.limits, seconds=max(60, player.request.limits.seconds))
    try:
        with player.attempting(limits, player.allowances) as session:
            drawer = drawing.Drawer(check, player.test)
            drawn = drawer.draw()
    except FairmarkError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(str(examination.assignment.graders))]
        place = f"{own[-1].filename}, line {own[-1].lineno}" if own else check.place
        raise CourseError(f"{place}: no case can be drawn. {type(error).__name__}: {error}") from None
    if fault := session.attempt.fault:
        raise CourseError(f"{check.place}: the reference fails while the cases are drawn. {fault}")
    cases = [_answered(player, number, inputs) for number, inputs in drawn.items()]
    if not (cases := [case for case in cases if case.answers]):
        raise CourseError(f"{check.place}: no case yields an answer, so it would check nothing.")
    return Recording(stage, drawing.VERSION, drawer.steps, drawer.simplifies, tuple(cases))


def _answered(player: Player, number: int, inputs: dict[str, object]) -> Case:
    played = player.ask(inputs)
    if played.outcome.status != "passed":
        given = ", ".join(f"{name}={values.decode(tree)!r}" for name, tree in inputs.items())
        raise CourseError(
            f"{player.check.place}: nothing was recorded. The reference fails with {shortened(given, 600)}: "
            f"{in_english(played.outcome.reason)}\n"
            "Mend the reference, narrow the strategies, or catch the exception in the test and yield it."
        )
    return Case(number, inputs, played.answers)
