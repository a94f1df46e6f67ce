"""What one failed check shows of its cause: equal diagnoses are one thing to fix."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from fairmark.languages.capabilities.symptoms import symptoms_in
from fairmark.model.checks import Outcome, PlannedCheck
from fairmark.model.results import CauseKind, Frame
from fairmark.model.text import Text, in_english, say

_LIMITS = ("timeout", "memory_limit", "output_limit")


@dataclass(frozen=True)
class Diagnosis:
    kind: CauseKind
    # Equal for the checks of one submission that fail for one cause.
    identity: Hashable
    # Equal for students who share the cause, whatever their lines and variables.
    key: str
    sentence: Text
    file: str | None = None
    line: int | None = None
    function: str = ""


def diagnose(
    check: PlannedCheck, outcome: Outcome, sources: Mapping[str, str], language: str | None
) -> Diagnosis:
    frames = outcome.evidence.frames if outcome.evidence else ()
    told = next((sentence for sentence in outcome.reason if sentence.values), None)
    error = told.values.get("error", "") if told else ""
    if outcome.status in _LIMITS:
        found = _limit(outcome, frames, sources, language)
    elif outcome.status == "blocked":
        found = _blocked(outcome, told, frames)
    elif told and (error or outcome.status == "crashed"):
        found = _exception(outcome, told, frames, sources, language)
    else:
        found = None
    return found or _by_test(check, outcome, frames)


def _by_test(check: PlannedCheck, outcome: Outcome, frames: tuple[Frame, ...]) -> Diagnosis:
    """Nothing shows that two tests fail for one cause. A rule on how the code is written names its line."""
    test = check.key.partition("#")[0]
    kind: CauseKind = "limit" if outcome.status in _LIMITS else "wrong"
    found = Diagnosis(kind, (kind, test), f"{kind} {test}", say("{message}", message=check.title))
    if frames and kind == "wrong":
        return replace(found, identity=(test, frames[-1]), file=frames[-1].file, line=frames[-1].line)
    return found


def _blocked(outcome: Outcome, told: Text | None, frames: tuple[Frame, ...]) -> Diagnosis | None:
    if not outcome.reason:
        return None
    told = told or outcome.reason[0]
    key = " ".join(["blocked", *(told.values.get(part, "") for part in ("name", "error"))])
    if frames:
        at = frames[-1]
        return Diagnosis("blocked", ("blocked", at.file, at.line), key, told, at.file, at.line, _name(at))
    kind: CauseKind = "missing" if "name" in told.values and "error" not in told.values else "blocked"
    return Diagnosis(kind, ("blocked", str(told)), f"{kind} {told}", told)


def _exception(
    outcome: Outcome, told: Text, frames: tuple[Frame, ...], sources: Mapping[str, str], language: str | None
) -> Diagnosis | None:
    symptoms, error = symptoms_in(language), told.values.get("error", "")
    if missing := symptoms.missing_name(error, sources):
        sentence = say("{name} is used, but nothing defines it.", name=missing.name)
        place = frames[-1] if frames and missing.is_blamed_where_used else None
        where = (place.file, place.line, _name(place)) if place else (None, None, "")
        return Diagnosis("missing", ("missing", missing.name), f"missing {missing.name}", sentence, *where)
    if not frames:
        # Without a place, only a crash of the student's own code is known to be the same in two tests.
        is_own = outcome.status == "crashed" or _last_call_raised(outcome)
        text = in_english(outcome.reason)
        return Diagnosis("exception", ("exception", text), f"exception {text}", told) if is_own else None
    at, name = frames[-1], told.values.get("other", error).partition(":")[0]
    key, sentence = f"exception {name} {_name(at)}", told if error else outcome.reason[0]
    if name in (symptoms.stack_overflow, ""):
        return Diagnosis("exception", (name, at.file, at.function), key, sentence, at.file, None, _name(at))
    # Of a deliberate exception, or one in place of another, what is wrong is that its line was reached.
    is_deliberate = "other" in told.values or at.source.split()[:1] == [symptoms.raising]
    line = None if is_deliberate else at.line
    return Diagnosis("exception", (name, at.file, at.line), key, sentence, at.file, line, _name(at))


def _last_call_raised(outcome: Outcome) -> bool:
    return bool(outcome.evidence and outcome.evidence.calls and outcome.evidence.calls[-1].raised)


def _limit(
    outcome: Outcome, frames: tuple[Frame, ...], sources: Mapping[str, str], language: str | None
) -> Diagnosis | None:
    if not (frames and language and outcome.reason):
        return None
    loops = symptoms_in(language).loops_around(frames, sources, language)
    if len(loops) == 1:
        return endless_loop(loops[0])
    # A limit stops the code at any line. Of several loops, only a traced run tells which one never ends.
    at = loops[-1] if loops else frames[-1]
    key = f"limit {_name(at)}"
    return Diagnosis(
        "limit", ("limit", at.file, at.function), key, outcome.reason[0], at.file, None, _name(at)
    )


def endless_loop(at: Frame) -> Diagnosis:
    sentence = say("This loop does not end within the limits.")
    return Diagnosis("limit", (at.file, at.line), f"loop {_name(at)}", sentence, at.file, at.line, _name(at))


def _name(frame: Frame) -> str:
    """Without the names that a language makes up, such as `<module>`."""
    return "" if "<" in frame.function else frame.function
