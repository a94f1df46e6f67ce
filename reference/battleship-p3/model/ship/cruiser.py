from model.orientation import Orientation
from model.ship.ship import Ship

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    .....  .....  .....  .....
    ..#..  .....  ..#..  .....
    ..#..  .###.  ..#..  .###.
    ..#..  .....  ..#..  .....
    .....  .....  .....  .....
"""


class Cruiser(Ship):
    """Three cells in a line."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged cruiser with no position yet."""
        super().__init__(orientation, "Ø", "Cruiser")
        self._draw_shape(PICTURES)
