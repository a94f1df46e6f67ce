"""Turns a program's output into runs of harmless, visible text, for a page or a terminal alike."""

import re
import unicodedata
from collections.abc import Container
from itertools import groupby
from typing import NamedTuple, TypeAlias

from fairmark.model.text import BAD_BYTE_BASE

_COLOUR_CODE = re.compile(r"\x1b\[([0-9;]{0,60})m")
_NAMED = {"\r": "\\r", "\n": "\\n", "\t": "\\t", "\x1b": "\\e"}
# Not a middle dot, which a board full of dots would swallow.
_BLANKS = {" ": "␣", "\t": "→", "\n": "↵"}
# Python calls these printable, but they leave no ink.
_INKLESS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0")


class Ink(NamedTuple):
    """A colour is an index into the 256 of a terminal, or #rrggbb."""

    colour: int | str | None = None
    background: int | str | None = None
    bold: bool = False
    underline: bool = False
    reverse: bool = False


PLAIN = Ink()


class Span(NamedTuple):
    text: str
    ink: Ink = PLAIN
    differs: bool = False
    # The text names something that cannot be seen, such as a space or a bad byte.
    stand_in: bool = False


Cell: TypeAlias = tuple[str, Ink]
Line: TypeAlias = tuple[Span, ...]


def legible(text: str, keep: str = "\n\t") -> str:
    """Spell out bad bytes, control codes and whatever else would be unseen or obeyed."""
    if text.isprintable():
        return text
    return text.translate({ord(c): spelled(c) for c in set(text) if not c.isprintable() and c not in keep})


def spelled(character: str) -> str:
    point = ord(character)
    if point >= BAD_BYTE_BASE + 0x80:
        return f"\\x{point - BAD_BYTE_BASE:02x}"
    if 0xDC80 <= point <= 0xDCFF:
        return f"\\x{point - 0xDC00:02x}"
    if point < 0x80:
        return _NAMED.get(character, f"\\x{point:02x}")
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF ends one: `str.splitlines` would swallow a stray CR or form feed."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def coloured(line: str, ink: Ink = PLAIN) -> tuple[list[tuple[str, Ink]], Ink]:
    """Runs of text with the colour in force, and the colour that the next line inherits."""
    runs = []
    for index, part in enumerate(_COLOUR_CODE.split(line)):
        if index % 2:
            ink = _after(ink, part)
        elif part:
            runs.append((part, ink))
    return runs, ink


def cells(line: str, ink: Ink = PLAIN) -> list[Cell]:
    return [(character, ink) for run, ink in coloured(line, ink)[0] for character in run]


def output_lines(text: str) -> list[Line]:
    lines, ink = [], PLAIN
    for line in split_lines(text):
        lines.append(plain_line(line, ink))
        ink = coloured(line, ink)[1]
    return lines


def plain_line(line: str, ink: Ink = PLAIN) -> Line:
    """A line in which no difference is marked."""
    runs, _ = coloured(line.removesuffix("\n"), ink)
    if all(run.isprintable() for run, _ in runs):
        return tuple(Span(run, ink) for run, ink in runs)
    return marked_line(cells(line, ink), ())


def marked_line(line: list[Cell], differing: Container[int]) -> Line:
    pieces: list[Span] = []
    for index, (character, ink) in enumerate(line):
        differs = index in differing
        if differs or character != "\n":
            shown = _shown(character, differs)
            pieces.append(Span(shown, ink, differs, shown != character))
    return tuple(
        Span("".join(piece.text for piece in run), *look)
        for look, run in groupby(pieces, key=lambda piece: (piece.ink, piece.differs, piece.stand_in))
    )


def _shown(character: str, differs: bool) -> str:
    if differs and character in _BLANKS:
        return _BLANKS[character]
    # An accent typed as two code points looks the same as one typed as one.
    if differs and (character in _INKLESS or unicodedata.category(character) == "Mn"):
        return spelled(character)
    return character if character.isprintable() or character == "\t" else spelled(character)


def _after(ink: Ink, parameters: str) -> Ink:
    codes = (int(code or 0) for code in parameters.split(";"))
    colour, background, bold, underline, reverse = ink
    for code in codes:
        if code == 0:
            colour, background, bold, underline, reverse = PLAIN
        elif code in (1, 22):
            bold = code == 1
        elif code in (4, 24):
            underline = code == 4
        elif code in (7, 27):
            reverse = code == 7
        elif code // 10 in (3, 4, 9, 10):
            chosen: int | str | None = None
            if code % 10 < 8:
                chosen = code % 10 + (8 if code >= 90 else 0)
            elif code in (38, 48) and next(codes, 0) == 5:
                chosen = next(codes, 0) % 256
            elif code in (38, 48):
                chosen = "#" + "".join(f"{next(codes, 0) % 256:02x}" for _ in "rgb")
            colour, background = (chosen, background) if code // 10 in (3, 9) else (colour, chosen)
    return Ink(colour, background, bold, underline, reverse)
