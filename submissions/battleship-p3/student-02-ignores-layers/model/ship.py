from abc import ABC
from itertools import product

from model import Board, Coordinate, Craft


class Coordinate2D(Coordinate):
    """2 numbers."""

    def __init__(self, *args):
        super().__init__(args[0] if len(args) == 1 else 2)
        if len(args) == 2:
            self._values = list(args)

    def copy(self):
        return Coordinate2D(self)

    def adjacent_coordinates(self):
        return {Coordinate2D(*c) for c in product(*[(v - 1, v, v + 1) for v in self._values])} - {self}


class Board2D(Board):
    """The 2D game."""

    def check_coordinate(self, c):
        if type(c) is not Coordinate2D:
            raise ValueError(c)
        return all(c.get(i) in range(self._size) for i in range(2))

    def show(self, unveil):
        return "\n".join(self._line(unveil, y) for y in range(self._size))


class Ship(Craft, ABC):
    """Base of the 2D crafts."""


class Battleship(Ship):
    """4 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "O", "Battleship")
        self._fill((7, 12, 17, 22), (11, 12, 13, 14), (7, 12, 17, 22), (11, 12, 13, 14))


class Carrier(Ship):
    """5 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "®", "Carrier")
        self._fill((2, 7, 12, 17, 22), (10, 11, 12, 13, 14), (2, 7, 12, 17, 22), (10, 11, 12, 13, 14))


class Cruiser(Ship):
    """3 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "Ø", "Cruiser")
        self._fill((7, 12, 17), (11, 12, 13), (7, 12, 17), (11, 12, 13))


class Destroyer(Ship):
    """2 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "Ω", "Destroyer")
        self._fill((7, 12), (11, 12), (7, 12), (11, 12))
