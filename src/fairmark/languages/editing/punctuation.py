"""Edits for a line that does not compile, which need no syntax tree."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import CERTAIN
from fairmark.languages.editing.source import Edit, Source

_TOKEN = re.compile(r"""\w+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S""")
_LONGEST_LINE = 200


def punctuation_edits(
    source: Source, line: int, marks: str, keywords: Iterable[str], comment: str
) -> Iterator[Edit]:
    """A compiler often notices a slip only on the line after it."""
    earlier = (n for n in range(line - 1, 0, -1) if source.lines[n - 1].strip())
    for number in filter(None, (line, next(earlier, 0))):
        text = "".join(source.lines[number - 1 : number])[:_LONGEST_LINE]
        tokens = list(_TOKEN.finditer(text))
        tokens = tokens[
            : next((n for n, t in enumerate(tokens) if text.startswith(comment, t.start())), None)
        ]
        for token in reversed(tokens):
            start, end = (source.offset(number) + len(text[:at].encode()) for at in token.span())
            # A mark is most often missing at the end of its line.
            likelihood = CERTAIN * (1.2 if token is tokens[-1] else 1)
            yield from (Edit(end, end, mark, likelihood, slips.PUNCTUATION) for mark in marks)
            if token[0] in marks or token[0] in "([{":
                yield Edit(start, end, "", CERTAIN, slips.PUNCTUATION)
                yield from (Edit(start, end, mark, CERTAIN, slips.PUNCTUATION) for mark in marks)
            elif token[0] == "=":
                yield Edit(start, end, "==", CERTAIN * 1.1, slips.COMPARISON)
            for word in get_close_matches(token[0].lower(), keywords, 1, 0.6):
                yield Edit(start, end, word, CERTAIN, slips.MISSPELT)
