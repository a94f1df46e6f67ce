from model.orientation import Orientation
from model.ship.ship import Ship

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    ..#..  .....  ..#..  .....
    ..#..  .....  ..#..  .....
    ..#..  #####  ..#..  #####
    ..#..  .....  ..#..  .....
    ..#..  .....  ..#..  .....
"""


class Carrier(Ship):
    """Five cells in a line."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged carrier with no position yet."""
        super().__init__(orientation, "®", "Carrier")
        self._draw_shape(PICTURES)
