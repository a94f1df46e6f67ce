"""The squares of the board."""

from typing import NamedTuple

SIZE = 8
FILES = "ABCDEFGH"


class Position(NamedTuple):
    """A square, counted from A1 = (0, 0)."""

    file: int
    rank: int

    def __str__(self) -> str:
        return f"{FILES[self.file]}{self.rank + 1}"

    def distances(self, other: "Position") -> tuple[int, int]:
        """How many files, and how many ranks, lie from here to there."""
        return abs(other.file - self.file), abs(other.rank - self.rank)

    def is_in_line_with(self, other: "Position") -> bool:
        return self.file == other.file or self.rank == other.rank

    def is_diagonal_to(self, other: "Position") -> bool:
        files, ranks = self.distances(other)
        return files == ranks

    def path_to(self, other: "Position") -> list["Position"]:
        """The squares strictly between the two. A knight's leap has none."""
        if not (self.is_in_line_with(other) or self.is_diagonal_to(other)):
            return []
        steps = max(self.distances(other))
        files, ranks = other.file - self.file, other.rank - self.rank
        return [
            Position(self.file + step * files // steps, self.rank + step * ranks // steps)
            for step in range(1, steps)
        ]


SQUARES = tuple(Position(file, rank) for rank in range(SIZE) for file in range(SIZE))
SQUARES_BY_NAME = {str(square): square for square in SQUARES}
