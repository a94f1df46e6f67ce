"""What ends a check whatever the test catches, and how a host's report of it is put into words."""

import signal
from collections.abc import Mapping
from typing import Any

from fairmark.model.results import Frame, Status
from fairmark.model.spelling import closest
from fairmark.model.text import Text, say, shortened, storable

_MOST_FRAMES = 12


class Fault(BaseException):
    """A student's fault. It is no `Exception`, so that a test's `except Exception` lets it through."""

    def __init__(
        self, status: Status, *reason: Text, frames: tuple[Frame, ...] = (), detail: str = ""
    ) -> None:
        super().__init__(" ".join(map(str, reason)))
        self.status = status
        self.reason = reason
        self.frames = frames
        self.detail = detail


class NearMiss(Text):
    """The sentence that takes one of the student's names for a misspelling of the name that is wanted."""


def garbled() -> Fault:
    return Fault(
        "crashed",
        say(
            "Your program gave the grader an answer that it cannot read: too large, too deep, or not its own."
        ),
    )


def ended(exit_status: int | None, frames: tuple[Frame, ...] = ()) -> Fault:
    if exit_status is not None and exit_status < 0:
        known = -exit_status in set(signal.Signals)
        name = signal.Signals(-exit_status).name if known else -exit_status
        return Fault(
            "crashed", say("Your program was ended by the signal {signal}.", signal=name), frames=frames
        )
    return Fault(
        "crashed",
        say("Your code exited (status {status}) instead of returning to the test.", status=exit_status),
        frames=frames,
    )


def out_of_memory(megabytes: float, frames: tuple[Frame, ...] = ()) -> Fault:
    sentence = say("Your code used more than the memory limit of {limit} MB.", limit=f"{megabytes:g}")
    return Fault("memory_limit", sentence, frames=frames)


def missing(owner: str, name: str, candidates: list[str], frames: tuple[Frame, ...] = ()) -> Fault:
    if owner:
        reason = [say("{owner} has nothing called {name}.", owner=owner, name=name)]
    else:
        reason = [say("{name} is missing from your submission.", name=name)]
    if near := closest(name, candidates):
        advice = say("Did you mean {found}? If so, rename it to {name}.", found=near, name=name)
        reason.append(NearMiss(advice.template, advice.values))
    return Fault("blocked", *reason, frames=frames)


def where(frames: tuple[Frame, ...]) -> tuple[Text, ...]:
    return tuple(say("See {file}, line {line}.", file=last.file, line=last.line) for last in frames[-1:])


def read_frames(message: Mapping[str, Any]) -> tuple[Frame, ...]:
    frames = [Frame(_word(file), int(line), _word(name)) for file, line, name in message.get("frames", ())]
    return tuple(frames if len(frames) <= _MOST_FRAMES else frames[:3] + frames[3 - _MOST_FRAMES :])


def read_fault(message: Mapping[str, Any], memory_mb: float) -> Fault:
    """Raises an ordinary error if the message is malformed."""
    kind, frames = message["fault"], read_frames(message)
    name, detail = _word(message.get("name", "")), _word(message.get("detail", ""), 4000)
    summary = shortened(detail.partition("\n")[0], 300)
    if kind == "missing":
        return missing(
            _word(message["owner"]), name, [_word(c) for c in message["candidates"][:2000]], frames
        )
    if kind == "memory":
        return out_of_memory(memory_mb, frames)
    if kind == "left_out":
        return needs_left_out(message["slip"])
    if kind == "compile":
        return does_not_compile(frames, detail)
    status: Status = "blocked"
    if kind == "signature":
        sentence = say("{name} does not take the arguments that the test gives it.", name=name)
    elif kind == "load":
        sentence = say("Loading {name} raised {error}", name=name, error=_full_stop(summary))
    elif kind == "exit":
        status = "crashed"
        sentence = say("Your code exited (status {status}) instead of returning to the test.", status=summary)
    elif kind == "input":
        sentence = say("Your code waits for input here, but this check gives it none.")
    elif kind == "unsupported":
        status = "not_graded"
        sentence = say(
            "The test uses something that cannot reach this language: {what}", what=_full_stop(summary)
        )
    else:
        raise ValueError(kind)
    shown = detail if kind == "signature" or "\n" in detail else ""
    return Fault(status, sentence, *where(frames), frames=frames, detail=shown)


def does_not_compile(frames: tuple[Frame, ...], detail: str) -> Fault:
    error = _full_stop(shortened(detail.partition("\n")[0], 300))
    sentence = say("Your code does not compile: {error}", error=error)
    return Fault("blocked", sentence, *where(frames), frames=frames, detail=detail)


def needs_left_out(slip: Mapping[str, Any]) -> Fault:
    """Raises an ordinary error if the slip is malformed."""
    detail = _word(slip["detail"], 4000)
    return Fault(
        "blocked",
        say("This check needs code that was left out."),
        what_was_left_out(slip),
        frames=read_frames(slip),
        detail=detail if "\n" in detail else "",
    )


def what_was_left_out(slip: Mapping[str, Any]) -> Text:
    at = {"file": _word(slip["file"]), "line": int(slip["line"])}
    error = _full_stop(_word(str(slip["detail"]).partition("\n")[0]))
    if name := _word(slip["name"]):
        return say("{name} does not compile at {file}, line {line}: {error}", name=name, error=error, **at)
    return {
        "syntax": say("The statement at {file}, line {line} does not compile: {error}", error=error, **at),
        "raise": say("The statement at {file}, line {line} raised {error}", error=error, **at),
        "exit": say("The statement at {file}, line {line} ends the program when it is imported.", **at),
        "input": say("The statement at {file}, line {line} waits for input when it is imported.", **at),
        "time": say("The statement at {file}, line {line} runs past the time limit.", **at),
        "memory": say("The statement at {file}, line {line} uses more than the memory limit.", **at),
        "output": say("The statement at {file}, line {line} writes more than the limit allows.", **at),
    }[slip["why"]]


def _full_stop(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?", "!")) else f"{sentence}."


def _word(text: object, limit: int = 300) -> str:
    return storable(shortened(str(text), limit))
