"""Finds the students who share a cause, from eight bytes for each cause of each."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fairmark.reports.findings import Finding

_MOST_SHOWN = 10
_MOST_CONSIDERED = 200
# Two groups that share this much of their students, with no known cause, tell one story.
_SAME_GROUP = 0.7
_INCIDENTAL = re.compile(r"(?<=line )\d+|(?<=\w:)\d+|0x[0-9a-f]+")


@dataclass(frozen=True)
class SharedCause:
    signature: int
    # Indices into the class's rows.
    students: tuple[int, ...]


def signature(finding: Finding) -> int:
    """Equal for students who share the cause. It is odd if the cause is known, and even if only a symptom."""
    cause, lead = finding.cause, finding.lead
    is_known = bool(cause.kind != "wrong" or cause.proven or cause.slip)
    parts = [cause.key]
    if not is_known:
        differences = lead.evidence.differences if lead.evidence else ()
        symptoms = [difference.actual for difference in differences] or [_INCIDENTAL.sub("", lead.message)]
        parts += [lead.id, lead.status, *symptoms]
    digest = hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).digest()
    return int.from_bytes(digest[:8]) & ~1 | is_known


def shared_causes(signatures: Sequence[Sequence[int]]) -> list[SharedCause]:
    """The largest groups, given each student's signatures."""
    counts = Counter(one for row in signatures for one in set(row))
    groups: dict[int, list[int]] = {one: [] for one, size in counts.most_common(_MOST_CONSIDERED) if size > 1}
    for student, row in enumerate(signatures):
        for one in groups.keys() & set(row):
            groups[one].append(student)
    chosen: list[SharedCause] = []
    for one, students in sorted(
        groups.items(), key=lambda group: (-len(group[1]), -(group[0] % 2), group[0])
    ):
        if one % 2 or not any(_overlap(students, other.students) >= _SAME_GROUP for other in chosen):
            chosen.append(SharedCause(one, tuple(students)))
        if len(chosen) == _MOST_SHOWN:
            break
    return chosen


def _overlap(one: Sequence[int], other: Sequence[int]) -> float:
    shared = len(set(one).intersection(other))
    return shared / (len(one) + len(other) - shared)
