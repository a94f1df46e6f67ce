"""A few lines of the student's code, for a page or a terminal alike."""

import re
from functools import lru_cache

from fairmark.model.results import Frame, Replacement

_LINE_END = re.compile(r"\r\n|\r|\n")
_CONTEXT = 2
_LONGEST_LINE = 400


@lru_cache(maxsize=16)
def source_lines(text: str) -> tuple[str, ...]:
    # Split as both compilers do, so that line numbers agree with theirs.
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    return tuple(lines if lines[-1] else lines[:-1])


def around(frame: Frame, text: str, with_context: bool = True) -> list[tuple[int, str]]:
    """Each line with its number. Without the file's `text`, only what the frame itself holds."""
    lines = source_lines(text)
    if not 1 <= frame.line <= len(lines):
        return [(frame.line, frame.source[:_LONGEST_LINE])] if frame.source else []
    reach = _CONTEXT if with_context else 0
    numbers = range(max(1, frame.line - reach), min(len(lines), frame.line + reach) + 1)
    return [(number, lines[number - 1][:_LONGEST_LINE]) for number in numbers]


def mended(replacement: Replacement, text: str) -> list[tuple[str, str]]:
    """The lines that go, each after "-", and those that come, each after "+"."""
    gone = source_lines(text)[replacement.line - 1 : replacement.through]
    signed = [*(("-", line) for line in gone), *(("+", line) for line in source_lines(replacement.text))]
    return [(sign, line[:_LONGEST_LINE]) for sign, line in signed]
