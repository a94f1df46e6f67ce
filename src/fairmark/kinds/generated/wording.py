"""Says how an answer differs from the reference's."""

from typing import Any

from fairmark.attempts.comparison import first_different_line, focused
from fairmark.attempts.showing import show
from fairmark.boundary.session import Session
from fairmark.kinds.generated.values import Raised, error_classes
from fairmark.model.checks import Outcome
from fairmark.model.faults import where
from fairmark.model.results import Difference, Evidence
from fairmark.model.text import say

_ROOM = 200_000
_ONE_LINE = 70


def mismatch(expected: object, actual: object, session: Session) -> Outcome:
    if error_classes(actual):
        return _raised(expected, actual, session)
    if type(expected) is Raised:
        sentence = say(
            "Your code should have raised {error}, but it raised nothing.", error=_named(expected, session)
        )
        return Outcome("failed", (sentence,))
    wanted, got = _shown(expected, session), _shown(actual, session)
    is_text = type(expected) is str and type(actual) is str
    pair = (str(expected), str(actual)) if is_text else (wanted, got)
    difference = focused(Difference("text" if is_text else "value", *pair))
    if max(len(wanted), len(got)) <= _ONE_LINE and "\n" not in "".join(pair):
        sentence = say("Expected {expected}, but got {actual}.", expected=wanted, actual=got)
    elif is_text:
        line = difference.first_line + first_different_line(difference)
        sentence = say("The text differs from the expected text at line {line}.", line=line)
    else:
        sentence = say("The value differs from the expected one.")
    return Outcome("failed", (sentence,), Evidence(differences=(difference,)))


def other_course() -> Outcome:
    return Outcome("failed", (say("Your code led the test to more or fewer answers than it should."),))


def _raised(expected: object, error: Any, session: Session) -> Outcome:
    fault = session.narrator.fault_for(error)
    frames, text = (
        (fault.frames, session.narrator.error_text(error)) if fault else ((), _shown(error, session))
    )
    if type(expected) is Raised:
        sentence = say(
            "Your code should have raised {error}, but it raised {other}.",
            error=_named(expected, session),
            other=text.rstrip("."),
        )
    else:
        sentence = say("Your code raised {error}.", error=text.rstrip("."))
    return Outcome("failed", (sentence, *where(frames)), Evidence(frames=frames))


def _named(error: Raised, session: Session) -> str:
    return session.attempt.transcript.notation.exceptions(error.name)


def _shown(value: object, session: Session) -> str:
    narrator = session.narrator

    def name(found: object) -> str | None:
        label = narrator.label(found)
        return f"<{type(found).__name__} object>" if label and label.startswith(("<", "\0")) else label

    return narrator.show(value) if value is None or type(value) is bool else show(value, name, _ROOM)
