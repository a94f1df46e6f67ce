from abc import ABC, abstractmethod

from model.coordinate import Coordinate


class BattleshipException(Exception, ABC):
    """A rule of the game was broken at some coordinate."""

    def __init__(self, coordinate: Coordinate) -> None:
        """Keeps a copy, since the caller's coordinate may change before the message is read."""
        super().__init__()
        self._coordinate = coordinate.copy()

    @abstractmethod
    def _problem(self) -> str:
        """Which rule it was."""

    def __str__(self) -> str:
        """The message: where, and what."""
        return f"At {self._coordinate}: {self._problem()}."
