"""Builds the objects that the checks need, and reads the answers back as plain values.

A cell is a tuple of two or three numbers. A rule that holds in both games is checked once for each, in
a Space, with the same x and y: the 3D game is played in one layer.
"""

import contextlib
from dataclasses import dataclass
from itertools import product

import pytest
from model import Orientation
from model.aircraft import Board3D, Bomber, Coordinate3D, Fighter, Transport
from model.ship import Battleship, Board2D, Carrier, Coordinate2D, Cruiser, Destroyer

FACINGS = ["NORTH", "EAST", "SOUTH", "WEST"]
# What Java's NullPointerException is in Python.
NULL_ERRORS = (TypeError, AttributeError)


def at(*cell):
    return Coordinate2D(*cell) if len(cell) == 2 else Coordinate3D(*cell)


def plain(coordinate, dimensions=2):
    return tuple(coordinate.get(axis) for axis in range(dimensions))


def cells(coordinates, dimensions=2):
    """Sorted, because the order of a set is free."""
    return sorted(plain(coordinate, dimensions) for coordinate in coordinates)


def block(*ranges, without=()):
    """A rectangle or a cuboid of cells, in the order of `cells`."""
    return [cell for cell in product(*ranges) if cell not in without]


def new_craft(facing="EAST", kind="Cruiser"):
    classes = {
        "Battleship": Battleship,
        "Carrier": Carrier,
        "Cruiser": Cruiser,
        "Destroyer": Destroyer,
        "Bomber": Bomber,
        "Fighter": Fighter,
        "Transport": Transport,
    }
    return classes[kind](getattr(Orientation, facing))


def craft_at(*cell, facing="EAST", kind="Cruiser"):
    craft = new_craft(facing, kind)
    craft.set_position(at(*cell))
    return craft


def own_cells(craft, facing):
    """The cells of the box that the craft's own shape fills, so that a slip in a shape costs only once."""
    row = list(craft.get_shape()[FACINGS.index(facing)])
    if 1 not in row:
        pytest.fail("The craft's shape is empty.")
    return sorted((index % 5, index // 5) for index, value in enumerate(row) if value == 1)


def shoot(target, *shots):
    """Fires at a craft or a board, and returns the answers."""
    return [target.hit(at(*cell)) for cell in shots]


def view(board, unveil):
    """A line break too many at the end costs only the check of the empty board."""
    return board.show(unveil).removesuffix("\n")


def picture(*rows):
    """Joins rows that are written with a dot for each space."""
    return "\n".join(rows).replace(".", " ")


def any_refusal():
    """For checks of what is left afterwards. Which exception is thrown is checked elsewhere."""
    return contextlib.suppress(Exception)


@dataclass(frozen=True)
class Space:
    dimensions: int

    def cell(self, x, y):
        return (x, y) if self.dimensions == 2 else (x, y, 3)

    def at(self, x, y):
        return at(*self.cell(x, y))

    def board(self, size=10):
        return Board2D(size) if self.dimensions == 2 else Board3D(size)

    def board_with_craft(self, size=10):
        """Its one cruiser covers (3, 4), (4, 4) and (5, 4)."""
        board = self.board(size)
        board.add_craft(new_craft("EAST"), self.at(2, 2))
        return board

    def shoot(self, board, *shots):
        return shoot(board, *(self.cell(x, y) for x, y in shots))

    def sink(self, board):
        """Sinks the cruiser of `board_with_craft`."""
        return self.shoot(board, (3, 4), (4, 4), (5, 4))


SEA, SKY = Space(2), Space(3)
in_both = pytest.mark.parametrize("space", [SEA, SKY], ids=["2D", "3D"])
