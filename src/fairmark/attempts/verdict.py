"""Ways for a test, or a library that it calls, to end its check."""

import sys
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
    """The language of the submission: "python" or "java"."""
    return current().language


def declared_options() -> frozenset[str]:
    """The optional parts that the student's fairmark.toml declares."""
    return current().examination.declared_options


def unsupported(construct: str) -> Fault:
    """The fault for a test that asks what the boundary cannot give. It is never a student's zero."""
    attempt = current()
    folder = str(attempt.examination.assignment.graders)
    frame = sys._getframe()
    while frame.f_back and not frame.f_code.co_filename.startswith(folder):
        frame = frame.f_back
    file, line = frame.f_code.co_filename, frame.f_lineno
    # In a decorator or another thread, none of the test's own code is on the stack.
    if not file.startswith(folder) and attempt.locate_test:
        path, first, _ = attempt.locate_test()
        file, line = str(path), (first or 0) + 1
    sentence = say(
        "The test uses {construct}, which cannot cross into the sandbox ({file}, line {line}).",
        construct=construct,
        file=file.removeprefix(folder).lstrip("/\\"),
        line=line,
    )
    return attempt.keep(Fault("not_graded", sentence))
