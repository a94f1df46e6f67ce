"""What a game cannot do without. These ask as little as they can, so that no small slip costs the group."""

import pytest
from fleet import FACINGS, board_with_ship, new_ship, shoot, sink
from model import Board, CellStatus, Coordinate

pytestmark = pytest.mark.group("core")


def test_placing():
    """A ship is placed only on the board, and clear of the others"""
    board = board_with_ship()
    assert board.add_ship(new_ship("NORTH"), Coordinate(6, 5))
    # Off the board, on the first ship, across it, and alongside it.
    for facing, x, y in [("EAST", 7, -2), ("NORTH", -2, -2), ("EAST", 2, 2), ("NORTH", 2, 2), ("EAST", 2, 3)]:
        assert not board_with_ship().add_ship(new_ship(facing), Coordinate(x, y))


def test_shooting():
    """Shots miss, hit and sink a ship, whichever way it points"""
    for facing in FACINGS:
        board = Board(10)
        board.add_ship(new_ship(facing), Coordinate(3, 1))
        cells = [(5, 2), (5, 3), (5, 4)] if facing in ("NORTH", "SOUTH") else [(4, 3), (5, 3), (6, 3)]
        answers = shoot(board, (4, 2), *cells)
        assert answers == [CellStatus.WATER, CellStatus.HIT, CellStatus.HIT, CellStatus.DESTROYED]


def test_hiding():
    """The owner sees the ships, and the opponent only what was shot at"""
    board = board_with_ship()
    assert board.show(True).count("#") == 3
    untouched = board.show(False)
    assert "#" not in untouched
    shoot(board, (4, 4))
    assert board.show(False) != untouched


def test_winning():
    """The game is won when the last ship sinks, and not before"""
    board = board_with_ship()
    board.add_ship(new_ship("NORTH"), Coordinate(6, 5))
    sink(board)
    shoot(board, (8, 6), (8, 7))
    assert not board.are_all_crafts_destroyed()
    shoot(board, (8, 8))
    assert board.are_all_crafts_destroyed()
