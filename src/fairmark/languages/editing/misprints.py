"""Edits to the string literals that a wrong line of text was made from."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from fairmark.languages.editing import slips
from fairmark.languages.editing.source import Edit, Scope, Source, text_of

# A larger change would write the expected answer into the code.
_MOST_CHANGED = 6


class Misprint(NamedTuple):
    """The line has `meant` in place of the characters from `start` to `end`."""

    line: str
    start: int
    end: int
    meant: str


def misprint(actual: str, expected: str) -> Misprint | None:
    """The first difference between two texts, if it is a small one."""
    pairs = zip(actual.split("\n"), expected.split("\n"), strict=False)
    line, right = next(((one[:300], other[:300]) for one, other in pairs if one != other), ("", ""))
    changes = [c for c in SequenceMatcher(None, line, right, autojunk=False).get_opcodes() if c[0] != "equal"]
    near = [change for change in changes if change[2] - changes[0][1] <= _MOST_CHANGED]
    if (
        not near
        or len(meant := right[near[0][3] : near[-1][4]]) > _MOST_CHANGED
        or set(meant) & set("\\\"'{}")
    ):
        return None
    return Misprint(line, near[0][1], near[-1][2], meant)


def misprint_edits(source: Source, scope: Scope, misprints: Iterable[Misprint]) -> Iterator[Edit]:
    for node in (node for node in scope.nodes if node.type in source.text_types):
        text = text_of(node).removesuffix("\\n")
        if node.type == "character_literal":
            text = text[1:-1]
        offset = node.start_byte + (node.type == "character_literal")
        for line, start, end, meant in misprints:
            # Where the literal stands in the line, if it covers the difference.
            at = line.find(text, max(0, end - len(text)), start + len(text))
            if at >= 0 and text:
                mended = text[: start - at] + meant + text[end - at :]
                yield Edit(
                    offset, offset + len(text.encode()), mended, 0.5 + min(len(text), 20) / 50, slips.MISPRINT
                )
