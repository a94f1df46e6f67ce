"""Colours source code, in whatever language its file name says."""

import time
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from fairmark.reports.visible import legible

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_CLASSES = {
    "Comment": "remark",
    "String": "string",
    "Keyword": "keyword",
    "Word": "keyword",
    "Number": "numeral",
}
# Some lexers take the square of the length on made-up input. Real code needs a tenth of this.
_SECONDS_PER_CHARACTER, _SECONDS_TO_START = 20e-6, 0.05


# Provided and starter files are the same for the whole class.
@lru_cache(maxsize=64)
def highlighted_lines(file: str, text: str) -> tuple[str, ...]:
    """The HTML of each line. `text` has one kind of line end."""
    lines = [""]
    for name, run in groupby(_pieces(file, text), itemgetter(0)):
        parts = escape(legible("".join(piece for _, piece in run)), quote=False).split("\n")
        first, *rest = (f'<span class="{name}">{part}</span>' if name and part else part for part in parts)
        lines[-1] += first
        lines += rest
    return tuple(lines)


def _pieces(file: str, text: str) -> Iterator[tuple[str, str]]:
    # A notebook's cell is named "calc.ipynb, cell 3".
    suffix = file.rpartition(".")[2].lower()
    lexer, done = _lexer("py" if suffix.startswith("ipynb") else suffix), 0
    deadline = time.thread_time() + _SECONDS_TO_START + _SECONDS_PER_CHARACTER * len(text)
    for count, (_, token, piece) in enumerate(lexer.get_tokens_unprocessed(f"{text}\n") if lexer else ()):
        if not text.startswith(piece, done) or (count % 16 == 0 and time.thread_time() > deadline):
            break
        yield _class_of(token), piece
        done += len(piece)
    yield "", text[done:]


@cache
def _class_of(token: tuple[str, ...]) -> str:
    return next((_CLASSES[part] for part in token if part in _CLASSES), "")


@cache
def _lexer(suffix: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking by file name would search every installed package for plugins.
    names = [aliases[0] for _, aliases, files, _ in get_all_lexers(plugins=False) if f"*.{suffix}" in files]
    return get_lexer_by_name(min(names, key=len)) if names else None
