from model.aircraft.coordinate3d import Coordinate3D
from model.board import Board
from model.coordinate import Coordinate


class Board3D(Board):
    """A cube of sky."""

    def check_coordinate(self, cell: Coordinate) -> bool:
        """Whether the cell is in the cube."""
        if not isinstance(cell, Coordinate3D):
            raise ValueError(f"{cell} is not a 3D coordinate.")
        return all(0 <= cell.get(axis) < self.get_size() for axis in range(3))

    def show(self, unveil: bool) -> str:
        """The layers side by side, with z = 0 on the left."""
        side = range(self.get_size())
        return "\n".join(self.BOARD_SEPARATOR.join(self._row(y, z, unveil) for z in side) for y in side)

    def _row(self, y: int, z: int, unveil: bool) -> str:
        """One row of one layer."""
        return "".join(self._symbol_at(Coordinate3D(x, y, z), unveil) for x in range(self.get_size()))
