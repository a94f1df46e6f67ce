from enum import Enum, auto


class CellStatus(Enum):
    """What a shot found."""

    WATER = auto()
    HIT = auto()
    DESTROYED = auto()
