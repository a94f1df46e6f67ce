from __future__ import annotations

from itertools import product

from model.coordinate import Coordinate


class Coordinate3D(Coordinate):
    """A cell of a cube."""

    def __init__(self, x: int | Coordinate3D, y: int = 0, z: int = 0) -> None:
        """Coordinate3D(x, y, z), or Coordinate3D(other) for a copy."""
        if isinstance(x, Coordinate):
            super().__init__(x)
        else:
            super().__init__(3)
            for axis, value in enumerate((x, y, z)):
                self.set(axis, value)

    def copy(self) -> Coordinate3D:
        """An equal coordinate that shares nothing with this one."""
        return Coordinate3D(self)

    def adjacent_coordinates(self) -> set[Coordinate]:
        """The 26 cells around this one: eight in its layer, and nine in each layer next to it."""
        return {self.add(Coordinate3D(*step)) for step in product((-1, 0, 1), repeat=3) if any(step)}

    def __str__(self) -> str:
        """Such as (3, -1, 4)."""
        return f"({self.get(0)}, {self.get(1)}, {self.get(2)})"
