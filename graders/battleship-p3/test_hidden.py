import re

import pytest
from fleet import SEA, SKY, at, block, cells, craft_at, in_both, new_craft, shoot
from model import CellStatus
from model.exceptions import NextToAnotherCraftException, OccupiedCoordinateException

pytestmark = [pytest.mark.hidden, pytest.mark.group("board")]


@pytest.mark.group("craft")
@pytest.mark.hint("Each craft needs its own shape: one that is static, or a class attribute, is shared.")
def test_crafts_do_not_share_damage():
    """Hitting one craft does not damage another of its kind"""
    for kind in ("Cruiser", "Fighter"):
        first, second = craft_at(1, 1, kind=kind), craft_at(1, 1, kind=kind)
        assert shoot(first, (3, 3)) + shoot(second, (3, 3)) == [True, True]


@in_both
@pytest.mark.hint("Crafts that meet only at a corner are touching too, also between layers.")
def test_refuses_touching_at_a_corner(space):
    """A craft that would touch another diagonally is refused"""
    for cell in [(5, 3), (-1, 1)] if space is SEA else [(5, 3, 3), (5, 3, 4), (-1, 1, 2)]:
        board, craft, position = space.board_with_craft(), new_craft(), at(*cell)
        with pytest.raises(NextToAnotherCraftException):
            board.add_craft(craft, position)


@in_both
@pytest.mark.hint("Do not take a craft off the board when it is destroyed.")
def test_destroyed_craft_stays(space):
    """A destroyed craft stays on the board"""
    board, craft, newcomer = space.board(), new_craft(), new_craft()
    board.add_craft(craft, space.at(2, 2))
    space.sink(board)
    assert board.get_craft(space.at(4, 4)) is craft
    with pytest.raises(OccupiedCoordinateException):
        board.add_craft(newcomer, space.at(2, 2))


@in_both
@pytest.mark.hint("Being seen is not the same as being hit. Only a cell of a craft can be hit twice.")
def test_revealed_water(space):
    """A shot at water that a destroyed craft revealed answers WATER"""
    board = space.board_with_craft()
    space.sink(board)
    assert board.hit(at(4, 4, 2) if space is SKY else at(4, 5)) is CellStatus.WATER


@pytest.mark.hint("Every accepted placement adds one to the number of crafts.")
def test_craft_added_again_is_counted():
    """A destroyed craft that is added again at a free place is counted again"""
    board, craft = SEA.board(13), new_craft()
    board.add_craft(craft, at(2, 2))
    SEA.sink(board)
    board.add_craft(craft, at(7, 8))
    assert re.findall(r"\d+", str(board))[1:2] == ["2"]


@pytest.mark.hint("Keep a copy of the coordinate: whoever fired the shot may change theirs afterwards.")
def test_seen_holds_copies():
    """Changing the coordinate of a shot does not change what was seen"""
    board = SEA.board_with_craft()
    for cell in [(7, 1), (3, 4)]:
        shot = at(*cell)
        board.hit(shot)
        shot.set(1, 8)
        assert board.is_seen(at(*cell)) is True


@in_both
@pytest.mark.hint("A cell of the craft that is off the board may still have neighbours that are on it.")
def test_neighborhood_off_the_board(space):
    """A craft that is partly or wholly off the board has the right neighbourhood"""
    board, craft = space.board(8), new_craft("EAST")
    if space is SEA:
        assert cells(board.get_neighborhood(craft, at(-3, 1))) == block((0, 1), (2, 3, 4), without=[(0, 3)])
        assert cells(board.get_neighborhood(craft, at(1, 6))) == block(range(1, 6), [7])
    else:
        assert cells(board.get_neighborhood(craft, at(1, 1, 8)), 3) == block(range(1, 6), (2, 3, 4), [7])
    assert cells(board.get_neighborhood(craft, space.at(17, -9))) == []


@pytest.mark.hint("A neighbourhood depends on the craft, the position and the board's size alone.")
def test_neighborhood_ignores_other_crafts():
    """Cells that hold other crafts are part of a neighbourhood"""
    ring = SEA.board_with_craft().get_neighborhood(new_craft("WEST"), at(2, 3))
    assert cells(ring) == block(range(2, 7), (4, 5, 6), without=[(3, 5), (4, 5), (5, 5)])


@in_both
@pytest.mark.hint("Drawing a board only reads it: it must not fire at crafts or mark cells as seen.")
def test_show_changes_nothing(space):
    """Showing a board leaves it as it was"""
    board = space.board_with_craft(7)
    space.shoot(board, (3, 4), (1, 1))
    views = [board.show(unveil) for unveil in (False, True, False, True)]
    assert "?" in views[0]
    assert views[2:] == views[:2]
