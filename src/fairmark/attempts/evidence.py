"""Completes the outcome of a check that did not pass with what its attempt saw."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.attempts.credit import PartialCredit
from fairmark.decoding import decode
from fairmark.model.checks import Outcome
from fairmark.model.faults import Fault, NearMiss
from fairmark.model.files import Files
from fairmark.model.results import Call, Difference, Evidence, Frame, Step
from fairmark.model.spelling import folded
from fairmark.model.text import Text, from_bytes, shortened

_OUTPUT_KEPT = 3000
_SCRATCH = "/sandbox"
_STEPS_BEFORE, _STEPS_AFTER = 24, 3


def outcome_of(fault: Fault, files: Files) -> Outcome:
    evidence = Evidence(frames=with_source(fault.frames, files), detail=fault.detail)
    share = fault.share if isinstance(fault, PartialCredit) else Fraction(0)
    return Outcome(fault.status, fault.reason, evidence, share=share)


def completed(outcome: Outcome, attempt: Attempt) -> Outcome:
    if attempt.fault:
        outcome = outcome_of(attempt.fault, attempt.files)
    if outcome.status == "passed":
        return outcome
    outcome = replace(outcome, reason=tuple(s for s in outcome.reason if not _misleads(s, attempt)))
    evidence = outcome.evidence or Evidence()
    calls, earlier_calls = attempt.transcript.calls()
    steps, earlier_steps = _steps(attempt.steps)
    compared = {difference.subject for difference in evidence.differences} | ({"stdout"} if steps else set())
    host = attempt.hosts[-1] if attempt.hosts else None
    evidence = replace(
        evidence,
        calls=evidence.calls or calls,
        earlier_calls=earlier_calls,
        frames=with_source(evidence.frames, attempt.files),
        command=attempt.command,
        stdin=attempt.stdin,
        stdout=_ends(host.stdout) if host and "stdout" not in compared else "",
        stderr=_ends(host.stderr) if host and "stderr" not in compared else "",
        steps=steps,
        earlier_steps=earlier_steps,
    )
    folder = str(attempt.examination.runtime.sandbox.scratch.root)
    cleaned: Outcome = _without(folder, replace(outcome, evidence=evidence))
    return cleaned


def _without(folder: str, value: Any) -> Any:
    """The scratch folder's name is random, and would make two runs of one program differ."""
    if isinstance(value, str):
        return value.replace(folder, _SCRATCH)
    if isinstance(value, tuple):
        return tuple([_without(folder, item) for item in value])
    if isinstance(value, dict):
        return {key: _without(folder, item) for key, item in value.items()}
    if isinstance(value, Outcome | Evidence | Text | Call | Difference | Frame | Step):
        return type(value)(**_without(folder, vars(value)))
    return value


def _misleads(sentence: Text, attempt: Attempt) -> bool:
    """`get_y` is no misspelling of `get_x` when the tests call both."""
    if not isinstance(sentence, NearMiss):
        return False
    found, wanted = (folded(sentence.values[key]) for key in ("found", "name"))
    return found != wanted and found in _names_called(attempt.examination.assignment.graders)


@cache
def _names_called(graders: Path) -> frozenset[str]:
    sources = b" ".join(path.read_bytes() for path in graders.rglob("*.py")).decode(errors="replace")
    return frozenset(map(folded, re.findall(r"(\w+)\(", sources)))


def source_text(data: bytes) -> str:
    """A source file as its author saw it, with one kind of line end."""
    return re.sub("\r\n?", "\n", decode(data).text)


def with_source(frames: tuple[Frame, ...], files: Files) -> tuple[Frame, ...]:
    """A host may name any file; only the submission's own are shown."""
    lines = {file: source_text(files[file]).split("\n") for file in {f.file for f in frames} if file in files}
    return tuple(
        replace(frame, source=shortened(lines[frame.file][frame.line - 1].strip(), 300))
        for frame in frames
        if 0 < frame.line <= len(lines.get(frame.file, ()))
    )


def _ends(data: bytearray) -> str:
    if len(data) <= _OUTPUT_KEPT:
        return from_bytes(bytes(data))
    # Cutting the text, not the bytes, keeps a character from being split into bad bytes.
    half = _OUTPUT_KEPT // 2
    head, tail = from_bytes(bytes(data[: half * 4])), from_bytes(bytes(data[-half * 4 :]))
    return f"{head[:half]}\n…\n{tail[-half:]}"


def _steps(steps: list[Step]) -> tuple[tuple[Step, ...], int]:
    wrong = next((number for number, step in enumerate(steps) if step.wrong), len(steps) - 1)
    first = max(0, wrong - _STEPS_BEFORE)
    kept = enumerate(steps[first : wrong + 1 + _STEPS_AFTER], first)
    return tuple(Step(s.sent, shortened(s.received, _OUTPUT_KEPT * 2), n == wrong) for n, s in kept), first
