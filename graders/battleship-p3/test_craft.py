"""What all crafts inherit, seen through the cruiser."""

import pytest
from fleet import NULL_ERRORS, at, cells, craft_at, in_both, new_craft, picture, plain, shoot
from model.exceptions import CoordinateAlreadyHitException
from model.ship import Coordinate2D

pytestmark = pytest.mark.group("craft")


def test_starts_unplaced():
    """A craft starts with no position"""
    assert new_craft().get_position() is None


@in_both
def test_set_position(space):
    """A craft keeps the position that it was given last"""
    craft = craft_at(*space.cell(2, 3))
    craft.set_position(space.at(-1, 7))
    assert plain(craft.get_position(), space.dimensions) == space.cell(-1, 7)


@pytest.mark.hint("Store a copy of the coordinate: its owner may change it afterwards.")
def test_set_position_copies():
    """Changing the coordinate that placed a craft does not move the craft"""
    craft, position = new_craft(), at(2, 3)
    craft.set_position(position)
    position.set(0, 9)
    assert plain(craft.get_position()) == (2, 3)


@in_both
@pytest.mark.hint("The index is 5 * y + x, whatever z is.")
def test_shape_index(space):
    """A cell of the box has its index in reading order"""
    craft = new_craft()
    indexes = [craft.get_shape_index(space.at(x, y)) for x, y in [(0, 0), (4, 0), (0, 1), (3, 2), (4, 4)]]
    assert indexes == [0, 4, 5, 13, 24]


@pytest.mark.hint("A hit turns one 1 into -1, only in the row of the craft's own orientation.")
def test_shape_records_hits():
    """Hits are written into the shape"""
    craft = craft_at(0, 0, facing="WEST")
    expected = [list(row) for row in craft.get_shape()]
    expected[3][11] = expected[3][13] = -1
    shoot(craft, (1, 2), (3, 2))
    assert [list(row) for row in craft.get_shape()] == expected


@in_both
@pytest.mark.hint("Every cell has the dimensions of the position, and in 3D its z.")
def test_absolute_positions(space):
    """A craft knows which cells it would cover from a position, even off any board"""
    covered = new_craft("EAST").get_absolute_positions(space.at(-3, 41))
    assert cells(covered, space.dimensions) == [space.cell(x, 43) for x in (-2, -1, 0)]
    assert [isinstance(cell, Coordinate2D) for cell in covered] == [space.dimensions == 2] * 3


@in_both
def test_own_absolute_positions(space):
    """A placed craft knows which cells it covers"""
    craft = craft_at(*space.cell(4, 1), facing="NORTH")
    assert cells(craft.get_absolute_positions(), space.dimensions) == [space.cell(6, y) for y in (2, 3, 4)]


@in_both
def test_hit(space):
    """A shot at any cell of a craft is a hit"""
    assert space.shoot(craft_at(*space.cell(4, 1)), (5, 3), (7, 3), (6, 3)) == [True] * 3


@in_both
def test_miss(space):
    """A shot at an empty cell of the box is a miss, every time"""
    assert space.shoot(craft_at(*space.cell(4, 1)), (4, 1), (6, 2), (6, 2), (8, 5)) == [False] * 4


@in_both
def test_repeated_hit(space):
    """A second shot at the same cell throws CoordinateAlreadyHitException"""
    craft, target = craft_at(*space.cell(4, 1)), space.at(6, 3)
    craft.hit(target)
    with pytest.raises(CoordinateAlreadyHitException):
        craft.hit(target)


@in_both
def test_is_hit(space):
    """A craft knows which of its cells were hit"""
    craft = craft_at(*space.cell(4, 1))
    assert craft.is_hit(space.at(5, 3)) is False
    space.shoot(craft, (5, 3), (4, 1))
    assert [craft.is_hit(space.at(x, y)) for x, y in [(5, 3), (6, 3), (4, 1)]] == [True, False, False]


@in_both
@pytest.mark.hint("Look only at the row of the craft's own orientation.")
def test_is_shot_down(space):
    """A craft goes down with its last cell, and not before"""
    craft = craft_at(*space.cell(4, 1), facing="SOUTH")
    for y in (4, 2, 3):
        assert craft.is_shot_down() is False
        craft.hit(space.at(6, y))
    assert craft.is_shot_down() is True


@pytest.mark.points(0.5)
def test_unplaced_is_not_shot_down():
    """A craft with no position is not shot down"""
    assert new_craft().is_shot_down() is False


@pytest.mark.hint("Throw NullPointerException (Python: TypeError).")
class TestMissingValues:
    pytestmark = pytest.mark.points(0.5)

    def test_hit(self):
        """hit refuses a craft with no position"""
        craft, target = new_craft(), at(2, 2)
        with pytest.raises(NULL_ERRORS):
            craft.hit(target)

    def test_is_hit(self):
        """isHit refuses a craft with no position"""
        craft, target = new_craft(), at(2, 2)
        with pytest.raises(NULL_ERRORS):
            craft.is_hit(target)

    def test_absolute_positions(self):
        """getAbsolutePositions refuses a position that is null, or was never set"""
        craft = new_craft()
        with pytest.raises(NULL_ERRORS):
            craft.get_absolute_positions()
        with pytest.raises(NULL_ERRORS):
            craft.get_absolute_positions(None)

    def test_shape_index(self):
        """getShapeIndex refuses null"""
        craft = new_craft()
        with pytest.raises(NULL_ERRORS):
            craft.get_shape_index(None)


@pytest.mark.hint("Each edge is a space and five hyphens. There is no line break after the last one.")
def test_text():
    """A craft is drawn in its box, under its name and orientation"""
    assert str(new_craft("SOUTH")) == picture(
        "Cruiser (SOUTH)", ".-----", "|.....|", "|..Ø..|", "|..Ø..|", "|..Ø..|", "|.....|", ".-----"
    )


@in_both
@pytest.mark.hint("A cell that was hit is drawn as •, also after the craft has gone down.")
def test_text_with_damage(space):
    """A craft's drawing shows where it was hit"""
    craft = craft_at(*space.cell(4, 1))
    space.shoot(craft, (5, 3))
    assert "| •ØØ |" in str(craft)
    space.shoot(craft, (6, 3), (7, 3))
    assert "| ••• |" in str(craft)
