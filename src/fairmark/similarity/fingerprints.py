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
    # The hashes of the token's own name and of its block's.
    names: Indexes
    owners: Indexes

    @property
    def hashes(self) -> Hashes:
        """Of the longest runs."""
        longest: Hashes = self.runs[-1]
        return longest


@dataclass(frozen=True)
class Fingerprints:
    """Sorted, and each once."""

    whole: Hashes
    # Without the functions that no run of the program can call, such as those of a personal template.
    reached: Hashes

    def without(self, given: Hashes) -> "Fingerprints":
        whole, reached = (np.setdiff1d(one, given, assume_unique=True) for one in (self.whole, self.reached))
        return Fingerprints(whole, reached if len(reached) else whole)


def scan(text: str, language: LanguageInfo) -> Scan:
    source = text.encode()
    lexer = capability(language.name, Tokens)
    table = np.array(list(lexer.tokens(source, language) if lexer else ()), dtype=np.int64).reshape(-1, 6)
    codes, offsets, blocks, statements, names, owners = table[np.lexsort((table[:, 3], table[:, 2]))].T
    hashes, runs = np.zeros(len(codes), dtype=np.uint64), []
    for shift in range(max(_RUN_LENGTHS)):
        inside = np.flatnonzero(statements[: max(len(codes) - shift, 0)] == statements[shift:])
        hashes[inside] = hashes[inside] * _MIXER + codes[inside + shift].astype(np.uint64) + np.uint64(1)
        if shift + 1 in _RUN_LENGTHS:
            runs.append(hashes.copy())
    return Scan(source, offsets, blocks, np.array(runs), names, owners)


def fingerprints(texts: Iterable[str], language: LanguageInfo) -> Fingerprints:
    scans = [scan(text, language) for text in texts] or [scan("", language)]
    runs = np.concatenate([each.runs for each in scans], axis=1)
    owners = np.concatenate([each.owners for each in scans])
    reached = _reached(np.concatenate([each.names for each in scans]), owners)
    whole = np.unique(runs)
    # Where nothing is called, the work is a library, and any part of it may run.
    return Fingerprints(whole, np.unique(runs[:, reached]) if owners[reached].any() else whole)


def _reached(names: Indexes, owners: Indexes) -> NDArray[np.bool_]:
    named: defaultdict[int, set[int]] = defaultdict(set)
    for owner, name in zip(owners.tolist(), names.tolist(), strict=True):
        named[owner].add(name)
    found, waiting = {0}, [0]
    while waiting:
        new = named[waiting.pop()] - found
        found |= new
        waiting += new
    return np.isin(owners, list(found))
