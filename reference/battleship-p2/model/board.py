from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from model.cell_status import CellStatus
from model.coordinate import Coordinate

if TYPE_CHECKING:  # Ship imports Board for its symbols.
    from model.ship import Ship

MIN_BOARD_SIZE = 5
MAX_BOARD_SIZE = 20


class Board:
    """One player's square of sea: the ships on it, and the cells that the opponent has seen."""

    HIT_SYMBOL = "•"
    WATER_SYMBOL = " "
    NOTSEEN_SYMBOL = "?"

    def __init__(self, size: int) -> None:
        """An empty board. A size out of range is reported, and the smallest is used."""
        if not MIN_BOARD_SIZE <= size <= MAX_BOARD_SIZE:
            print(f"A board cannot have size {size}; using {MIN_BOARD_SIZE}.", file=sys.stderr)
            size = MIN_BOARD_SIZE
        self._size = size
        self._ships: dict[Coordinate, Ship] = {}
        self._seen: set[Coordinate] = set()
        self._num_crafts = 0
        self._destroyed_crafts = 0

    def get_size(self) -> int:
        """The length of a side."""
        return self._size

    def check_coordinate(self, cell: Coordinate) -> bool:
        """Whether the cell is on the board."""
        return 0 <= cell.get(0) < self._size and 0 <= cell.get(1) < self._size

    def add_ship(self, ship: Ship, position: Coordinate) -> bool:
        """Places the ship, or reports why it cannot and changes nothing."""
        cells = ship.get_absolute_positions(position)
        if obstacle := self._obstacle(cells):
            print(f"{ship.get_name()} cannot go at {position}: {obstacle}.", file=sys.stderr)
            return False
        ship.set_position(position)
        self._ships.update(dict.fromkeys(cells, ship))
        self._num_crafts += 1
        return True

    def get_ship(self, cell: Coordinate) -> Ship | None:
        """The ship on that cell, afloat or sunk."""
        return self._ships.get(cell)

    def is_seen(self, cell: Coordinate) -> bool:
        """Whether the opponent knows what is on that cell."""
        return cell in self._seen

    def hit(self, target: Coordinate) -> CellStatus:
        """Takes a shot. Sinking a ship reveals the water around it."""
        if not self.check_coordinate(target):
            print(f"The shot at {target} is off the board.", file=sys.stderr)
            return CellStatus.WATER
        self._seen.add(target.copy())
        ship = self._ships.get(target)
        if ship is None or not ship.hit(target):
            return CellStatus.WATER
        if not ship.is_shot_down():
            return CellStatus.HIT
        self._seen |= self.get_neighborhood(ship)
        self._destroyed_crafts += 1
        return CellStatus.DESTROYED

    def are_all_crafts_destroyed(self) -> bool:
        """Whether no ship is afloat."""
        return self._destroyed_crafts == self._num_crafts

    def get_neighborhood(self, ship: Ship, position: Coordinate | None = None) -> set[Coordinate]:
        """The cells of the board that touch the ship at a position: by default, at its own."""
        corner = position or ship.get_position()
        return set() if corner is None else self._around(ship.get_absolute_positions(corner))

    def show(self, unveil: bool) -> str:
        """The board as its owner sees it (unveil), or as the opponent does."""
        side = range(self._size)
        return "\n".join("".join(self._symbol_at(Coordinate(x, y), unveil) for x in side) for y in side)

    def _obstacle(self, cells: set[Coordinate]) -> str | None:
        """Why no ship can take these cells, if there is a reason."""
        if not all(self.check_coordinate(cell) for cell in cells):
            return "it would leave the board"
        if any(cell in self._ships for cell in cells):
            return "it would overlap another ship"
        if any(cell in self._ships for cell in self._around(cells)):
            return "it would touch another ship"
        return None

    def _around(self, cells: set[Coordinate]) -> set[Coordinate]:
        """The cells of the board that touch these, and are not among them."""
        touching = {neighbor for cell in cells for neighbor in cell.adjacent_coordinates()}
        return {cell for cell in touching - cells if self.check_coordinate(cell)}

    def _symbol_at(self, cell: Coordinate, unveil: bool) -> str:
        """The character for one cell of `show`."""
        if not unveil and cell not in self._seen:
            return self.NOTSEEN_SYMBOL
        ship = self._ships.get(cell)
        if ship is None:
            return self.WATER_SYMBOL
        # The opponent learns which ship it was only by sinking it.
        identified = not unveil and ship.is_shot_down()
        return self.HIT_SYMBOL if ship.is_hit(cell) and not identified else ship.get_symbol()

    def __str__(self) -> str:
        """The size, and how many ships were added and sunk."""
        return f"Board {self._size}; crafts: {self._num_crafts}; destroyed: {self._destroyed_crafts}"
