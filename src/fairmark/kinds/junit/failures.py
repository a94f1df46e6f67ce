"""Turns what ended a JUnit test into words and evidence for the student."""

import re
from collections.abc import Mapping
from typing import Any

from fairmark.attempts.comparison import first_different_line, focused
from fairmark.model import faults
from fairmark.model.checks import Outcome
from fairmark.model.results import Difference, Evidence, Frame
from fairmark.model.text import Text, say, shortened, storable

_ONE_LINE = 70
_COMPARED = re.compile(r"(?:(.*?) (?:==> )?)?expected: ?<(.*)> but was: ?<(.*)>", re.DOTALL)
_WRONG_EXCEPTION = re.compile(r"Unexpected exception[^<]*<([\w.$]+)> but was[^<]*<([\w.$]+)>")


def explain(report: Mapping[str, Any], line: str) -> Outcome:
    """Raises an ordinary error if the host's report is malformed."""
    error, message = (storable(shortened(str(report[key]), 2000)) for key in ("error", "message"))
    # The rule ExpectedException appends a whole trace, JUnit's frames and ours included.
    message = message.partition("\nStacktrace was:")[0]
    if not report["assertion"] or _WRONG_EXCEPTION.fullmatch(message):
        return _exception(error, shortened(message, 500), faults.read_frames(report), line)
    found = _COMPARED.fullmatch(message)
    if not (compared := report["compared"] or (found and found.groups()[1:])):
        sentence = say("{message}", message=message) if message else say("This failed: {line}", line=line)
        return Outcome("failed", (sentence,), Evidence(assertion=line, frames=faults.read_frames(report)))
    expected, actual = (storable(str(side)) for side in compared)
    difference = focused(Difference("text" if report["compared"] else "value", expected, actual))
    own_words = [say("{message}", message=_with_stop(found[1]))] if found and found[1] else []
    evidence = Evidence(assertion=line, differences=(difference,))
    return Outcome("failed", (*own_words, _mismatch(difference)), evidence)


def _exception(error: str, message: str, frames: tuple[Frame, ...], line: str) -> Outcome:
    evidence = Evidence(assertion=line, frames=frames)
    if error == "StackOverflowError":
        sentence = say("Your code calls itself without end, until the stack overflows.")
        return Outcome("crashed", (sentence, *faults.where(frames)), evidence)
    if error in ("TestTimedOutException", "TimeoutException"):
        sentence = say("Your code ran past the test's own time limit: {message}", message=f"{message}.")
        return Outcome("timeout", (sentence,), evidence)
    if wrong := _WRONG_EXCEPTION.fullmatch(message):
        wanted, got = (name.rpartition(".")[2] for name in wrong.groups())
        sentence = say(
            "Your code should have raised {error}, but it raised {other}.", error=wanted, other=got
        )
        return Outcome("failed", (sentence, *faults.where(frames)), evidence)
    text = f"{error}: {message}" if message else error
    if frames:
        sentence = say("Your code raised {error}.", error=text.rstrip("."))
        return Outcome("failed", (sentence, *faults.where(frames)), evidence)
    return Outcome(
        "failed", (say("The test could not use what your code gave it: {error}", error=text),), evidence
    )


def _with_stop(label: str) -> str:
    return label if label.endswith((".", ":", "!", "?")) else f"{label}:"


def _mismatch(difference: Difference) -> Text:
    expected, actual = difference.expected, difference.actual
    if expected == actual:
        return say(
            "Got {actual}, which looks like the expected value but is not equal to it.",
            actual=shortened(actual, 200),
        )
    if max(len(expected), len(actual)) > _ONE_LINE or "\n" in expected + actual:
        line = difference.first_line + first_different_line(difference)
        return say("The text differs from the expected text at line {line}.", line=line)
    if difference.subject == "text":
        expected, actual = f'"{expected}"', f'"{actual}"'
    return say("Expected {expected}, but got {actual}.", expected=expected, actual=actual)
