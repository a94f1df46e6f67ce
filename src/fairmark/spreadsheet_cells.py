"""Keeps students' text from being run by a spreadsheet or obeyed by a terminal. Every export uses it."""

import re

_FORMULA = r"(?=[ \"]*[=+\-@＝＋－＠])"


def inert(text: str, delimiter: str = ",") -> str:
    """Text that a spreadsheet shows and does not calculate, with its control codes spelled out."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    # A spreadsheet parts cells as its own locale does: at commas, or where decimals take one, at semicolons.
    separators = ";" if delimiter in ("", ",") else ";,"
    return re.sub(f"(^|[{separators}]){_FORMULA}", r"\1'", text)


def unguarded(text: str) -> str:
    """Without the apostrophes that `inert` adds."""
    return re.sub(f"(^|[;,])'{_FORMULA}", r"\1", text) if "'" in text else text
