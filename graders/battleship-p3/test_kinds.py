import pytest
from fleet import FACINGS, at, cells, new_craft, own_cells
from model import Orientation
from shapes import SYMBOLS, shape

pytestmark = pytest.mark.group("kinds")

each_kind = pytest.mark.parametrize("kind", list(SYMBOLS))


@each_kind
@pytest.mark.points(4)
@pytest.mark.hint("Compare all four orientations with the handout. They are not always rotations.")
def test_shape(kind):
    """A craft has its shape"""
    assert [list(row) for row in new_craft(kind=kind).get_shape()] == shape(kind)


@each_kind
@pytest.mark.points(2)
@pytest.mark.hint("Several symbols have look-alikes. The handout gives their code points.")
def test_symbol(kind):
    """A craft has its symbol"""
    assert new_craft(kind=kind).get_symbol() == SYMBOLS[kind]


@each_kind
def test_name(kind):
    """A craft is named after its class"""
    assert new_craft(kind=kind).get_name() == kind


@each_kind
def test_orientation(kind):
    """A craft keeps its orientation"""
    for facing in FACINGS:
        assert new_craft(facing, kind).get_orientation() is getattr(Orientation, facing)


@each_kind
@pytest.mark.hint("Read the cells from the shape. Do not assume a line, or a number of cells.")
def test_cells_follow_the_shape(kind):
    """A craft covers the cells of its shape, in each orientation"""
    corner = (7, -1, 2) if kind in ("Bomber", "Fighter", "Transport") else (7, -1)
    for facing in FACINGS:
        craft = new_craft(facing, kind)
        expected = [(7 + x, y - 1, *corner[2:]) for x, y in own_cells(craft, facing)]
        assert cells(craft.get_absolute_positions(at(*corner)), len(corner)) == expected


@each_kind
def test_drawing_follows_the_shape(kind):
    """A craft's drawing shows its shape, in each orientation"""
    for facing in FACINGS:
        craft = new_craft(facing, kind)
        filled, symbol = own_cells(craft, facing), craft.get_symbol()
        rows = ["".join(symbol if (x, y) in filled else " " for x in range(5)) for y in range(5)]
        expected = [f"{craft.get_name()} ({facing})", *(f"|{row}|" for row in rows)]
        # The edges of the frame have a check of their own.
        drawn = [line for line in str(craft).splitlines() if line.strip(" -")]
        assert "\n".join(drawn) == "\n".join(expected)
