import pytest
from fleet import FACINGS, cells, new_ship, picture, ship_at, shoot, xy
from model import Coordinate, Orientation

pytestmark = pytest.mark.group("ship")


def shape_row(*occupied):
    return [1 if index in occupied else 0 for index in range(25)]


def shape_of(ship):
    return [list(row) for row in ship.get_shape()]


UPRIGHT, LEVEL = shape_row(7, 12, 17), shape_row(11, 12, 13)


@pytest.mark.points(0.5)
def test_name():
    """A ship keeps its name"""
    assert new_ship(name="Calypso").get_name() == "Calypso"


@pytest.mark.points(0.5)
def test_symbol():
    """A ship keeps its symbol"""
    assert new_ship(symbol="Ø").get_symbol() == "Ø"


@pytest.mark.points(0.5)
def test_orientation():
    """A ship keeps its orientation"""
    for facing in FACINGS:
        assert new_ship(facing).get_orientation() is getattr(Orientation, facing)


def test_no_position_at_first():
    """A new ship has no position"""
    assert new_ship().get_position() is None


def test_set_position():
    """A ship keeps the position that it was given last"""
    ship = ship_at(2, 3)
    assert xy(ship.get_position()) == (2, 3)
    ship.set_position(Coordinate(-1, 7))
    assert xy(ship.get_position()) == (-1, 7)


@pytest.mark.hint("Store a copy of the coordinate: its owner may change it afterwards.")
def test_set_position_copies():
    """Changing the coordinate that placed a ship does not move the ship"""
    ship, position = new_ship(), Coordinate(2, 3)
    ship.set_position(position)
    position.set(0, 9)
    assert xy(ship.get_position()) == (2, 3)


@pytest.mark.hint("There are four rows of 25 values, in the order NORTH, EAST, SOUTH, WEST.")
def test_shape():
    """The shape has one row for each orientation"""
    assert shape_of(new_ship()) == [UPRIGHT, LEVEL, UPRIGHT, LEVEL]


@pytest.mark.hint("A hit turns one 1 into -1, only in the row of the ship's own orientation.")
def test_shape_records_a_hit():
    """A hit is written into the shape"""
    ship = ship_at(0, 0, "WEST")
    shoot(ship, (3, 2))
    assert shape_of(ship) == [UPRIGHT, LEVEL, UPRIGHT, [*LEVEL[:13], -1, *LEVEL[14:]]]


@pytest.mark.hint("The index of (x, y) is 5 * y + x.")
def test_shape_index():
    """A cell of the box has its index in reading order"""
    ship = new_ship()
    for x, y, index in [(0, 0, 0), (4, 0, 4), (0, 1, 5), (3, 2, 13), (4, 4, 24)]:
        assert ship.get_shape_index(Coordinate(x, y)) == index


@pytest.mark.points(2)
@pytest.mark.hint("The position is the top-left corner of the 5x5 box, not a cell of the ship.")
@pytest.mark.parametrize("facing", FACINGS)
def test_absolute_positions(facing):
    """A ship knows which cells it would cover from a position"""
    upright = facing in ("NORTH", "SOUTH")
    expected = [(9, 4), (9, 5), (9, 6)] if upright else [(8, 5), (9, 5), (10, 5)]
    assert cells(new_ship(facing).get_absolute_positions(Coordinate(7, 3))) == expected


def test_own_absolute_positions():
    """A placed ship knows which cells it covers"""
    assert cells(ship_at(4, 1, "NORTH").get_absolute_positions()) == [(6, 2), (6, 3), (6, 4)]


def test_hit():
    """A shot at any cell of a ship is a hit"""
    assert shoot(ship_at(4, 1, "EAST"), (5, 3), (6, 3), (7, 3)) == [True, True, True]
    assert shoot(ship_at(4, 1, "SOUTH"), (6, 4), (6, 2), (6, 3)) == [True, True, True]


def test_miss():
    """A shot at an empty cell of the box is a miss"""
    assert shoot(ship_at(4, 1, "EAST"), (4, 1), (4, 3), (6, 2), (8, 5)) == [False] * 4


def test_repeated_hit():
    """A second shot at the same cell of a ship is a miss"""
    assert shoot(ship_at(4, 1), (6, 3), (6, 3)) == [True, False]


def test_is_hit():
    """A ship knows which of its cells were hit"""
    ship = ship_at(4, 1)
    assert ship.is_hit(Coordinate(5, 3)) is False
    shoot(ship, (5, 3), (4, 1))
    assert ship.is_hit(Coordinate(5, 3)) is True
    assert ship.is_hit(Coordinate(6, 3)) is False
    assert ship.is_hit(Coordinate(4, 1)) is False


@pytest.mark.hint("Look only at the row of the ship's own orientation.")
def test_is_shot_down():
    """A ship sinks with its last cell, and not before"""
    ship = ship_at(4, 1, "SOUTH")
    for cell in [(6, 4), (6, 2), (6, 3)]:
        assert ship.is_shot_down() is False
        shoot(ship, cell)
    assert ship.is_shot_down() is True


@pytest.mark.hint("Before a ship has a position, all three answers are false, and nothing is raised.")
class TestWithoutPosition:
    pytestmark = pytest.mark.points(0.5)

    def test_hit(self):
        """A ship with no position cannot be hit"""
        assert new_ship().hit(Coordinate(2, 2)) is False

    def test_is_hit(self):
        """A ship with no position has no damaged cell"""
        assert new_ship().is_hit(Coordinate(2, 2)) is False

    def test_is_shot_down(self):
        """A ship with no position is not sunk"""
        assert new_ship().is_shot_down() is False


@pytest.mark.hint("Each edge is a space and five hyphens. There is no line break after the last one.")
def test_text():
    """A ship is drawn in its box, under its name and orientation"""
    assert str(new_ship("NORTH", "@", "Argo")) == picture(
        "Argo (NORTH)", ".-----", "|.....|", "|..@..|", "|..@..|", "|..@..|", "|.....|", ".-----"
    )
    assert str(new_ship("WEST", "w", "Beagle")) == picture(
        "Beagle (WEST)", ".-----", "|.....|", "|.....|", "|.www.|", "|.....|", "|.....|", ".-----"
    )


@pytest.mark.hint("A cell that was hit is drawn as •, also after the ship has sunk.")
def test_text_with_damage():
    """A ship's drawing shows where it was hit"""
    ship = ship_at(4, 1)
    shoot(ship, (5, 3))
    assert "| •## |" in str(ship)
    shoot(ship, (6, 3), (7, 3))
    assert "| ••• |" in str(ship)
