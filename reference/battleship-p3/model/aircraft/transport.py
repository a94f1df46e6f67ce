from model.aircraft.aircraft import Aircraft
from model.orientation import Orientation

#   NORTH  EAST   SOUTH  WEST
PICTURES = """
    ..#..  .#...  ..#..  ...#.
    ..#..  ..#..  #.#.#  ..#..
    .###.  #####  .###.  #####
    #.#.#  ..#..  ..#..  ..#..
    ..#..  .#...  ..#..  ...#.
"""


class Transport(Aircraft):
    """Nine cells, with wings swept back."""

    def __init__(self, orientation: Orientation) -> None:
        """An undamaged transport with no position yet."""
        super().__init__(orientation, "⇋", "Transport")
        self._draw_shape(PICTURES)
