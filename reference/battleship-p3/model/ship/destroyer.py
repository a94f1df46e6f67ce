from model.orientation import Orientation
from model.ship.ship import Ship

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    .....  .....  .....  .....
    ..#..  .....  ..#..  .....
    ..#..  .##..  ..#..  .##..
    .....  .....  .....  .....
    .....  .....  .....  .....
"""


class Destroyer(Ship):
    """Two cells in a line."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged destroyer with no position yet."""
        super().__init__(orientation, "Ω", "Destroyer")
        self._draw_shape(PICTURES)
