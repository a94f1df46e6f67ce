from model.aircraft.aircraft import Aircraft
from model.orientation import Orientation

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    .....  .##..  ..#..  ..##.
    ..#..  ..#..  #.#.#  ..#..
    #####  ####.  #####  .####
    #.#.#  ..#..  ..#..  ..#..
    ..#..  .##..  .....  ..##.
"""


class Bomber(Aircraft):
    """Ten cells, with an engine under each wing."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged bomber with no position yet."""
        super().__init__(orientation, "⇶", "Bomber")
        self._draw_shape(PICTURES)
