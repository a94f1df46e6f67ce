"""Ways for a test, or a library that it calls, to end its check."""

from typing import NoReturn

from fairmark.attempts.context import current
from fairmark.model.faults import Fault
from fairmark.model.results import Frame, Status
from fairmark.model.text import Text, say


def fail(
    *reason: Text, status: Status = "failed", frames: tuple[Frame, ...] = (), detail: str = ""
) -> NoReturn:
    """End the check, whatever the test catches."""
    raise current().keep(Fault(status, *reason, frames=frames, detail=detail))


def pending(reason: str) -> NoReturn:
    """Leave this check's points for a person to decide."""
    fail(say("A person will look at this: {reason}", reason=reason), status="pending")


def language() -> str:
    """The language of the submission, as assignment.toml spells it."""
    return current().language


def declared_options() -> frozenset[str]:
    """The optional parts that the student's fairmark.toml declares."""
    return current().examination.declared_options
