import enum


class Orientation(enum.IntEnum):
    """The row of a shape."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3
