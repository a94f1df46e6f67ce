import pytest
from fleet import block, cells, xy
from model import Coordinate, Orientation

import fairmark

pytestmark = pytest.mark.group("coordinate")


@pytest.mark.hint("Component 0 is x and component 1 is y. Negative values are allowed.")
def test_components():
    """A coordinate keeps its x and y"""
    assert xy(Coordinate(7, 5)) == (7, 5)
    assert xy(Coordinate(0, -70)) == (0, -70)


def test_set():
    """set changes one component in place"""
    coordinate = Coordinate(1, 2)
    coordinate.set(0, -8)
    assert xy(coordinate) == (-8, 2)
    coordinate.set(1, 30)
    assert xy(coordinate) == (-8, 30)


@pytest.mark.hint("Copy the components themselves: two coordinates must not share one array or list.")
def test_copy_constructor():
    """The copy constructor makes an independent coordinate"""
    original = Coordinate(3, -4)
    duplicate = Coordinate(original)
    original.set(0, 99)
    assert xy(duplicate) == (3, -4)


def test_copy():
    """copy returns a new coordinate with the same components"""
    original = Coordinate(-2, 6)
    duplicate = original.copy()
    assert duplicate is not original
    assert xy(duplicate) == (-2, 6)


@pytest.mark.hint("Build a new coordinate for the result, and leave both operands as they were.")
def test_add():
    """add returns the sum as a new coordinate"""
    first, second = Coordinate(7, 5), Coordinate(-6, 3)
    assert xy(first.add(second)) == (1, 8)
    assert (xy(first), xy(second)) == ((7, 5), (-6, 3))


@pytest.mark.hint("The result is this coordinate minus the argument, and neither of them changes.")
def test_subtract():
    """subtract returns the difference as a new coordinate"""
    first, second = Coordinate(7, 5), Coordinate(-6, 3)
    assert xy(first.subtract(second)) == (13, 2)
    assert (xy(first), xy(second)) == ((7, 5), (-6, 3))


@pytest.mark.hint("Include the diagonals and negative cells. Leave out the coordinate itself.")
def test_adjacent():
    """A coordinate has eight adjacent cells"""
    around = Coordinate(0, -3).adjacent_coordinates()
    assert cells(around) == block([-1, 0, 1], [-4, -3, -2], without=[(0, -3)])


def test_equality():
    """Coordinates are equal when both components are"""
    assert (Coordinate(3, 4) == Coordinate(3, 4)) is True
    for x, y in [(3, 5), (2, 4), (4, 3)]:
        assert (Coordinate(3, 4) == Coordinate(x, y)) is False


@pytest.mark.hint("Look at the argument's type before you read its components.")
def test_equality_with_other_things():
    """A coordinate is not equal to null, or to an object of another type"""
    assert (Coordinate(0, 0) == Orientation.NORTH) is False
    # The grader answers `== None` itself, so only Java's method can be asked this.
    if fairmark.language() == "java":
        assert Coordinate(0, 0).equals(None) is False


@pytest.mark.hint("Compute the hash from the components. Sets and maps of coordinates depend on it.")
def test_hash():
    """Equal coordinates have equal hashes"""
    first, second = Coordinate(3, -4), Coordinate(3, -4)
    assert hash(first) == hash(second)


def test_text():
    """A coordinate is written as (x, y)"""
    assert str(Coordinate(0, -70)) == "(0, -70)"
