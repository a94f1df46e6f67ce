import re

import pytest
from fleet import block, board_with_ship, cells, new_ship, ship_at, shoot, sink
from model import Board, Coordinate

pytestmark = [pytest.mark.hidden, pytest.mark.group("board")]


@pytest.mark.group("ship")
@pytest.mark.hint("Each ship needs its own shape: one that is static, or a class attribute, is shared.")
def test_ships_do_not_share_damage():
    """Hitting one ship does not damage another"""
    first, second = ship_at(1, 1), ship_at(1, 1)
    shoot(first, (3, 3))
    assert shoot(second, (3, 3)) == [True]


@pytest.mark.group("ship")
@pytest.mark.hint("A ship knows nothing of boards, so its cells may be negative or very large.")
def test_absolute_positions_have_no_limits():
    """A ship can cover cells that no board has"""
    assert cells(new_ship("WEST").get_absolute_positions(Coordinate(-3, 41))) == [(-2, 43), (-1, 43), (0, 43)]


@pytest.mark.hint("Ships that meet only at a corner are touching too.")
def test_refuses_touching_at_a_corner():
    """A ship that would touch another diagonally is refused"""
    for facing, x, y in [("EAST", 5, 3), ("EAST", -1, 1), ("NORTH", 4, 0), ("NORTH", 0, 4)]:
        assert board_with_ship().add_ship(new_ship(facing), Coordinate(x, y)) is False


@pytest.mark.hint("Do not take a ship off the board when it sinks.")
def test_sunk_ship_still_blocks():
    """A sunk ship still keeps other ships away"""
    board = board_with_ship()
    sink(board)
    assert board.add_ship(new_ship("EAST"), Coordinate(2, 2)) is False
    assert board.add_ship(new_ship("EAST"), Coordinate(2, 3)) is False


@pytest.mark.hint("Every accepted placement adds one to the number of ships.")
def test_ship_added_again_is_counted():
    """A sunk ship that is added again at a free place is counted again"""
    board, ship = Board(13), new_ship()
    board.add_ship(ship, Coordinate(2, 2))
    sink(board)
    board.add_ship(ship, Coordinate(7, 8))
    assert re.findall(r"\d+", str(board))[1:2] == ["2"]


@pytest.mark.hint("Keep a copy of the coordinate: whoever fired the shot may change theirs afterwards.")
def test_seen_holds_copies():
    """Changing the coordinate of a shot does not change what was seen"""
    board = board_with_ship()
    for x, y in [(7, 1), (3, 4)]:
        shot = Coordinate(x, y)
        board.hit(shot)
        shot.set(1, 8)
        assert board.is_seen(Coordinate(x, y)) is True


@pytest.mark.hint("A cell of the ship that is off the board may still have neighbours that are on it.")
def test_neighborhood_off_the_board():
    """A ship that is partly or wholly off the board has the right neighbourhood"""
    board, ship = Board(8), new_ship("EAST")
    assert cells(board.get_neighborhood(ship, Coordinate(-3, 1))) == [(0, 2), (0, 4), (1, 2), (1, 3), (1, 4)]
    assert cells(board.get_neighborhood(ship, Coordinate(1, 6))) == block(range(1, 6), [7])
    assert cells(board.get_neighborhood(ship, Coordinate(17, -9))) == []


@pytest.mark.hint("A neighbourhood depends on the ship, the position and the board's size, and nothing else.")
def test_neighborhood_ignores_other_ships():
    """Cells that hold other ships are part of a neighbourhood"""
    ring = board_with_ship().get_neighborhood(new_ship("WEST"), Coordinate(2, 3))
    assert cells(ring) == block(range(2, 7), [4, 5, 6], without=[(3, 5), (4, 5), (5, 5)])


@pytest.mark.hint("Drawing a board only reads it: it must not fire at ships or mark cells as seen.")
def test_show_changes_nothing():
    """Showing a board leaves it as it was"""
    board = board_with_ship(7)
    shoot(board, (3, 4), (1, 1))
    before = board.show(False), board.show(True)
    assert "?" in before[0]
    assert (board.show(False), board.show(True)) == before
