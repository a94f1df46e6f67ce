"""What a game cannot do without. These ask as little as they can, so that no small slip costs the group."""

import pytest
from fleet import any_refusal, in_both, new_craft
from model import CellStatus

pytestmark = pytest.mark.group("core")


def is_placed(board, craft, position):
    with any_refusal():
        return board.add_craft(craft, position) is not False
    return False


@in_both
def test_placing(space):
    """A craft is placed only on the board, and clear of the others"""
    assert is_placed(space.board_with_craft(), new_craft("NORTH"), space.at(6, 5))
    # Off the board, on the first craft, across it, and alongside it.
    for facing, x, y in [("EAST", 7, -2), ("NORTH", -2, -2), ("EAST", 2, 2), ("NORTH", 2, 2), ("EAST", 2, 3)]:
        placed = is_placed(space.board_with_craft(), new_craft(facing), space.at(x, y))
        assert not placed, "The last craft that was added must be refused."


@in_both
def test_shooting(space):
    """Shots miss, hit and destroy a craft"""
    board = space.board_with_craft()
    answers = space.shoot(board, (4, 3)) + space.sink(board)
    assert answers == [CellStatus.WATER, CellStatus.HIT, CellStatus.HIT, CellStatus.DESTROYED]


@in_both
def test_hiding(space):
    """The owner sees the crafts, and the opponent only what was shot at"""
    board, empty = space.board_with_craft(6), space.board(6)
    assert board.show(True) != empty.show(True)
    assert board.show(False) == empty.show(False)
    space.shoot(board, (4, 4))
    assert board.show(False) != empty.show(False)


@in_both
def test_winning(space):
    """The game is won when the last craft goes down, and not before"""
    board = space.board_with_craft()
    board.add_craft(new_craft("NORTH"), space.at(6, 5))
    space.sink(board)
    space.shoot(board, (8, 6), (8, 7))
    assert not board.are_all_crafts_destroyed()
    space.shoot(board, (8, 8))
    assert board.are_all_crafts_destroyed()
