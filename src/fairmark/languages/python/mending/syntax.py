"""Edits after which a Python file parses again."""

import ast
import keyword
import warnings
from collections.abc import Iterator
from itertools import chain

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import CERTAIN
from fairmark.languages.editing.punctuation import punctuation_edits
from fairmark.languages.editing.source import Edit, Source

_NEAR = 12
# Each edit costs a parse of the whole file.
_MOST_BYTES_PARSED = 4_000_000


def edits(source: Source, line: int) -> Iterator[Edit]:
    if _parses(source.data) or line > len(source.lines):
        return
    found = chain(_rewritings(source, line), punctuation_edits(source, line, ":)],\"'}", keyword.kwlist, "#"))
    likeliest = sorted(found, key=lambda edit: -edit.likelihood)[: _MOST_BYTES_PARSED // len(source.data)]
    yield from (edit for edit in likeliest if _parses(edit.applied(source.data)))


def _rewritings(source: Source, line: int) -> Iterator[Edit]:
    text = source.lines[line - 1]
    near = source.lines[max(0, line - _NEAR) : line + _NEAR]
    margins = [other[: len(other) - len(other.lstrip())] for other in near if other.strip()]
    own = len(text) - len(text.lstrip())
    choices = dict.fromkeys([*margins, *(margin + "    " for margin in margins)])
    for margin in sorted(choices, key=lambda margin: abs(len(margin) - own)):
        yield source.rewritten(line, line, [margin + text.lstrip()], CERTAIN, slips.INDENTATION)
    for wrong, right in (
        ("else if", "elif"),
        ("&&", "and"),
        ("||", "or"),
        ("=<", "<="),
        ("=>", ">="),
        ("++", " += 1"),
    ):
        if wrong in text:
            yield source.rewritten(line, line, [text.replace(wrong, right)], CERTAIN * 1.1, slips.MISSPELT)


def _parses(data: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
