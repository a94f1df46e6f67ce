from enum import Enum


class Orientation(Enum):
    """Where a craft points. The value selects a row of its shape."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3
