"""Turns source files into fingerprints: hashes of short runs of tokens, blind to names and layout."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.tokens import Tokens
from fairmark.languages.info import LanguageInfo

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

# An edit breaks the long runs through it, and leaves the short ones beside it.
_RUN_LENGTHS = (2, 5)
# Fewer fingerprints outside functions are a library's constants.
_LEAST_PROGRAM = 40
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Scan:
    """One file, as arrays with an item for each token. The tokens of a block or statement are together."""

    source: bytes
    offsets: Indexes
    # A block is a method, or the rest of a class or of the file.
    blocks: Indexes
    # A row for each length of the run that starts at this token. It ends with its statement at the latest,
    # so that inserting or reordering statements destroys none.
    runs: Hashes
    # The hashes of the token's own name, of its function's and of its class's.
    names: Indexes
    owners: Indexes
    classes: Indexes

    @property
    def hashes(self) -> Hashes:
        """Of the longest runs."""
        longest: Hashes = self.runs[-1]
        return longest


@dataclass(frozen=True)
class Fingerprints:
    # Sorted, and each once.
    whole: Hashes
    # By the names of its function and its class: a part's fingerprints, and the names in it.
    parts: dict[tuple[int, int], tuple[Hashes, Indexes]]

    def without(self, given: Hashes) -> "Fingerprints":
        return Fingerprints(np.setdiff1d(self.whole, given, assume_unique=True), self.parts)

    @property
    def defined(self) -> set[int]:
        return {name for needs in self.parts for name in needs}

    def reached(self, asked: Iterable[int] = ()) -> Hashes:
        """Without the functions and classes that no run can come to, such as those of a personal template."""
        found = self._parts_reached([0])
        # Where nothing is called, the work is a library, and any part of it may run.
        if not any(map(any, found)) and len(found.get((0, 0), ())) < _LEAST_PROGRAM:
            return self.whole
        own = np.intersect1d(np.concatenate([*self._parts_reached([0, *asked]).values()]), self.whole)
        return own if len(own) else self.whole

    def _parts_reached(self, waiting: list[int]) -> dict[tuple[int, int], Hashes]:
        needing = defaultdict(list)
        for needs in self.parts:
            for name in needs:
                needing[name].append(needs)
        named, found = set(), {}
        while waiting:
            if (name := waiting.pop()) not in named:
                named.add(name)
                for needs in filter(named.issuperset, needing[name]):
                    found[needs], names = self.parts[needs]
                    waiting += names.tolist()
        return found


def scan(text: str, language: LanguageInfo) -> Scan:
    source = text.encode()
    lexer = capability(language.name, Tokens)
    table = np.array(list(lexer.tokens(source, language) if lexer else ()), dtype=np.int64).reshape(-1, 7)
    codes, offsets, blocks, statements, *names = table[np.lexsort((table[:, 3], table[:, 2]))].T
    hashes, runs = np.zeros(len(codes), dtype=np.uint64), []
    for shift in range(max(_RUN_LENGTHS)):
        inside = np.flatnonzero(statements[: max(len(codes) - shift, 0)] == statements[shift:])
        hashes[inside] = hashes[inside] * _MIXER + codes[inside + shift].astype(np.uint64) + np.uint64(1)
        if shift + 1 in _RUN_LENGTHS:
            runs.append(hashes.copy())
    return Scan(source, offsets, blocks, np.array(runs), *names)


def fingerprints(texts: Iterable[str], language: LanguageInfo) -> Fingerprints:
    scans = [scan(text, language) for text in texts] or [scan("", language)]
    runs = np.concatenate([each.runs for each in scans], axis=1)
    names, owners, classes = np.concatenate(
        [[each.names, each.owners, each.classes] for each in scans], axis=1
    )
    order = np.lexsort((classes, owners))
    edges = np.flatnonzero(np.diff(owners[order]) | np.diff(classes[order])) + 1
    parts = {
        (int(owners[part[0]]), int(classes[part[0]])): (np.unique(runs[:, part]), np.unique(names[part]))
        for part in np.split(order, edges)
        if len(part)
    }
    return Fingerprints(np.unique(runs), parts)
