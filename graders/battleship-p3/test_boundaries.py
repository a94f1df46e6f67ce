"""Two rules that meet at the edge of the board."""

import pytest
from fleet import SEA, SKY, in_both


@in_both
@pytest.mark.group("details")
@pytest.mark.points(0.5)
@pytest.mark.hint("Look at the kind of coordinate before you look at its components.")
def test_wrong_dimension_off_the_board(space):
    """A coordinate of the other dimension is refused even when it is off the board"""
    foreign = (SKY if space is SEA else SEA).at(-1, 2)
    with pytest.raises(ValueError):
        space.board().check_coordinate(foreign)
