"""Rules that many otherwise correct solutions miss. Each has one light check, and no other relies on it."""

import pytest
from fleet import FACINGS, SEA, any_refusal, at, cells, craft_at, new_craft, own_cells, plain, shoot

pytestmark = pytest.mark.group("details")

# For a cruiser at (10, 10), these have no index in the shape at all.
FAR_AWAY = [(10, 15), (12, 19), (12, 0), (40, 40), (-30, -30)]
# These are beside the box, yet 5 * y + x is the index of one of its cells.
BESIDE = [(17, 11), (7, 13)]
CHECK_EACH_AXIS = pytest.mark.hint("Check that x and y are each inside the box before you compute an index.")
CRAFTS_ARE_FLAT = pytest.mark.hint("A craft is flat. The shape index ignores z, so compare z yourself.")
ASKING_IS_NOT_MOVING = pytest.mark.hint("Work from the argument, and leave the craft's own position alone.")


@pytest.mark.hint("Coordinates with different numbers of components are different.")
def test_2d_is_not_3d():
    """A 2D coordinate never equals a 3D one"""
    assert [at(3, 4) == at(3, 4, 0), at(3, 4, 0) == at(3, 4)] == [False, False]


@CHECK_EACH_AXIS
def test_hit_far_away():
    """A shot far from a craft is a miss"""
    assert shoot(craft_at(10, 10), *FAR_AWAY) == [False] * len(FAR_AWAY)


@CHECK_EACH_AXIS
def test_hit_beside_the_box():
    """A shot beside a craft's box does not wrap round into it"""
    for cell in BESIDE:
        assert craft_at(10, 10).hit(at(*cell)) is False


@CHECK_EACH_AXIS
def test_is_hit_outside_the_box():
    """A cell outside a craft's box is never damaged"""
    craft = craft_at(10, 10)
    craft.hit(at(12, 12))
    for cell in FAR_AWAY + BESIDE:
        assert craft.is_hit(at(*cell)) is False


@CRAFTS_ARE_FLAT
def test_hit_in_another_layer():
    """A shot above or below a craft is a miss"""
    for z in (2, 4):
        assert craft_at(0, 0, 3, kind="Fighter").hit(at(2, 2, z)) is False


@CRAFTS_ARE_FLAT
def test_is_hit_in_another_layer():
    """A cell above or below a craft is never damaged"""
    craft = craft_at(0, 0, 3, kind="Fighter")
    craft.hit(at(2, 2, 3))
    assert [craft.is_hit(at(2, 2, z)) for z in (2, 4)] == [False, False]


@pytest.mark.hint("A cell belongs to the craft if its value is 1 or -1.")
def test_hit_cells_are_still_covered():
    """A craft still covers the cells that were hit"""
    craft = craft_at(0, 0)
    craft.hit(at(2, 2))
    assert cells(craft.get_absolute_positions()) == [(1, 2), (2, 2), (3, 2)]


@pytest.mark.hint("Read the cells from the shape. Do not keep lists of cells for each kind of craft.")
@pytest.mark.parametrize("kind", ["Bomber", "Fighter", "Transport"])
def test_aircraft_can_be_shot_down(kind):
    """An aircraft can be shot down in every orientation"""
    for facing in FACINGS:
        craft = craft_at(0, 0, 1, facing=facing, kind=kind)
        for x, y in own_cells(craft, facing):
            assert craft.is_shot_down() is False
            craft.hit(at(x, y, 1))
        assert craft.is_shot_down() is True


@pytest.mark.hint("Return a copy of the position, not the craft's own coordinate.")
def test_get_position_copies():
    """Changing the position that a craft returns does not move the craft"""
    craft = craft_at(2, 3)
    craft.get_position().set(0, 9)
    assert plain(craft.get_position()) == (2, 3)


@ASKING_IS_NOT_MOVING
def test_absolute_positions_do_not_move_the_craft():
    """Asking which cells a craft would cover does not move it"""
    craft = craft_at(2, 3)
    craft.get_absolute_positions(at(6, 6))
    assert plain(craft.get_position()) == (2, 3)


@ASKING_IS_NOT_MOVING
def test_neighborhood_does_not_move_the_craft():
    """Asking for a neighbourhood does not move the craft"""
    board, craft = SEA.board(), new_craft()
    board.add_craft(craft, at(2, 3))
    board.get_neighborhood(craft, at(5, 5))
    assert plain(craft.get_position()) == (2, 3)


@pytest.mark.hint("Give the craft its position only after it has passed all three checks.")
def test_refused_craft_has_no_position():
    """A refused craft is left without a position"""
    for cell in [(8, 8), (2, 2), (2, 3)]:
        board, craft, position = SEA.board_with_craft(), new_craft(), at(*cell)
        with any_refusal():
            board.add_craft(craft, position)
        assert craft.get_position() is None


@pytest.mark.hint("Check that the cell is on the board before you mark it.")
def test_stray_shot_is_not_seen():
    """A shot off the board is not marked as seen"""
    board, target = SEA.board(), at(10, 3)
    with any_refusal():
        board.hit(target)
    assert board.is_seen(target) is False
