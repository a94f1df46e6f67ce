"""Refuses, by name, what a test asks and the boundary cannot give."""

import sys

from fairmark.attempts.context import Attempt
from fairmark.model.faults import Fault
from fairmark.model.text import say


def unsupported(attempt: Attempt, construct: str) -> Fault:
    """The check's fault, which names the test's line. It is never a student's zero."""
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
