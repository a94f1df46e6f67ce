"""Tests such as a student should write: between them, they catch every fault in faults.toml."""

from model import Board, Coordinate, Orientation, Ship


def new_ship():
    return Ship(Orientation.EAST, "#", "Kontiki")


def test_subtract():
    assert Coordinate(7, 5).subtract(Coordinate(1, 3)) == Coordinate(6, 2)


def test_position_is_copied():
    ship, position = new_ship(), Coordinate(2, 3)
    ship.set_position(position)
    position.set(0, 9)
    assert ship.get_position() == Coordinate(2, 3)


def test_size_limits():
    assert [Board(size).get_size() for size in (4, 5, 20, 21)] == [5, 5, 20, 5]


def test_ships_may_not_touch():
    board = Board(10)
    assert board.add_ship(new_ship(), Coordinate(2, 2))
    assert not board.add_ship(new_ship(), Coordinate(2, 3))


def test_sinking_reveals_the_water_around():
    board = Board(10)
    board.add_ship(new_ship(), Coordinate(2, 2))
    for x in (3, 4, 5):
        board.hit(Coordinate(x, 4))
    assert board.is_seen(Coordinate(2, 3))
