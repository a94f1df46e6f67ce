"""Edits as whole lines of the file that was handed in."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from fairmark.model.results import Replacement

MOST_LINES = 3


def lines_of(replacement: Replacement) -> list[str]:
    return replacement.text.split("\n") if replacement.text else []


def size(replacements: Iterable[Replacement]) -> int:
    return sum(max(one.through - one.line + 1, len(lines_of(one))) for one in replacements)


def differences(file: str, before: bytes, after: bytes) -> list[Replacement]:
    old, new = (data.decode().removesuffix("\n").split("\n") for data in (before, after))
    same = _alike_at_first(old, new)
    tail = _alike_at_first(old[same:][::-1], new[same:][::-1])
    old, new = old[same : len(old) - tail], new[same : len(new) - tail]
    return [
        Replacement(file, same + start + 1, same + end, "\n".join(new[first:last]))
        for change, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if change != "equal"
    ]


def _alike_at_first(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((count for count, (one, other) in pairs if one != other), min(len(old), len(new)))


def applied(text: str, replacements: Iterable[Replacement]) -> str:
    lines = text.split("\n")
    for one in sorted(replacements, key=lambda one: -one.line):
        lines[one.line - 1 : one.through] = lines_of(one)
    return "\n".join(lines)


def original_line(file: str, line: int, earlier: Sequence[Replacement]) -> int | None:
    """The number that a line had before `earlier` were applied. None if they wrote it."""
    for one in sorted((one for one in earlier if one.file == file), key=lambda one: one.line):
        if line < one.line:
            break
        if line < one.line + len(lines_of(one)):
            return None
        line += one.through - one.line + 1 - len(lines_of(one))
    return line


def before_earlier(later: Replacement, earlier: Sequence[Replacement]) -> Replacement | None:
    """With the lines numbered as they were before `earlier`. None if it would overlap one of them."""
    if (line := original_line(later.file, later.line, earlier)) is None:
        return None
    moved = replace(later, line=line, through=later.through + line - later.line)
    return None if any(overlap(moved, one) for one in earlier) else moved


def overlap(one: Replacement, other: Replacement) -> bool:
    """An insertion takes up the line that it stands before, so that the order of applying never matters."""
    ends = [max(each.line, each.through) for each in (one, other)]
    return one.file == other.file and max(one.line, other.line) <= min(ends)
