from model.orientation import Orientation
from model.ship.ship import Ship

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    .....  .....  .....  .....
    ..#..  .....  ..#..  .....
    ..#..  .####  ..#..  .####
    ..#..  .....  ..#..  .....
    ..#..  .....  ..#..  .....
"""


class Battleship(Ship):
    """Four cells in a line."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged battleship with no position yet."""
        super().__init__(orientation, "O", "Battleship")
        self._draw_shape(PICTURES)
