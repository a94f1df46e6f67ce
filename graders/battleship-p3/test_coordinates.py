import pytest
from fleet import NULL_ERRORS, at, block, cells, plain
from model import CoordinateFactory, Orientation
from model.aircraft import Coordinate3D
from model.ship import Coordinate2D

import fairmark

pytestmark = pytest.mark.group("coordinates")

in_both = pytest.mark.parametrize("cell", [(7, -5), (0, 15, -70)], ids=["2D", "3D"])


@in_both
def test_components(cell):
    """A coordinate keeps its components"""
    assert plain(at(*cell), len(cell)) == cell


@in_both
def test_set(cell):
    """set changes one component in place"""
    coordinate, expected = at(*cell), list(cell)
    for axis in range(len(cell)):
        coordinate.set(axis, 30 + axis)
        expected[axis] = 30 + axis
        assert list(plain(coordinate, len(cell))) == expected


@in_both
@pytest.mark.hint("Throw IllegalArgumentException (Python: ValueError), also for a negative component.")
def test_bad_component(cell):
    """get and set refuse a component that does not exist"""
    coordinate = at(*cell)
    for component in (-1, len(cell)):
        with pytest.raises(ValueError):
            coordinate.get(component)
        with pytest.raises(ValueError):
            coordinate.set(component, 9)


@in_both
@pytest.mark.hint("Copy the components themselves: two coordinates must not share one array or list.")
def test_copy_constructor(cell):
    """The copy constructor makes an independent coordinate"""
    original = at(*cell)
    duplicate = Coordinate2D(original) if len(cell) == 2 else Coordinate3D(original)
    original.set(0, 99)
    assert plain(duplicate, len(cell)) == cell


@in_both
def test_copy(cell):
    """copy returns a new coordinate with the same components"""
    original = at(*cell)
    duplicate = original.copy()
    assert duplicate is not original
    assert plain(duplicate, len(cell)) == cell


@in_both
@pytest.mark.hint("Build a new coordinate for the result, and leave both operands as they were.")
def test_add(cell):
    """add returns the sum as a new coordinate"""
    size, step = len(cell), (-6, 3, 2)[: len(cell)]
    first, second = at(*cell), at(*step)
    assert plain(first.add(second), size) == tuple(a + b for a, b in zip(cell, step, strict=True))
    assert (plain(first, size), plain(second, size)) == (cell, step)


@in_both
@pytest.mark.hint("The result is this coordinate minus the argument, and neither of them changes.")
def test_subtract(cell):
    """subtract returns the difference as a new coordinate"""
    size, step = len(cell), (-6, 3, 2)[: len(cell)]
    first, second = at(*cell), at(*step)
    assert plain(first.subtract(second), size) == tuple(a - b for a, b in zip(cell, step, strict=True))
    assert (plain(first, size), plain(second, size)) == (cell, step)


@pytest.mark.hint("Work on x and y only. The result has the type, and the z, of the coordinate on the left.")
class TestMixedDimensions:
    def test_3d_with_2d(self):
        """A 3D coordinate plus or minus a 2D one keeps its z"""
        assert plain(at(9, 4, -2).add(at(-3, 1)), 3) == (6, 5, -2)
        assert plain(at(9, 4, -2).subtract(at(-3, 1)), 3) == (12, 3, -2)

    def test_2d_with_3d(self):
        """A 2D coordinate plus or minus a 3D one is 2D"""
        total, difference = at(-3, 1).add(at(9, 4, -2)), at(-3, 1).subtract(at(9, 4, -2))
        assert (plain(total), plain(difference)) == ((6, 5), (-12, -3))
        assert isinstance(total, Coordinate2D)
        assert isinstance(difference, Coordinate2D)


@in_both
@pytest.mark.hint("Throw NullPointerException (Python: TypeError).")
def test_null_operand(cell):
    """add and subtract refuse null"""
    coordinate = at(*cell)
    with pytest.raises(NULL_ERRORS):
        coordinate.add(None)
    with pytest.raises(NULL_ERRORS):
        coordinate.subtract(None)


@in_both
@pytest.mark.hint("There are 8 in a square and 26 in a cube. Leave out the coordinate itself.")
def test_adjacent(cell):
    """A coordinate knows the cells around it"""
    expected = block(*(range(value - 1, value + 2) for value in cell), without=[cell])
    assert cells(at(*cell).adjacent_coordinates(), len(cell)) == expected


@in_both
def test_equality(cell):
    """Coordinates are equal when all their components are"""
    assert (at(*cell) == at(*cell)) is True
    for axis in range(len(cell)):
        assert (at(*cell) == at(*cell[:axis], 1, *cell[axis + 1 :])) is False


@in_both
@pytest.mark.hint("Look at the argument's type before you read its components.")
def test_equality_with_other_things(cell):
    """A coordinate is not equal to null, or to an object of another type"""
    assert (at(*cell) == Orientation.NORTH) is False
    # The grader answers `== None` itself, so only Java's method can be asked this.
    if fairmark.language() == "java":
        assert at(*cell).equals(None) is False


@in_both
@pytest.mark.hint("Compute the hash from the components. Sets and maps of coordinates depend on it.")
def test_hash(cell):
    """Equal coordinates have equal hashes"""
    first, second = at(*cell), at(*cell)
    assert hash(first) == hash(second)


@in_both
def test_text(cell):
    """A coordinate is written as (x, y) or (x, y, z)"""
    assert str(at(*cell)) == str(cell)


@in_both
def test_factory(cell):
    """The factory makes a 2D coordinate from two numbers, and a 3D one from three"""
    made = CoordinateFactory.create_coordinate(*cell)
    assert isinstance(made, Coordinate2D if len(cell) == 2 else Coordinate3D)
    assert plain(made, len(cell)) == cell


@pytest.mark.hint("Throw IllegalArgumentException (Python: ValueError).")
def test_factory_refuses():
    """The factory refuses fewer than two numbers, or more than three"""
    for count in (0, 1, 4, 5):
        with pytest.raises(ValueError):
            CoordinateFactory.create_coordinate(*range(count))
