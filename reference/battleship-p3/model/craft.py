from abc import ABC

from model.board import Board
from model.coordinate import Coordinate
from model.exceptions.coordinate_already_hit_exception import CoordinateAlreadyHitException
from model.orientation import Orientation

BOUNDING_SQUARE_SIZE = 5
CRAFT_VALUE = 1
HIT_VALUE = -1


class Craft(ABC):  # noqa: B024 - subclasses add a shape, not methods
    """A flat shape in a square box. Its position is the top-left corner of that box."""

    def __init__(self, orientation: Orientation, symbol: str, name: str) -> None:
        """A craft with no position yet. A subclass goes on to give it a shape."""
        self._orientation = orientation
        self._symbol = symbol
        self._name = name
        self._position: Coordinate | None = None
        self._shape: list[list[int]] = [[] for _ in Orientation]

    def get_name(self) -> str:
        """The name given to the constructor."""
        return self._name

    def get_orientation(self) -> Orientation:
        """Where the craft points. It never turns."""
        return self._orientation

    def get_symbol(self) -> str:
        """The character that draws the craft."""
        return self._symbol

    def get_shape(self) -> list[list[int]]:
        """One row for each orientation, with the box's cells in reading order."""
        return [list(row) for row in self._shape]

    def get_position(self) -> Coordinate | None:
        """A copy of the position, so that the caller cannot move the craft; None before it has one."""
        return None if self._position is None else self._position.copy()

    def set_position(self, position: Coordinate) -> None:
        """Keeps a copy, so that the caller cannot move the craft later."""
        self._position = position.copy()

    def get_shape_index(self, relative: Coordinate) -> int:
        """Where a cell of the box lies in a row of the shape. Its z plays no part."""
        if relative is None:
            raise TypeError("The coordinate is missing.")
        return relative.get(1) * BOUNDING_SQUARE_SIZE + relative.get(0)

    def get_absolute_positions(self, position: Coordinate | None = None) -> set[Coordinate]:
        """The cells, hit or not, that the craft covers from a position: by default, from its own."""
        corner = position or self._require_position()
        return {
            self._cell_at(corner, index)
            for index, value in enumerate(self._cells())
            if value in (CRAFT_VALUE, HIT_VALUE)
        }

    def hit(self, target: Coordinate) -> bool:
        """Takes a shot, and tells whether it struck the craft."""
        index = self._index_of(target)
        if index is None or self._cells()[index] not in (CRAFT_VALUE, HIT_VALUE):
            return False
        if self._cells()[index] == HIT_VALUE:
            raise CoordinateAlreadyHitException(target)
        self._cells()[index] = HIT_VALUE
        return True

    def is_hit(self, target: Coordinate) -> bool:
        """Whether the craft is damaged at that cell of the board."""
        index = self._index_of(target)
        return index is not None and self._cells()[index] == HIT_VALUE

    def is_shot_down(self) -> bool:
        """Whether no cell is left intact."""
        return CRAFT_VALUE not in self._cells()

    def _draw_shape(self, pictures: str) -> None:
        """For subclasses: takes the shape from four pictures side by side, with # for the craft."""
        for line in pictures.strip().splitlines():
            for row, part in zip(self._shape, line.split(), strict=True):
                row.extend(CRAFT_VALUE if mark == "#" else 0 for mark in part)

    def _cells(self) -> list[int]:
        """The row of the shape that is in use."""
        return self._shape[self._orientation.value]

    def _require_position(self) -> Coordinate:
        """The position, for work that makes no sense without one."""
        if self._position is None:
            raise TypeError(f"The {self._name} has no position.")
        return self._position

    @staticmethod
    def _cell_at(corner: Coordinate, index: int) -> Coordinate:
        """The cell of the board under a shape index. Copying the corner keeps its type and its layer."""
        cell = corner.copy()
        cell.set(0, corner.get(0) + index % BOUNDING_SQUARE_SIZE)
        cell.set(1, corner.get(1) + index // BOUNDING_SQUARE_SIZE)
        return cell

    def _index_of(self, target: Coordinate) -> int | None:
        """The shape index of a cell of the board, or None if the box does not cover it."""
        corner = self._require_position()
        index = self.get_shape_index(target.subtract(corner))
        # A cell beside the box, or in another layer, can share its index with a cell inside.
        inside = 0 <= index < len(self._cells()) and self._cell_at(corner, index) == target
        return index if inside else None

    def __str__(self) -> str:
        """The name, the orientation and a framed picture of the box."""
        symbols = {CRAFT_VALUE: self._symbol, HIT_VALUE: Board.HIT_SYMBOL}
        picture = "".join(symbols.get(value, Board.WATER_SYMBOL) for value in self._cells())
        side = BOUNDING_SQUARE_SIZE
        rows = [f"|{picture[start : start + side]}|" for start in range(0, len(picture), side)]
        edge = " " + "-" * side
        return "\n".join([f"{self._name} ({self._orientation.name})", edge, *rows, edge])
