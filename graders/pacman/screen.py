"""Finds the boards in what a program prints, and learns which glyphs it draws them with."""

import re
from collections import Counter
from operator import itemgetter

from maze import HEIGHT, STATEMENT, WIDTH, Cell, cells_with

_ESCAPE = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|c)")
# The top and bottom rows: one glyph, the whole way across, with or without a space between cells.
_SOLID_ROW = re.compile(rf"(\S)( ?)(?:\1\2){{{WIDTH - 2}}}\1")
_WALLS = cells_with("#", STATEMENT)
_at_walls = itemgetter(*_WALLS)
_DOTS = cells_with(".", STATEMENT)


def split(output: str) -> tuple[list[str], list[str]]:
    """The boards in the output, and its other lines."""
    lines = _ESCAPE.sub("", output).split("\n")
    boards, others = [], []
    at = 0
    while at < len(lines):
        board = _board_in(lines[at : at + HEIGHT])
        if board:
            boards.append(board)
            others.append(_SOLID_ROW.sub("", lines[at]))
            others.append(_SOLID_ROW.sub("", lines[at + HEIGHT - 1]))
        else:
            others.append(lines[at])
        at += HEIGHT if board else 1
    return boards, others


def _board_in(lines: list[str]) -> str | None:
    if len(lines) < HEIGHT or not (bottom := _SOLID_ROW.search(lines[-1])) or bottom[0] not in lines[0]:
        return None
    # A prompt may push the top row to the right, so the bottom row says where the columns are.
    pitch = 1 + len(bottom[2])
    rows = [line[bottom.start() : bottom.end() : pitch].ljust(WIDTH) for line in lines[1:]]
    board = rows[-1] + "".join(rows)
    in_place = _at_walls(board).count(bottom[1])
    return board if in_place >= 0.8 * len(_WALLS) else None


class Legend:
    """A program's glyphs, read from its first board. A wrong one is reported once, and then understood."""

    def __init__(self, board: str) -> None:
        self.wall = board[0]
        self.hero = _glyph_for("@", board)
        self.enemy = _glyph_for("%", board)
        on_dots = Counter(board[cell] for cell in sorted(_DOTS))
        self.dot = on_dots.most_common(1)[0][0]
        self.specials = set(on_dots) - {self.dot, self.wall, self.hero, self.enemy, " "}
        self._known = {self.wall, self.hero, self.enemy, self.dot, " ", *self.specials}

    def is_dot(self, glyph: str) -> bool:
        return glyph == self.dot or glyph in self.specials

    def learn_floor(self, board: str) -> None:
        """Take whatever is new on this board for a way of drawing an empty cell."""
        self._known.update(board)

    def strangers(self, board: str) -> frozenset[Cell]:
        """Cells with a glyph never seen before: a frightened enemy, or the mark of a capture."""
        return frozenset().union(*(cells_with(glyph, board) for glyph in set(board) - self._known))


def _glyph_for(stated: str, board: str) -> str:
    instead = board[STATEMENT.index(stated)]
    return instead if stated not in board and board.count(instead) == STATEMENT.count(stated) else stated
