from model.board import Board
from model.coordinate import Coordinate
from model.ship.coordinate2d import Coordinate2D


class Board2D(Board):
    """A square of sea."""

    def check_coordinate(self, cell: Coordinate) -> bool:
        """Whether the cell is in the square."""
        if not isinstance(cell, Coordinate2D):
            raise ValueError(f"{cell} is not a 2D coordinate.")
        return all(0 <= cell.get(axis) < self.get_size() for axis in range(2))

    def show(self, unveil: bool) -> str:
        """One line for each y, with one character for each x."""
        side = range(self.get_size())
        return "\n".join("".join(self._symbol_at(Coordinate2D(x, y), unveil) for x in side) for y in side)
