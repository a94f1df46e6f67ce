"""Compares expected text with actual text, and keeps the region that differs."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Context, Decimal
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from fairmark.attempts.pairing import paired
from fairmark.model.assignment import Comparison
from fairmark.model.results import Difference
from fairmark.model.text import storable

_ESCAPES = re.compile(r"\x1b\[[0-9;:]*m")
# Erasing the screen, with the move to its corner before or after; or a reset of the terminal.
_CORNER = r"\x1b\[(?:[01];[01])?H"
_CLEARING = re.compile(rf"{_CORNER}\x1b\[0?J|(?:{_CORNER})?(?:\x1b\[[23]J)+(?:{_CORNER})?|\x1bc")
_NUMBER = re.compile(r"([-+]?(?:[0-9]{1,400}(?:\.[0-9]{1,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?)")
# Any but one that keeps two words or numbers apart.
_IDLE_SPACE = re.compile(r"(?<!\w) | (?![-+.]?\d|\w)")
_MOST_LINE_PAIRS = 250_000
_BYTE_ORDER_MARK = "\ufeff"
_LINES_BEFORE, _LINES_KEPT = 40, 160
_COLUMNS_BEFORE, _COLUMNS_KEPT = 200, 1000
# More digits than the difference of any two such numbers has.
_EXACT = Context(prec=4000)


class _Parts(NamedTuple):
    """A line's words, and the numbers between them."""

    words: list[str]
    numbers: list[Decimal]
    # With the spaces around them, and as they were printed.
    pieces: list[str]


def compare_text(expected: bytes, actual: bytes, options: Comparison) -> Difference | None:
    """None if they match. The difference's subject is for the caller to set."""
    if expected == actual:
        return None
    wanted, got, accepted = _paired_lines(expected, actual, options)
    if len(wanted) == len(got) and sum(a != b for a, b in zip(wanted, got, strict=True)) == len(accepted):
        return None
    return focused(Difference("stdout", "\n".join(wanted), "\n".join(got), accepted_lines=tuple(accepted)))


def right_lines(expected: bytes, actual: bytes, options: Comparison) -> tuple[int, int]:
    """How many lines are right, of how many. An extra line counts as a wrong one."""
    wanted, got, accepted = _paired_lines(expected, actual, options)
    for number in accepted:
        got[number] = wanted[number]
    left, right = (
        [_key(line, options) for line in lines[: -1 if lines[-1:] == [""] else None]]
        for lines in (wanted, got)
    )
    if options.ignore_line_order:
        count = (Counter(left) & Counter(right)).total()
    else:
        count = sum(map(eq, left, right))
        # One missing line must not cost all that follow it.
        if len(left) * len(right) <= _MOST_LINE_PAIRS:
            blocks = SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks()
            count = max(count, sum(block.size for block in blocks))
    return count, max(len(left), len(right))


def _paired_lines(
    expected: bytes, actual: bytes, options: Comparison
) -> tuple[list[str], list[str], list[int]]:
    """Both texts' lines, and the numbers of those that differ only as the options allow."""
    wanted, got = _lines(expected, options), _lines(actual, options)
    if options.float_tolerance is not None and options.ignore_line_order and len(wanted) == len(got):
        got = _in_fitting_order(wanted, got, options)
    pairs = enumerate(zip(wanted, got, strict=False))
    return wanted, got, [n for n, (a, b) in pairs if a != b and _are_alike(a, b, options)]


def _are_alike(wanted: str, got: str, options: Comparison) -> bool:
    wanted, got = _key(wanted, options), _key(got, options)
    if options.float_tolerance is None or wanted == got:
        return wanted == got
    return _are_near(_parts(wanted), _parts(got), options.float_tolerance)


def _key(line: str, options: Comparison) -> str:
    line = _IDLE_SPACE.sub("", " ".join(line.split())) if options.ignore_spacing else line
    return line.casefold() if options.ignore_case else line


def _lines(data: bytes, options: Comparison) -> list[str]:
    text = _CLEARING.sub("", data.decode("utf-8", "surrogateescape"))
    if not options.strict_line_ends:
        text = text.replace("\r\n", "\n").replace(_BYTE_ORDER_MARK, "")
    if options.ignore_colour:
        text = _ESCAPES.sub("", text)
    lines = text.split("\n")
    if options.ignore_trailing_space:
        lines = [line.rstrip(" \t") for line in lines]
        while lines and not lines[-1]:
            lines.pop()
    if options.ignore_spacing:
        lines = [line for line in lines if line.strip()]
    if options.ignore_line_order:
        # Which line comes last is free, so the line end after it must be too.
        lines = sorted(lines[:-1] if lines[-1:] == [""] else lines, key=lambda line: _order(line, options))
    return lines


def _order(line: str, options: Comparison) -> _Parts:
    line = _key(line, options)
    return _Parts([line], [], []) if options.float_tolerance is None else _parts(line)


def _in_fitting_order(wanted: list[str], got: list[str], options: Comparison) -> list[str]:
    left, right = ([_parts(_key(line, options)) for line in lines] for lines in (wanted, got))
    tolerance = options.float_tolerance or Fraction(0)
    order = paired(len(got), lambda a, b: _are_near(left[a], right[b], tolerance))
    return got if order is None else [got[line] for line in order]


def _parts(line: str) -> _Parts:
    pieces = _NUMBER.split(line)
    return _Parts([word.strip(" ") for word in pieces[::2]], list(map(Decimal, pieces[1::2])), pieces)


def _are_near(wanted: _Parts, got: _Parts, tolerance: Fraction) -> bool:
    """The same words, and numbers that differ by at most `tolerance`, reckoned exactly."""
    numbers = zip(wanted.numbers, got.numbers, strict=False)
    return (
        wanted.words == got.words
        and all(a == b or _EXACT.abs(_EXACT.subtract(a, b)) <= tolerance for a, b in numbers)
        and _are_spaced_alike(wanted.pieces, got.pieces)
    )


def _are_spaced_alike(wanted: list[str], got: list[str]) -> bool:
    """In a column, a number that is a sign or a digit wider takes that room from the spaces beside it."""
    growth = [len(b) - len(a) for a, b in zip(wanted, got, strict=True)]
    for word in range(0, len(wanted), 2):
        room = [-change for change in growth[max(word - 1, 0) : word] + growth[word + 1 : word + 2]]
        least, most = sum(min(change, 0) for change in room), sum(max(change, 0) for change in room)
        if wanted[word] != got[word] and not (any(room) and least <= growth[word] <= most):
            return False
    return True


def first_different_line(difference: Difference) -> int:
    """Counted from 0, within the text that the difference holds."""
    wanted, got = difference.expected.split("\n"), difference.actual.split("\n")
    accepted = set(difference.accepted_lines)
    pairs = enumerate(zip(wanted, got, strict=False))
    return next((n for n, (a, b) in pairs if a != b and n not in accepted), min(len(wanted), len(got)) - 1)


def focused(difference: Difference) -> Difference:
    """Cut long texts down to the region of their first difference, alike on both sides."""
    wanted, got = difference.expected.split("\n"), difference.actual.split("\n")
    is_long = max(len(wanted), len(got)) > _LINES_KEPT
    start = max(0, first_different_line(difference) - _LINES_BEFORE) if is_long else 0
    wanted, got = _window(wanted, start), _window(got, start)
    for number, (a, b) in enumerate(zip(wanted, got, strict=False)):
        if max(len(a), len(b)) > _COLUMNS_KEPT and a != b:
            skip = sum(takewhile(bool, map(eq, a, b))) - _COLUMNS_BEFORE
            if skip > 0:
                wanted[number], got[number] = "…" + a[skip:], "…" + b[skip:]
    return replace(
        difference,
        expected=_joined(wanted),
        actual=_joined(got),
        accepted_lines=tuple(n - start for n in difference.accepted_lines if 0 <= n - start < _LINES_KEPT),
        first_line=start + 1,
    )


def _window(lines: list[str], start: int) -> list[str]:
    end = start + _LINES_KEPT
    return lines[start:end] + (["…"] if len(lines) > end else [])


def _joined(lines: list[str]) -> str:
    return storable("\n".join(line[:_COLUMNS_KEPT] + "…" * (len(line) > _COLUMNS_KEPT) for line in lines))
