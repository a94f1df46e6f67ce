from __future__ import annotations

from itertools import product

from model.coordinate import Coordinate


class Coordinate2D(Coordinate):
    """A cell of a square."""

    def __init__(self, x: int | Coordinate2D, y: int = 0) -> None:
        """Coordinate2D(x, y), or Coordinate2D(other) for a copy."""
        if isinstance(x, Coordinate):
            super().__init__(x)
        else:
            super().__init__(2)
            self.set(0, x)
            self.set(1, y)

    def copy(self) -> Coordinate2D:
        """An equal coordinate that shares nothing with this one."""
        return Coordinate2D(self)

    def adjacent_coordinates(self) -> set[Coordinate]:
        """The eight cells around this one."""
        return {self.add(Coordinate2D(*step)) for step in product((-1, 0, 1), repeat=2) if any(step)}

    def __str__(self) -> str:
        """Such as (3, -1)."""
        return f"({self.get(0)}, {self.get(1)})"
