from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from model.cell_status import CellStatus
from model.coordinate import Coordinate
from model.exceptions.invalid_coordinate_exception import InvalidCoordinateException
from model.exceptions.next_to_another_craft_exception import NextToAnotherCraftException
from model.exceptions.occupied_coordinate_exception import OccupiedCoordinateException

if TYPE_CHECKING:  # Craft imports Board for its symbols.
    from model.craft import Craft


class Board(ABC):
    """The rules of the game. Subclasses say only which cells exist and how to lay them out."""

    HIT_SYMBOL = "•"
    WATER_SYMBOL = " "
    NOTSEEN_SYMBOL = "?"
    BOARD_SEPARATOR = "|"
    MIN_BOARD_SIZE = 5
    MAX_BOARD_SIZE = 20

    def __init__(self, size: int) -> None:
        """An empty board."""
        if not self.MIN_BOARD_SIZE <= size <= self.MAX_BOARD_SIZE:
            raise ValueError(f"The size must be from {self.MIN_BOARD_SIZE} to {self.MAX_BOARD_SIZE}: {size}.")
        self._size = size
        self._crafts: dict[Coordinate, Craft] = {}
        self._seen: set[Coordinate] = set()
        self._num_crafts = 0
        self._destroyed_crafts = 0

    @abstractmethod
    def check_coordinate(self, cell: Coordinate) -> bool:
        """Whether the cell is on the board. One of the wrong dimension raises ValueError."""

    @abstractmethod
    def show(self, unveil: bool) -> str:
        """The board as its owner sees it (unveil), or as the opponent does."""

    def get_size(self) -> int:
        """The length of a side."""
        return self._size

    def add_craft(self, craft: Craft, position: Coordinate) -> bool:
        """Places the craft, or raises for the first rule that it breaks and changes nothing."""
        cells = craft.get_absolute_positions(position)
        if not all(self.check_coordinate(cell) for cell in cells):
            raise InvalidCoordinateException(position)
        if any(cell in self._crafts for cell in cells):
            raise OccupiedCoordinateException(position)
        if any(cell in self._crafts for cell in self._around(cells)):
            raise NextToAnotherCraftException(position)
        craft.set_position(position)
        self._crafts.update(dict.fromkeys(cells, craft))
        self._num_crafts += 1
        return True

    def get_craft(self, cell: Coordinate) -> Craft | None:
        """The craft on that cell, even one that was shot down."""
        return self._crafts.get(cell)

    def is_seen(self, cell: Coordinate) -> bool:
        """Whether the opponent knows what is on that cell."""
        return cell in self._seen

    def hit(self, target: Coordinate) -> CellStatus:
        """Takes a shot. The craft itself objects to a second shot at one of its cells."""
        if not self.check_coordinate(target):
            raise InvalidCoordinateException(target)
        self._seen.add(target.copy())
        craft = self._crafts.get(target)
        if craft is None:
            return CellStatus.WATER
        craft.hit(target)
        if not craft.is_shot_down():
            return CellStatus.HIT
        self._seen |= self.get_neighborhood(craft)
        self._destroyed_crafts += 1
        return CellStatus.DESTROYED

    def are_all_crafts_destroyed(self) -> bool:
        """Whether no craft is left."""
        return self._destroyed_crafts == self._num_crafts

    def get_neighborhood(self, craft: Craft, position: Coordinate | None = None) -> set[Coordinate]:
        """The cells of the board that touch the craft at a position: by default, at its own."""
        if craft is None:
            raise TypeError("The craft is missing.")
        corner = position or craft.get_position()
        if corner is None:
            raise TypeError(f"The {craft.get_name()} has no position.")
        return self._around(craft.get_absolute_positions(corner))

    def _around(self, cells: set[Coordinate]) -> set[Coordinate]:
        """The cells of the board that touch these, and are not among them."""
        touching = {neighbor for cell in cells for neighbor in cell.adjacent_coordinates()}
        return {cell for cell in touching - cells if self.check_coordinate(cell)}

    def _symbol_at(self, cell: Coordinate, unveil: bool) -> str:
        """For subclasses: the character for one cell of `show`."""
        if not unveil and cell not in self._seen:
            return self.NOTSEEN_SYMBOL
        craft = self._crafts.get(cell)
        if craft is None:
            return self.WATER_SYMBOL
        # The opponent learns which craft it was only by shooting it down.
        identified = not unveil and craft.is_shot_down()
        return self.HIT_SYMBOL if craft.is_hit(cell) and not identified else craft.get_symbol()

    def __str__(self) -> str:
        """The size, and how many crafts were added and destroyed."""
        return f"Board {self._size}; crafts: {self._num_crafts}; destroyed: {self._destroyed_crafts}"
