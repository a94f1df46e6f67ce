"""Tests such as a student should write: between them, they catch every fault in faults.toml."""

import pytest
from model import Orientation
from model.aircraft import Board3D, Coordinate3D, Fighter
from model.exceptions import CoordinateAlreadyHitException, OccupiedCoordinateException


@pytest.fixture
def board():
    board = Board3D(5)
    board.add_craft(Fighter(Orientation.EAST), Coordinate3D(0, 0, 1))
    return board


@pytest.mark.parametrize("size", [4, 21])
def test_size_limits(size):
    with pytest.raises(ValueError):
        Board3D(size)


@pytest.mark.parametrize("cell", [(5, 0, 0), (0, 5, 0), (0, 0, 5)])
def test_every_axis_ends(board, cell):
    assert not board.check_coordinate(Coordinate3D(*cell))


def test_overlap(board):
    with pytest.raises(OccupiedCoordinateException):
        board.add_craft(Fighter(Orientation.NORTH), Coordinate3D(0, 0, 1))


def test_second_shot(board):
    board.hit(Coordinate3D(0, 2, 1))
    with pytest.raises(CoordinateAlreadyHitException):
        board.hit(Coordinate3D(0, 2, 1))


def test_neighbours():
    assert len(Coordinate3D(1, 1, 1).adjacent_coordinates()) == 26
