from abc import ABC


class BattleshipException(Exception, ABC):
    """Base of the game's errors."""

    def __init__(self, c):
        super().__init__(f"{type(self).__doc__} {c}")


class PlacementException(BattleshipException):
    """A craft cannot go there."""


class InvalidCoordinateException(BattleshipException):
    """Out of the board."""


class OccupiedCoordinateException(PlacementException):
    """Occupied."""


class NextToAnotherCraftException(PlacementException):
    """Next to another craft."""


class CoordinateAlreadyHitException(BattleshipException):
    """Already hit."""
