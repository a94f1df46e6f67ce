"""Finds pieces and boards in a program's output.

Reading is forgiving on purpose: the layout has checks of its own, and must not cost the moves as well.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from colours import colours_of, plain

FILES, RANKS = "abcdefgh", "87654321"
SQUARES = [file + rank for rank in RANKS for file in FILES]
GLYPH = re.compile("[♔-♟]")
ROW = re.compile(r"([0-9]?)[ \t]?\|((?:[^|\n]{0,5}\|){7}[^|\n]{0,5})")
# File letters between bars, or a rule between two ranks.
NOT_A_RANK = re.compile("[Dd].*[Ee]|[Ee].*[Dd]|[-=─]{2}")
FILE_LABELS = re.compile(r"(?im)^[ \t|]*((?:[a-h][^\w\n]*){8})$")

# The glyph on each occupied square.
Pieces = dict[str, str]
BACK_RANK = "♜♞♝♛♚♝♞♜"
START: Pieces = {
    file + rank: glyph if rank in "18" else "♟"
    for rank in "8721"
    for file, glyph in zip(FILES, BACK_RANK, strict=True)
}


@dataclass(frozen=True)
class Board:
    """A printed board: its labels, and the glyph and colour at each (row, column) that has a piece."""

    ranks: str
    files: str
    cells: dict[tuple[int, int], tuple[str, str]]

    def pieces(self) -> Pieces:
        return self._read(self.ranks, self.files)

    def colours(self) -> dict[str, str]:
        return {self.files[x] + self.ranks[y]: colour for (y, x), (_, colour) in self.cells.items()}

    def shows(self, pieces: Pieces) -> bool:
        """Whether this is that position from any side, whatever the labels say."""
        views = [(ranks, files) for ranks in (RANKS, RANKS[::-1]) for files in (FILES, FILES[::-1])]
        return any(self._read(*view) == pieces for view in views)

    def _read(self, ranks: str, files: str) -> Pieces:
        return {files[x] + ranks[y]: glyph for (y, x), (glyph, _) in self.cells.items()}


def drawn(pieces: Pieces, ranks: str = RANKS, files: str = FILES) -> str:
    rows = [f"{rank}|{'|'.join(pieces.get(file + rank, ' ') for file in files)}|" for rank in ranks]
    return "\n".join([*rows, "  " + " ".join(files.upper())])


def coloured_glyphs(output: str) -> list[tuple[str, str]]:
    colours = colours_of(output)
    return [(found[0], colours[found.start()]) for found in GLYPH.finditer(plain(output))]


def last_board(output: str) -> Board | None:
    text, colours = plain(output).replace("│", "|"), colours_of(output)
    rows = [row for row in ROW.finditer(text) if not NOT_A_RANK.search(row[2])][-8:]
    if len(rows) < 8:
        return None
    cells = {
        (y, text.count("|", row.start(2), glyph.start())): (glyph[0], colours[glyph.start()])
        for y, row in enumerate(rows)
        for glyph in GLYPH.finditer(text, row.start(2), row.end(2))
    }
    labels = FILE_LABELS.findall(text)
    from_h = labels and labels[-1].lower().startswith("h")
    from_1 = all(upper[1] < lower[1] for upper, lower in pairwise(rows))
    return Board(RANKS[::-1] if from_1 else RANKS, FILES[::-1] if from_h else FILES, cells)


def assert_prints(output: str, expected: str) -> None:
    """The lines must be there, in one block. Lines around them, and trailing spaces, do not matter."""
    printed = "\n".join(line.rstrip() for line in plain(output).splitlines()).strip("\n")
    if f"\n{expected}\n" not in f"\n{printed}\n":
        assert printed == expected, "The board is not laid out as in the handout."
