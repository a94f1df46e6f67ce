"""The statement's maze, and distances in it or in whatever maze a program draws."""

import re
from functools import lru_cache

ROWS = (
    "###################",
    "#@.......#........#",
    "#.##.###.#.###.##.#",
    "#.................#",
    "#.##.#.#####.#.##.#",
    "#....#%..#...#...%#",
    "####.###.#.###.####",
    "####.#.......#.####",
    "####...#####...####",
    "####.#.......#.####",
    "####.###.#.###.####",
    "#....#...#...#....#",
    "#.##.#.#####.#.##.#",
    "#.................#",
    "#.##.###.#.###.##.#",
    "#.....%..#........#",
    "###################",
)
HEIGHT, WIDTH = len(ROWS), len(ROWS[0])

# A board is its rows joined into one string, and a cell is an index into it.
Cell = int
STATEMENT = "".join(ROWS)
STEPS = {"W": -WIDTH, "A": -1, "S": WIDTH, "D": 1}
UNREACHABLE = 999


def cells_with(glyph: str, board: str) -> frozenset[Cell]:
    return frozenset(found.start() for found in re.finditer(re.escape(glyph), board))


def place(cell: Cell) -> str:
    return "row {}, column {} (from 0)".format(*divmod(cell, WIDTH))


def drawn(board: str) -> str:
    return "".join(board[start : start + WIDTH] + "\n" for start in range(0, len(board), WIDTH))


def corrected(board: str, glyphs: dict[Cell, str]) -> str:
    """The drawing of the board with these cells put right, to show beside the one that was printed."""
    return drawn("".join(glyphs.get(cell, glyph) for cell, glyph in enumerate(board)))


def offset(one: Cell, other: Cell) -> tuple[int, int]:
    """How many rows and columns apart two cells are."""
    return abs(one // WIDTH - other // WIDTH), abs(one % WIDTH - other % WIDTH)


def apart(one: Cell, other: Cell) -> int:
    """The Manhattan distance."""
    return sum(offset(one, other))


class Maze:
    def __init__(self, walls: frozenset[Cell]) -> None:
        self.walls = walls
        self.open = frozenset(range(len(STATEMENT))) - walls
        # Walls have exits too, so that a figure which strays into one can still be followed.
        self.exits = [
            [cell + step for step in STEPS.values() if cell + step in self.open]
            for cell in range(len(STATEMENT))
        ]
        self._distances: dict[tuple[Cell, frozenset[Cell]], list[int]] = {}

    def distances(self, origin: Cell, avoid: frozenset[Cell] = frozenset()) -> list[int]:
        """The length of the shortest walk from `origin` to each cell."""
        if (origin, avoid) not in self._distances:
            found = self._distances[origin, avoid] = [UNREACHABLE] * len(STATEMENT)
            found[origin] = 0
            queue = [origin]
            for cell in queue:
                for following in self.exits[cell]:
                    if found[following] == UNREACHABLE and following not in avoid:
                        found[following] = found[cell] + 1
                        queue.append(following)
        return self._distances[origin, avoid]


@lru_cache(maxsize=4)
def maze_with(walls: frozenset[Cell]) -> Maze:
    """Games share a maze, and so the distances already worked out."""
    return Maze(walls)
