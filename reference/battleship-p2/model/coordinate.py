from __future__ import annotations

import sys


class Coordinate:
    """A cell: x grows to the right and y grows downwards. It knows nothing of any board's limits."""

    def __init__(self, x: int | Coordinate, y: int = 0) -> None:
        """Coordinate(x, y), or Coordinate(other) for a copy."""
        self._components: list[int] = list(x._components) if isinstance(x, Coordinate) else [x, y]

    def copy(self) -> Coordinate:
        """An equal coordinate that shares nothing with this one."""
        return Coordinate(self)

    def add(self, other: Coordinate) -> Coordinate:
        """The sum, as a new coordinate."""
        return Coordinate(self.get(0) + other.get(0), self.get(1) + other.get(1))

    def subtract(self, other: Coordinate) -> Coordinate:
        """This minus the other, as a new coordinate."""
        return Coordinate(self.get(0) - other.get(0), self.get(1) - other.get(1))

    def adjacent_coordinates(self) -> set[Coordinate]:
        """The eight cells around this one."""
        x, y = self._components
        return {Coordinate(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy}

    def get(self, component: int) -> int:
        """Component 0 is x and 1 is y. Any other is reported, and gives -1."""
        return self._components[component] if self._check_component(component) else -1

    def set(self, component: int, value: int) -> None:
        """Changes one component in place. A component that does not exist is reported."""
        if self._check_component(component):
            self._components[component] = value

    def _check_component(self, component: int) -> bool:
        """Whether the component exists. A list alone would accept -1."""
        exists = 0 <= component < len(self._components)
        if not exists:
            print(f"A coordinate has no component {component}.", file=sys.stderr)
        return exists

    def __eq__(self, other: object) -> bool:
        """Coordinates are equal when their components are."""
        return isinstance(other, Coordinate) and self._components == other._components

    def __hash__(self) -> int:
        """It changes with `set`, so whoever keeps a coordinate in a set keeps a copy."""
        return hash(tuple(self._components))

    def __str__(self) -> str:
        """Such as (3, -1)."""
        return f"({self.get(0)}, {self.get(1)})"
