"""Finds students who fail in the same way: the same checks, with the same wrong answer or error."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from fairmark.model.results import CheckResult

_MOST_PATTERNS = 8
# Two groups that share this much of their students tell one story.
_SAME_GROUP = 0.7
_INCIDENTAL = re.compile(r"(?<=line )\d+|(?<=\.py:)\d+|(?<=\.java:)\d+|0x[0-9a-f]+")


@dataclass(frozen=True)
class Pattern:
    """Both are indices: into the class's rows, and into its checks."""

    students: tuple[int, ...]
    checks: tuple[int, ...]


def signature(check: CheckResult) -> int:
    """Equal for two students whose failures look alike. Never 0, which stands for no failure."""
    differences = check.evidence.differences if check.evidence else ()
    symptoms = [difference.actual for difference in differences] or [_INCIDENTAL.sub("", check.message)]
    return zlib.crc32("\0".join([check.status, *symptoms]).encode("utf-8", "surrogatepass")) or 1


def find_patterns(signatures: Sequence[Sequence[int]]) -> list[Pattern]:
    """The largest groups, given each student's signature for each check."""
    checks_of: dict[tuple[int, ...], list[int]] = {}
    for column in range(max(map(len, signatures), default=0)):
        alike: dict[int, list[int]] = {}
        for student, row in enumerate(signatures):
            if column < len(row) and row[column]:
                alike.setdefault(row[column], []).append(student)
        for students in alike.values():
            if len(students) > 1:
                checks_of.setdefault(tuple(students), []).append(column)
    chosen: list[Pattern] = []
    for group, checks in sorted(checks_of.items(), key=lambda item: (-len(item[0]), -len(item[1]))):
        if not any(_overlap(group, pattern.students) >= _SAME_GROUP for pattern in chosen):
            chosen.append(Pattern(group, tuple(checks)))
        if len(chosen) == _MOST_PATTERNS:
            break
    return chosen


def _overlap(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    shared = len(set(one).intersection(other))
    return shared / (len(one) + len(other) - shared)
