from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Self


class Coordinate(ABC):
    """A cell in any number of dimensions: x grows to the right, y downwards, and z is the layer."""

    def __init__(self, source: int | Coordinate) -> None:
        """For subclasses: the origin of that many dimensions, or a copy of another coordinate."""
        self._components: list[int] = [0] * source if isinstance(source, int) else list(source._components)

    @abstractmethod
    def copy(self) -> Self:
        """An equal coordinate that shares nothing with this one."""

    @abstractmethod
    def adjacent_coordinates(self) -> set[Coordinate]:
        """The cells around this one, diagonals included."""

    def add(self, other: Coordinate) -> Self:
        """The sum, as a new coordinate of this one's type."""
        return self._moved(other, direction=1)

    def subtract(self, other: Coordinate) -> Self:
        """This minus the other, as a new coordinate of this one's type."""
        return self._moved(other, direction=-1)

    def get(self, component: int) -> int:
        """Component 0 is x, 1 is y and 2 is z."""
        self._require_component(component)
        return self._components[component]

    def set(self, component: int, value: int) -> None:
        """Changes one component in place."""
        self._require_component(component)
        self._components[component] = value

    def _moved(self, offset: Coordinate, direction: int) -> Self:
        """A copy that is moved along the axes which both coordinates have."""
        if offset is None:
            raise TypeError("The other coordinate is missing.")
        result = self.copy()
        for axis, distance in enumerate(offset._components[: len(self._components)]):
            result._components[axis] += direction * distance
        return result

    def _require_component(self, component: int) -> None:
        """A list alone would accept -1."""
        if not 0 <= component < len(self._components):
            raise ValueError(f"{self} has no component {component}.")

    def __eq__(self, other: object) -> bool:
        """Coordinates are equal when their components are, so a 2D one never equals a 3D one."""
        return isinstance(other, Coordinate) and self._components == other._components

    def __hash__(self) -> int:
        """It changes with `set`, so whoever keeps a coordinate in a set keeps a copy."""
        return hash(tuple(self._components))
