"""Rules that many otherwise correct solutions miss. Each has one light check, and no other relies on it."""

import pytest
from fleet import board_with_ship, cells, new_ship, ship_at, shoot, xy
from model import Board, Coordinate

import fairmark

pytestmark = pytest.mark.group("details")

# For a ship at (10, 10), these have no index in the shape at all.
FAR_AWAY = [(12, 15), (12, 19), (12, 0), (40, 40), (-30, -30)]
# These are beside the box, yet 5 * y + x is the index of one of the ship's cells.
BESIDE = [(17, 11), (7, 13)]
CHECK_EACH_AXIS = pytest.mark.hint("Check that x and y are each inside the box before you compute an index.")


@pytest.mark.hint("get answers -1 and set changes nothing. Neither raises an exception.")
def test_bad_component():
    """A component other than 0 or 1 does no harm"""
    coordinate = Coordinate(4, 6)
    for component in (2, -1):
        assert coordinate.get(component) == -1
        coordinate.set(component, 9)
    assert xy(coordinate) == (4, 6)


@CHECK_EACH_AXIS
def test_hit_far_away():
    """A shot far from a ship is a miss"""
    assert shoot(ship_at(10, 10), *FAR_AWAY) == [False] * len(FAR_AWAY)


@CHECK_EACH_AXIS
def test_hit_beside_the_box():
    """A shot beside a ship's box does not wrap round into it"""
    assert shoot(ship_at(10, 10), *BESIDE) == [False] * len(BESIDE)


@CHECK_EACH_AXIS
def test_is_hit_outside_the_box():
    """A cell outside a ship's box is never damaged"""
    ship = ship_at(10, 10)
    shoot(ship, (12, 12))
    for x, y in FAR_AWAY + BESIDE:
        assert ship.is_hit(Coordinate(x, y)) is False


@pytest.mark.hint("A cell belongs to the ship if its value is 1 or -1.")
def test_hit_cells_are_still_covered():
    """A ship still covers the cells that were hit"""
    ship = ship_at(0, 0)
    shoot(ship, (2, 2))
    assert cells(ship.get_absolute_positions()) == [(1, 2), (2, 2), (3, 2)]


@pytest.mark.points(2)
@pytest.mark.hint("Go through the row of the shape, instead of listing the cells that it holds today.")
def test_works_from_the_shape():
    """A ship follows its shape, whatever that is"""
    # The ordinary shape first: work that fails here needs no person.
    assert cells(ship_at(0, 0).get_absolute_positions()) == [(1, 2), (2, 2), (3, 2)]
    ship = ship_at(0, 0)
    assert shoot(ship, (1, 2), (2, 2), (3, 2)) == [True] * 3
    assert ship.is_hit(Coordinate(1, 2)) and ship.is_shot_down()
    if fairmark.run(driver="reshape").stdout.split()[-1:] != ["follows"]:
        # It may rightly keep its shape in another form, or read it once, in the constructor.
        fairmark.pending("The ship did not follow another shape. Does Ship list its cells by number?")


@pytest.mark.hint("Return a copy of the position, not the ship's own coordinate.")
def test_get_position_copies():
    """Changing the position that a ship returns does not move the ship"""
    ship = ship_at(2, 3)
    ship.get_position().set(0, 9)
    assert xy(ship.get_position()) == (2, 3)


@pytest.mark.hint("Work from the argument, and leave the ship's own position alone.")
def test_absolute_positions_do_not_move_the_ship():
    """Asking which cells a ship would cover does not move it"""
    ship = ship_at(2, 3)
    ship.get_absolute_positions(Coordinate(6, 6))
    assert xy(ship.get_position()) == (2, 3)


@pytest.mark.hint("Work from the argument, and leave the ship's own position alone.")
def test_neighborhood_does_not_move_the_ship():
    """Asking for a neighbourhood does not move the ship"""
    ship = ship_at(2, 3)
    Board(10).get_neighborhood(ship, Coordinate(5, 5))
    assert xy(ship.get_position()) == (2, 3)


@pytest.mark.hint("Give the ship its position only after it has passed all three checks.")
def test_refused_ship_has_no_position():
    """A refused ship is left without a position"""
    for x, y in [(8, 8), (2, 2), (2, 3)]:
        ship = new_ship()
        board_with_ship().add_ship(ship, Coordinate(x, y))
        assert ship.get_position() is None


@pytest.mark.hint("Check that the cell is on the board before you mark it.")
def test_stray_shot_is_not_seen():
    """A shot off the board is not marked as seen"""
    board = Board(10)
    shoot(board, (10, 3))
    assert board.is_seen(Coordinate(10, 3)) is False
