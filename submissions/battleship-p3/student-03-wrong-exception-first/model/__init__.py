from abc import ABC, abstractmethod
from enum import Enum
from itertools import zip_longest

from model import exceptions


class Orientation(Enum):
    """Compass points."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


class CellStatus(Enum):
    """Results of a shot."""

    WATER = 0
    HIT = 1
    DESTROYED = 2


class Coordinate(ABC):
    """Some numbers."""

    def __init__(self, model):
        self._values = model._values[:] if isinstance(model, Coordinate) else [0] * model

    @abstractmethod
    def copy(self):
        """Copy."""

    @abstractmethod
    def adjacent_coordinates(self):
        """Cells around."""

    def get(self, i):
        """Read a component."""
        if i not in range(len(self._values)):
            raise ValueError(i)
        return self._values[i]

    def set(self, i, value):
        """Write a component."""
        self.get(i)
        self._values[i] = value

    def add(self, c):
        """Sum."""
        sums = [a + b for a, b in zip_longest(self._values, c._values, fillvalue=0)]
        return type(self)(*sums[: len(self._values)])

    def subtract(self, c):
        """Difference."""
        return self.add(type(c)(*[-value for value in c._values]))

    def __eq__(self, other):
        return type(other) is type(self) and other._values == self._values

    def __hash__(self):
        return sum(value * 37**i for i, value in enumerate(self._values))

    def __repr__(self):
        return repr(tuple(self._values))


class CoordinateFactory:
    """Makes coordinates."""

    @staticmethod
    def create_coordinate(*coords):
        """2D or 3D."""
        if len(coords) == 2:
            from model.ship import Coordinate2D

            return Coordinate2D(*coords)
        if len(coords) == 3:
            from model.aircraft import Coordinate3D

            return Coordinate3D(*coords)
        raise ValueError(coords)


class Craft(ABC):  # noqa: B024
    """A ship or an aircraft."""

    def __init__(self, orientation, symbol, name):
        self._orientation, self._symbol, self._name = orientation, symbol, name
        self._position = None

    def _fill(self, *indexes):
        self._shape = [[int(i in cells) for i in range(25)] for cells in indexes]
        self._row = self._shape[self._orientation.value]

    def get_name(self):
        """Name."""
        return self._name

    def get_symbol(self):
        """Symbol."""
        return self._symbol

    def get_orientation(self):
        """Orientation."""
        return self._orientation

    def get_shape(self):
        """Shape."""
        return self._shape

    def get_position(self):
        """Position, or None."""
        return self._position and self._position.copy()

    def set_position(self, position):
        """Move the craft."""
        self._position = position.copy()

    def get_shape_index(self, c):
        """Index in the shape."""
        return c.get(0) + 5 * c.get(1)

    def _indexes(self, position):
        offsets = {i: CoordinateFactory.create_coordinate(i % 5, i // 5) for i in range(25) if self._row[i]}
        return {position.add(offset): i for i, offset in offsets.items()}

    def _find(self, c):
        return self._indexes(self._position).get(c)

    def get_absolute_positions(self, position=None):
        """Cells on the board."""
        return set(self._indexes(position or self._position))

    def hit(self, c):
        """Shoot the craft."""
        i = self._find(c)
        if i is None:
            return False
        if self._row[i] == -1:
            raise exceptions.CoordinateAlreadyHitException(c)
        self._row[i] = -1
        return True

    def is_hit(self, c):
        """Was c hit?"""
        i = self._find(c)
        return i is not None and self._row[i] == -1

    def is_shot_down(self):
        """Is it down?"""
        return 1 not in self._row

    def __str__(self):
        marks = [(" ", self._symbol, Board.HIT_SYMBOL)[value] for value in self._row]
        box = "".join("|" + "".join(marks[i : i + 5]) + "|\n" for i in range(0, 25, 5))
        return f"{self._name} ({self._orientation.name})\n -----\n{box} -----"


class Board(ABC):
    """Crafts and shots."""

    HIT_SYMBOL, WATER_SYMBOL, NOTSEEN_SYMBOL, Board_SEPARATOR = "•", " ", "?", "|"

    def __init__(self, size):
        if size not in range(5, 21):
            raise ValueError(size)
        self._size = size
        self._fleet, self._cells, self._seen = [], {}, set()

    @abstractmethod
    def check_coordinate(self, c):
        """Is c on the board?"""

    @abstractmethod
    def show(self, unveil):
        """Draw the board."""

    def get_size(self):
        """Size."""
        return self._size

    def get_craft(self, c):
        """Craft at c, or None."""
        return self._cells.get(c)

    def is_seen(self, c):
        """Was c seen?"""
        return c in self._seen

    def get_neighborhood(self, craft, position=None):
        """Cells around a craft."""
        own = craft.get_absolute_positions(position)
        near = set().union(*(c.adjacent_coordinates() for c in own))
        return set(filter(self.check_coordinate, near - own))

    def add_craft(self, craft, position):
        """Place a craft."""
        own = craft.get_absolute_positions(position)
        for c in own:
            if c in self._cells:
                raise exceptions.OccupiedCoordinateException(c)
        for c in own:
            if not self.check_coordinate(c):
                raise exceptions.InvalidCoordinateException(c)
        for c in self.get_neighborhood(craft, position):
            if c in self._cells:
                raise exceptions.NextToAnotherCraftException(c)
        craft.set_position(position)
        self._fleet.append(craft)
        self._cells |= dict.fromkeys(own, craft)
        return True

    def hit(self, c):
        """Shoot at c."""
        if not self.check_coordinate(c):
            raise exceptions.InvalidCoordinateException(c)
        self._seen.add(c.copy())
        craft = self._cells.get(c)
        if not (craft and craft.hit(c)):
            return CellStatus.WATER
        if craft.is_shot_down():
            self._seen |= self.get_neighborhood(craft)
            return CellStatus.DESTROYED
        return CellStatus.HIT

    def are_all_crafts_destroyed(self):
        """Is the game over?"""
        return all(craft.is_shot_down() for craft in self._fleet)

    def _line(self, unveil, *rest):
        line = ""
        for x in range(self._size):
            c = CoordinateFactory.create_coordinate(x, *rest)
            craft = self._cells.get(c)
            if not (unveil or c in self._seen):
                line += self.NOTSEEN_SYMBOL
            elif craft is None:
                line += self.WATER_SYMBOL
            elif craft.is_hit(c) and (unveil or not craft.is_shot_down()):
                line += self.HIT_SYMBOL
            else:
                line += craft.get_symbol()
        return line

    def __str__(self):
        down = sum(craft.is_shot_down() for craft in self._fleet)
        return f"Board {self._size}; crafts: {len(self._fleet)}; destroyed: {down}"
