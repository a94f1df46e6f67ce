"""The statements that right solutions offer to the search."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest

from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.editing.donation import Donation, donations
from fairmark.model.results import SubmissionResult

_MOST_CLASSMATES, _MOST_FOR_A_FUNCTION = 60, 70
_MOST_BYTES = 400_000
_PLAIN_LITERALS = ("0", "1", "2", '""', "''")


def offered_by(sources: Iterable[str], mending: Mending) -> list[Donation]:
    read = (mending.read(text.encode()) for text in sources)
    found = (donation for source in read if source.is_tractable for donation in donations(source))
    return list({(one.owner, one.function, one.kind, one.shape): one for one in found}.values())


def right_solutions(results: Iterable[SubmissionResult], language: str) -> list[Mapping[str, str]]:
    """Chosen by a hash of their code, so that a late hand-in seldom changes them and the order never does."""
    right = (
        result.sources
        for result in results
        if result.language == language and result.sources and result.score is not None
        if all(check.status in ("passed", "pending") or check.optional for check in result.checks)
    )
    return nsmallest(
        _MOST_CLASSMATES, right, key=lambda s: hashlib.sha256(ascii(sorted(s.items())).encode()).digest()
    )


def from_classmates(
    solutions: Sequence[Mapping[str, str]], from_reference: Sequence[Donation], mending: Mending
) -> tuple[Donation, ...]:
    """The commonest statements of each function. One with a literal of its own may only fit the tests."""
    counts: Counter[tuple[str, str, str]] = Counter()
    examples: dict[tuple[str, str, str], Donation] = {}
    room = _MOST_BYTES
    for sources in solutions:
        if (room := room - sum(map(len, sources.values()))) < 0:
            break
        for one in offered_by(sources.values(), mending):
            counts[one.function, one.kind, one.shape] += 1
            examples.setdefault((one.function, one.kind, one.shape), one)
    allowed = {*_PLAIN_LITERALS, *(literal for one in from_reference for literal in one.literals)}
    known = {(one.function, one.kind, one.shape) for one in from_reference}
    most = max(counts.values(), default=1)
    chosen: dict[str, list[Donation]] = {}
    for key, count in counts.most_common():
        if key not in known and allowed.issuperset(examples[key].literals):
            weight = 0.3 + 0.5 * (count / most) ** 0.5
            chosen.setdefault(key[0], []).append(replace(examples[key], origin="classmate", weight=weight))
    return tuple(one for offered in chosen.values() for one in offered[:_MOST_FOR_A_FUNCTION])
