import enum


class CellStatus(enum.Enum):
    """The state of a cell after a shot."""

    WATER = "water"
    HIT = "hit"
    DESTROYED = "destroyed"
