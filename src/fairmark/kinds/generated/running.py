"""Runs a generated check: records it from the reference, or replays it against a submission."""

import traceback
from dataclasses import replace

from fairmark.attempts.context import Attempt, attempting
from fairmark.kinds.generated import recordings, values
from fairmark.kinds.generated.playing import Played, Player
from fairmark.kinds.generated.recordings import Case, Recording
from fairmark.model.checks import CheckRequest, Outcome
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.model.results import Evidence
from fairmark.model.text import Text, in_english, say, shortened

# No input is to blame for these: something is missing, or the verdict is not ours.
_NOTHING_TO_SHRINK = ("blocked", "pending", "not_graded")


def run(request: CheckRequest, declared: Attempt) -> Outcome:
    """`declared` is the attempt in which pytest called the test, which only said what it is."""
    examination = declared.examination
    assert declared.generated
    player = Player(declared.generated, request, examination, declared.allowances)
    if examination.recording:
        examination.recordings[recordings.path_for(player.test)] = _record(player).dump()
        return Outcome("passed")
    recording = recordings.load(examination.assignment, player.test)
    for case in recording.cases:
        played = player.hold_to(case)
        if played.outcome.status != "passed":
            return _reported(player, recording, case, played)
    return Outcome("passed")


def _reported(player: Player, recording: Recording, case: Case, failure: Played) -> Outcome:
    examination, outcome = player.examination, failure.outcome
    if examination.verdict_only or outcome.status in _NOTHING_TO_SHRINK:
        return outcome
    if examination.is_reference:
        stale = (
            "The recorded answers are stale. "
            f"If the reference is right, run: fairmark record {examination.assignment.name}"
        )
        return _with_example(failure, say("{message}", message=stale))
    if examination.backend and (smallest := _shrunk(player, recording, case, failure)):
        return _with_example(smallest, say("The example is the smallest that we found."))
    return _with_example(
        failure, say("The example is a generated case as it was drawn; a shorter one may do.")
    )


def _shrunk(player: Player, recording: Recording, case: Case, failure: Played) -> Played | None:
    if len(failure.attempt.steps) in (1, 2) and not recording.simplifies:
        # A dialogue that goes wrong by its first line is as short as can be.
        return failure
    from fairmark.kinds.generated.oracle import Oracle

    oracles, key = player.examination.oracles, (recording.stage, player.test.partition("::")[0])
    if key not in oracles:
        oracles[key] = Oracle(player.examination, recording.stage)
    if not (smallest := oracles[key].smallest(player, recording, case, failure)):
        oracles.pop(key).close()
    return smallest


def _with_example(played: Played, remark: Text) -> Outcome:
    from fairmark.kinds.generated.example import example

    evidence = played.outcome.evidence or Evidence()
    if text := example(played.attempt):
        # What the example repeats is left out. The test's own line would mean nothing to the student.
        repeated = Evidence() if not (evidence.steps or evidence.command) else evidence
        evidence = replace(
            evidence,
            reproduction=text,
            assertion="",
            calls=repeated.calls,
            earlier_calls=repeated.earlier_calls,
            stdin="",
        )
    return replace(played.outcome, reason=(*played.outcome.reason, remark), evidence=evidence)


def _record(player: Player) -> Recording:
    from fairmark.kinds.generated import drawing

    check, examination = player.check, player.examination
    # Strategies may ask the reference, and that is not held to a student's time limit.
    limits = replace(player.request.limits, seconds=max(60, player.request.limits.seconds))
    try:
        with attempting(examination, limits, player.allowances) as attempt:
            drawer = drawing.Drawer(check, player.test)
            drawn = drawer.draw()
    except FairmarkError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(str(examination.assignment.graders))]
        place = f"{own[-1].filename}, line {own[-1].lineno}" if own else check.place
        raise CourseError(f"{place}: no case can be drawn. {type(error).__name__}: {error}") from None
    if attempt.fault:
        raise CourseError(f"{check.place}: the reference fails while the cases are drawn. {attempt.fault}")
    cases = [_answered(player, number, inputs) for number, inputs in drawn.items()]
    if not (cases := [case for case in cases if case.answers]):
        raise CourseError(f"{check.place}: no case yields an answer, so it would check nothing.")
    return Recording(examination.stage, drawing.VERSION, drawer.steps, drawer.simplifies, tuple(cases))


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
