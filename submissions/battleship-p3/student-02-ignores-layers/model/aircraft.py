from abc import ABC
from itertools import product

from model import Board, Coordinate, Craft


class Coordinate3D(Coordinate):
    """3 numbers."""

    def __init__(self, *args):
        super().__init__(args[0] if len(args) == 1 else 3)
        if len(args) == 3:
            self._values = list(args)

    def copy(self):
        return Coordinate3D(self)

    def adjacent_coordinates(self):
        return {Coordinate3D(*c) for c in product(*[(v - 1, v, v + 1) for v in self._values])} - {self}


class Board3D(Board):
    """The 3D game."""

    def check_coordinate(self, c):
        if type(c) is not Coordinate3D:
            raise ValueError(c)
        return all(c.get(i) in range(self._size) for i in range(3))

    def show(self, unveil):
        lines = [[self._line(unveil, y, z) for z in range(self._size)] for y in range(self._size)]
        return "\n".join(map(self.Board_SEPARATOR.join, lines))


class Aircraft(Craft, ABC):
    """Base of the 3D crafts."""


class Bomber(Aircraft):
    """10 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "⇶", "Bomber")
        self._fill(
            (7, 10, 11, 12, 13, 14, 15, 17, 19, 22),
            (1, 2, 7, 10, 11, 12, 13, 17, 21, 22),
            (2, 5, 7, 9, 10, 11, 12, 13, 14, 17),
            (2, 3, 7, 11, 12, 13, 14, 17, 22, 23),
        )


class Fighter(Aircraft):
    """6 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "⇄", "Fighter")
        self._fill(
            (7, 11, 12, 13, 17, 22), (7, 10, 11, 12, 13, 17), (2, 7, 11, 12, 13, 17), (7, 11, 12, 13, 14, 17)
        )


class Transport(Aircraft):
    """9 cells."""

    def __init__(self, orientation):
        super().__init__(orientation, "⇋", "Transport")
        self._fill(
            (2, 7, 11, 12, 13, 15, 17, 19, 22),
            (1, 7, 10, 11, 12, 13, 14, 17, 21),
            (2, 5, 7, 9, 11, 12, 13, 17, 22),
            (3, 7, 10, 11, 12, 13, 14, 17, 23),
        )
