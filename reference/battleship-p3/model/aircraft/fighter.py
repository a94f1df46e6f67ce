from model.aircraft.aircraft import Aircraft
from model.orientation import Orientation

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    .....  .....  ..#..  .....
    ..#..  ..#..  ..#..  ..#..
    .###.  ####.  .###.  .####
    ..#..  ..#..  ..#..  ..#..
    ..#..  .....  .....  .....
"""


class Fighter(Aircraft):
    """Six cells in a cross."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged fighter with no position yet."""
        super().__init__(orientation, "⇄", "Fighter")
        self._draw_shape(PICTURES)
