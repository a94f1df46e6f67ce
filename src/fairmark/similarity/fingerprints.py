"""Turns source files into fingerprints: hashes of short runs of tokens, blind to names and layout."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.tokens import Tokens
from fairmark.languages.info import LanguageInfo

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

_RUN_LENGTH = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Scan:
    """One file, as arrays with an item for each token. The tokens of a block or statement are together."""

    source: bytes
    offsets: Indexes
    # A block is a method, or the rest of a class or of the file.
    blocks: Indexes
    # Of the run that starts at this token. It ends with its statement at the latest, so that inserting
    # or reordering statements destroys none.
    hashes: Hashes


def scan(text: str, language: LanguageInfo) -> Scan:
    source = text.encode()
    lexer = capability(language.name, Tokens)
    table = np.array(list(lexer.tokens(source, language) if lexer else ()), dtype=np.int64).reshape(-1, 4)
    codes, offsets, blocks, statements = table[np.lexsort((table[:, 3], table[:, 2]))].T
    hashes = np.zeros(len(codes), dtype=np.uint64)
    for shift in range(_RUN_LENGTH):
        inside = np.flatnonzero(statements[: max(len(codes) - shift, 0)] == statements[shift:])
        hashes *= _MIXER
        hashes[inside] += codes[inside + shift].astype(np.uint64) + np.uint64(1)
    return Scan(source, offsets, blocks, hashes)


def fingerprints(texts: Iterable[str], language: LanguageInfo) -> Hashes:
    """Sorted, and each once."""
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *(scan(t, language).hashes for t in texts)]))
