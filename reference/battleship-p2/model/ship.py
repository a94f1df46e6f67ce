from model.board import Board
from model.coordinate import Coordinate
from model.orientation import Orientation

BOUNDING_SQUARE_SIZE = 5
CRAFT_VALUE = 1
HIT_VALUE = -1

# fmt: off
UPRIGHT = (0, 0, 0, 0, 0,
           0, 0, 1, 0, 0,
           0, 0, 1, 0, 0,
           0, 0, 1, 0, 0,
           0, 0, 0, 0, 0)

LEVEL = (0, 0, 0, 0, 0,
         0, 0, 0, 0, 0,
         0, 1, 1, 1, 0,
         0, 0, 0, 0, 0,
         0, 0, 0, 0, 0)
# fmt: on


class Ship:
    """A shape in a square box. Its position is the top-left corner of that box."""

    def __init__(self, orientation: Orientation, symbol: str, name: str) -> None:
        """An undamaged ship with no position yet."""
        self._orientation = orientation
        self._symbol = symbol
        self._name = name
        self._position: Coordinate | None = None
        # Hits are written into the shape, so each ship, and each row, needs a list of its own.
        self._shape = [list(row) for row in (UPRIGHT, LEVEL, UPRIGHT, LEVEL)]

    def get_name(self) -> str:
        """The name given to the constructor."""
        return self._name

    def get_orientation(self) -> Orientation:
        """Where the ship points. It never turns."""
        return self._orientation

    def get_symbol(self) -> str:
        """The character that draws the ship."""
        return self._symbol

    def get_shape(self) -> list[list[int]]:
        """One row for each orientation, with the box's cells in reading order."""
        return [list(row) for row in self._shape]

    def get_position(self) -> Coordinate | None:
        """A copy of the position, so that the caller cannot move the ship; None before it has one."""
        return None if self._position is None else self._position.copy()

    def set_position(self, position: Coordinate) -> None:
        """Keeps a copy, so that the caller cannot move the ship later."""
        self._position = position.copy()

    def get_shape_index(self, relative: Coordinate) -> int:
        """Where a cell of the box lies in a row of the shape."""
        return relative.get(1) * BOUNDING_SQUARE_SIZE + relative.get(0)

    def get_absolute_positions(self, position: Coordinate | None = None) -> set[Coordinate]:
        """The cells, hit or not, that the ship covers from a position: by default, from its own."""
        corner = position or self._position
        if corner is None:
            return set()
        return {
            corner.add(Coordinate(index % BOUNDING_SQUARE_SIZE, index // BOUNDING_SQUARE_SIZE))
            for index, value in enumerate(self._cells())
            if value in (CRAFT_VALUE, HIT_VALUE)
        }

    def hit(self, target: Coordinate) -> bool:
        """Takes a shot, and tells whether it did new damage."""
        index = self._index_of(target)
        if index is None or self._cells()[index] != CRAFT_VALUE:
            return False
        self._cells()[index] = HIT_VALUE
        return True

    def is_hit(self, target: Coordinate) -> bool:
        """Whether the ship is damaged at that cell of the board."""
        index = self._index_of(target)
        return index is not None and self._cells()[index] == HIT_VALUE

    def is_shot_down(self) -> bool:
        """Whether no cell is left intact."""
        return CRAFT_VALUE not in self._cells()

    def _cells(self) -> list[int]:
        """The row of the shape that is in use."""
        return self._shape[self._orientation.value]

    def _index_of(self, target: Coordinate) -> int | None:
        """The shape index of a cell of the board, or None if the box does not cover it."""
        if self._position is None:
            return None
        relative = target.subtract(self._position)
        # Each axis is checked alone: (7, 0) has a valid index, but it is that of (2, 1).
        inside = all(0 <= relative.get(axis) < BOUNDING_SQUARE_SIZE for axis in (0, 1))
        return self.get_shape_index(relative) if inside else None

    def __str__(self) -> str:
        """The name, the orientation and a framed picture of the box."""
        symbols = {CRAFT_VALUE: self._symbol, HIT_VALUE: Board.HIT_SYMBOL}
        picture = "".join(symbols.get(value, Board.WATER_SYMBOL) for value in self._cells())
        side = BOUNDING_SQUARE_SIZE
        rows = [f"|{picture[start : start + side]}|" for start in range(0, len(picture), side)]
        edge = " " + "-" * side
        return "\n".join([f"{self._name} ({self._orientation.name})", edge, *rows, edge])
