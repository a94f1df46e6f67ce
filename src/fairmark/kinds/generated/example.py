"""Writes a failed case as something to paste: the lines to type, or a program in the student's language."""

import ast
import re

from fairmark.attempts.context import Attempt
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.examples import CannotWrite, Examples, Line
from fairmark.languages.program import Program

_NEW = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\bnew """)


def example(attempt: Attempt) -> str:
    if attempt.steps:
        return "\n".join(step.sent for step in attempt.steps if step.sent not in (None, "^D"))
    if attempt.command:
        return attempt.stdin
    if (examples := capability(attempt.language, Examples)) is None:
        return ""
    try:
        return examples.write(_lines(attempt), Program(attempt.files, attempt.language))
    except Exception:
        # The names and sources are a student's, and no mark may depend on our making sense of them.
        return ""


def _lines(attempt: Attempt) -> list[Line]:
    calls, earlier = attempt.transcript.calls(everything=True)
    # Reading an item of a returned collection is the test's business.
    if calls and calls[-1].text.startswith("<") and not calls[-1].raised:
        calls = calls[:-1]
    if earlier or not calls or any("…" in call.text for call in calls):
        raise CannotWrite
    # But for `new`, a transcript's calls are written as the test's own.
    texts = (_NEW.sub(lambda found: found[1] or "", call.text) for call in calls)
    return [
        Line(ast.parse(text).body[0], call, call is calls[-1])
        for text, call in zip(texts, calls, strict=True)
    ]
