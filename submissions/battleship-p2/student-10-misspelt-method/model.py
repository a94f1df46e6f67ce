import sys
from enum import Enum


class Orientation(Enum):
    """Compass points."""

    NORTH = "N"
    EAST = "E"
    SOUTH = "S"
    WEST = "W"


class CellStatus(Enum):
    """Results of a shot."""

    WATER = 0
    HIT = 1
    DESTROYED = 2


def complain(message):
    print("Error:", message, file=sys.stderr)


class Coordinate:
    """An x and a y."""

    def __init__(self, *args):
        self._xy = dict(args[0]._xy) if len(args) == 1 else {0: args[0], 1: args[1]}

    def get(self, i):
        """Read a component."""
        if i not in self._xy:
            complain("no such component")
        return self._xy.get(i, -1)

    def set(self, i, value):
        """Write a component."""
        if i in self._xy:
            self._xy[i] = value
        else:
            complain("no such component")

    def add(self, c):
        """Sum."""
        return Coordinate(self._xy[0] + c.get(0), self._xy[1] + c.get(1))

    def subtract(self, c):
        """Difference."""
        return Coordinate(self._xy[0] - c.get(0), self._xy[1] - c.get(1))

    def copy(self):
        """Copy."""
        return Coordinate(self)

    def adjacent_coordinates(self):
        """Cells around."""
        square = {self.add(Coordinate(i // 3 - 1, i % 3 - 1)) for i in range(9)}
        return square - {self}

    def __eq__(self, other):
        if not isinstance(other, Coordinate):
            return NotImplemented
        return self._xy == other._xy

    def __hash__(self):
        return 31 * self._xy[0] + self._xy[1]

    def __repr__(self):
        return f"({self._xy[0]}, {self._xy[1]})"


class Ship:
    """Three cells in a 5x5 box."""

    def __init__(self, orientation, symbol, name):
        self._orientation, self._symbol, self._name = orientation, symbol, name
        self._position = None
        self._shape = [[int(i in cells) for i in range(25)] for cells in [(7, 12, 17), (11, 12, 13)] * 2]
        self._row = self._shape[list(Orientation).index(orientation)]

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
        """Move the ship."""
        self._position = position.copy()

    def get_shape_index(self, c):
        """Index in the shape."""
        return c.get(0) + 5 * c.get(1)

    def get_absolute_positions(self, position=None):
        """Cells on the board."""
        position = position or self._position
        return {position.add(Coordinate(i % 5, i // 5)) for i in range(25) if self._row[i] != 0}

    def _value(self, c):
        if self._position is None or c not in self.get_absolute_positions():
            return 0
        return self._row[self.get_shape_index(c.subtract(self._position))]

    def hit(self, c):
        """Shoot the ship."""
        if self._value(c) != 1:
            return False
        self._row[self.get_shape_index(c.subtract(self._position))] = -1
        return True

    def is_hit(self, c):
        """Was c hit?"""
        return self._value(c) == -1

    def is_shot_down(self):
        """Has it sunk?"""
        return self._row.count(1) == 0

    def __str__(self):
        text = f"{self._name} ({self._orientation.name})\n -----\n"
        for y in range(5):
            cells = [(" ", self._symbol, Board.HIT_SYMBOL)[self._row[5 * y + x]] for x in range(5)]
            text += "|" + "".join(cells) + "|\n"
        return text + " -----"


class Board:
    """Ships and shots."""

    HIT_SYMBOL, WATER_SYMBOL, NOTSEEN_SYMBOL = "•", " ", "?"

    def __init__(self, size):
        self._size = size
        if size not in range(5, 21):
            complain("bad size")
            self._size = 5
        self._fleet = []
        self._cells = {}
        self._seen = set()

    def get_size(self):
        """Size."""
        return self._size

    def check_coordinate(self, c):
        """Is c on the board?"""
        return c.get(0) in range(self._size) and c.get(1) in range(self._size)

    def get_neighbourhood(self, ship, position=None):
        """Cells around a ship."""
        position = position or ship.get_position()
        if position is None:
            return set()
        own = ship.get_absolute_positions(position)
        near = set().union(*(c.adjacent_coordinates() for c in own))
        return set(filter(self.check_coordinate, near - own))

    def add_ship(self, ship, position):
        """Place a ship if it fits."""
        own = ship.get_absolute_positions(position)
        if not all(map(self.check_coordinate, own)):
            complain("outside")
            return False
        if self._cells.keys() & (own | self.get_neighbourhood(ship, position)):
            complain("too close to another ship")
            return False
        ship.set_position(position)
        self._fleet.append(ship)
        for c in own:
            self._cells[c] = ship
        return True

    def get_ship(self, c):
        """Ship at c, or None."""
        return self._cells.get(c)

    def is_seen(self, c):
        """Was c seen?"""
        return c in self._seen

    def hit(self, c):
        """Shoot at c."""
        if not self.check_coordinate(c):
            complain("shot outside")
            return CellStatus.WATER
        self._seen.add(c.copy())
        if c not in self._cells:
            return CellStatus.WATER
        ship = self._cells[c]
        ship.hit(c)
        if ship.is_shot_down():
            self._seen.update(self.get_neighbourhood(ship))
            return CellStatus.DESTROYED
        return CellStatus.HIT

    def are_all_crafts_destroyed(self):
        """Is the game over?"""
        return all(ship.is_shot_down() for ship in self._fleet)

    def show(self, unveil):
        """Draw the board."""
        lines = []
        for y in range(self._size):
            line = ""
            for x in range(self._size):
                c = Coordinate(x, y)
                ship = self._cells.get(c)
                if not (unveil or c in self._seen):
                    line += self.NOTSEEN_SYMBOL
                elif ship is None:
                    line += self.WATER_SYMBOL
                elif ship.is_hit(c) and (unveil or not ship.is_shot_down()):
                    line += self.HIT_SYMBOL
                else:
                    line += ship.get_symbol()
            lines.append(line)
        return "\n".join(lines)

    def __str__(self):
        sunk = sum(ship.is_shot_down() for ship in self._fleet)
        return f"Board {self._size}; crafts: {len(self._fleet)}; destroyed: {sunk}"
