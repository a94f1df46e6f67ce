import pytest
from fleet import NULL_ERRORS, SEA, SKY, any_refusal, at, block, cells, in_both, new_craft, plain
from model.exceptions import (
    InvalidCoordinateException,
    NextToAnotherCraftException,
    OccupiedCoordinateException,
)

pytestmark = pytest.mark.group("board")


def require_refusal(exception, board, position, facing, kind="Cruiser"):
    craft = new_craft(facing, kind)
    with pytest.raises(exception):
        board.add_craft(craft, position)


@in_both
def test_size(space):
    """A board may have any size from 5 to 20"""
    assert [space.board(size).get_size() for size in (5, 6, 19, 20)] == [5, 6, 19, 20]


@in_both
@pytest.mark.hint("Throw IllegalArgumentException (Python: ValueError).")
def test_size_out_of_range(space):
    """Any other size is refused"""
    for size in (4, 21, -7):
        with pytest.raises(ValueError):
            space.board(size)


@in_both
@pytest.mark.hint("Every component runs from 0 to size - 1.")
def test_limits(space):
    """A board knows which cells are on it"""
    board = space.board(7)
    for axis in range(space.dimensions):
        for value, inside in [(-1, False), (0, True), (6, True), (7, False)]:
            cell = [value if other == axis else 3 for other in range(space.dimensions)]
            assert board.check_coordinate(at(*cell)) is inside


@in_both
@pytest.mark.hint("checkCoordinate throws IllegalArgumentException (Python: ValueError). Do not catch it.")
def test_wrong_dimension(space):
    """A board refuses a coordinate of the other dimension"""
    board, craft, foreign = space.board(), new_craft(), (SKY if space is SEA else SEA).at(2, 2)
    with pytest.raises(ValueError):
        board.check_coordinate(foreign)
    with pytest.raises(ValueError):
        board.hit(foreign)
    with pytest.raises(ValueError):
        board.add_craft(craft, foreign)


@in_both
@pytest.mark.hint("One empty cell between two crafts is enough. Return true.")
def test_add(space):
    """Crafts with a gap between them are accepted"""
    board = space.board()
    for facing, x, y in [("EAST", 2, 2), ("WEST", 2, 4), ("NORTH", 5, 2), ("WEST", 2, 0)]:
        assert board.add_craft(new_craft(facing), space.at(x, y)) is True


@in_both
@pytest.mark.hint("Only the cells that the craft covers must be on the board. Its position need not be.")
def test_add_at_the_edges(space):
    """A craft may lie along any edge, with its box partly off the board"""
    board = space.board()
    for facing, x, y in [("NORTH", -2, -1), ("EAST", 6, -2), ("SOUTH", 7, 6), ("WEST", -1, 7)]:
        craft = new_craft(facing)
        board.add_craft(craft, space.at(x, y))
        assert plain(craft.get_position(), space.dimensions) == space.cell(x, y)


@pytest.mark.hint("One empty layer between two aircraft is enough.")
def test_add_in_layers():
    """Aircraft may be stacked with a layer between them, from the first layer to the last"""
    board = SKY.board(5)
    for kind, facing, z in [("Bomber", "WEST", 0), ("Transport", "NORTH", 4), ("Fighter", "EAST", 2)]:
        craft = new_craft(facing, kind)
        board.add_craft(craft, at(0, 0, z))
        assert plain(craft.get_position(), 3) == (0, 0, z)


@in_both
def test_refuses_outside(space):
    """A craft that would leave the board causes InvalidCoordinateException"""
    board = space.board()
    for facing, x, y in [("EAST", -2, 6), ("EAST", 7, 6), ("NORTH", 6, -2), ("NORTH", 6, 7)]:
        require_refusal(InvalidCoordinateException, board, space.at(x, y), facing)
    for cell in [(2, 2, -1), (2, 2, 10)] if space is SKY else [(30, 30)]:
        require_refusal(InvalidCoordinateException, board, at(*cell), "EAST")


@in_both
def test_refuses_overlapping(space):
    """A craft on top of another causes OccupiedCoordinateException"""
    require_refusal(OccupiedCoordinateException, space.board_with_craft(), space.at(2, 2), "WEST")


@in_both
def test_refuses_touching(space):
    """A craft next to another causes NextToAnotherCraftException"""
    for facing, x, y in [("EAST", 2, 3), ("EAST", 2, 1), ("EAST", 5, 2), ("NORTH", 0, 2)]:
        require_refusal(NextToAnotherCraftException, space.board_with_craft(), space.at(x, y), facing)


def test_refuses_touching_between_layers():
    """A craft right above or below another causes NextToAnotherCraftException"""
    for z in (2, 4):
        require_refusal(NextToAnotherCraftException, SKY.board_with_craft(), at(2, 2, z), "EAST")


@pytest.mark.hint("Make three complete passes: first for the limits, then overlaps, then neighbours.")
class TestWhichExceptionWins:
    # Each comes from several sides, so that no order of visiting the cells is right by luck.

    @in_both
    def test_outside_before_the_rest(self, space):
        """Leaving the board counts before overlapping or touching"""
        board = space.board(7)
        for facing, x, y in [("EAST", 1, -2), ("EAST", 1, 4), ("NORTH", -2, 1), ("NORTH", 4, 1)]:
            board.add_craft(new_craft(facing), space.at(x, y))
        overlapping = [("NORTH", 1, -2), ("NORTH", 1, 4), ("EAST", -2, 1), ("EAST", 4, 1)]
        touching = [("NORTH", -1, -2), ("EAST", 4, 3)]
        for facing, x, y in overlapping + touching:
            require_refusal(InvalidCoordinateException, board, space.at(x, y), facing)

    @in_both
    def test_overlapping_before_touching(self, space):
        """Overlapping counts before touching"""
        board = space.board_with_craft()
        for facing, x, y in [
            ("EAST", 4, 2),
            ("EAST", 0, 2),
            ("NORTH", 2, 1),
            ("NORTH", 2, 3),
            ("SOUTH", 1, 2),
        ]:
            require_refusal(OccupiedCoordinateException, board, space.at(x, y), facing)


@in_both
@pytest.mark.hint("Finish all three passes before you put any cell in the map.")
def test_refusal_changes_nothing(space):
    """A refused craft leaves nothing on the board"""
    board = space.board_with_craft()
    first = board.get_craft(space.at(4, 4))
    for facing, x, y in [("EAST", 7, 6), ("NORTH", 2, 2), ("EAST", 5, 2)]:
        craft, position = new_craft(facing), space.at(x, y)
        with any_refusal():
            board.add_craft(craft, position)
    for x, y in [(8, 8), (9, 8), (4, 3), (4, 5), (6, 4), (7, 4), (8, 4)]:
        assert board.get_craft(space.at(x, y)) is None
    assert board.get_craft(space.at(4, 4)) is first


@in_both
@pytest.mark.hint("Return the craft that was added, not a copy, and null where there is none.")
def test_get_craft(space):
    """Each cell of a craft leads to that very craft, and no other cell does"""
    board, craft = space.board_with_craft(), new_craft("NORTH")
    board.add_craft(craft, space.at(6, 5))
    for y in (6, 7, 8):
        assert board.get_craft(space.at(8, y)) is craft
    for cell in [
        space.cell(6, 5),
        space.cell(8, 9),
        space.cell(-1, 4),
        *([(8, 7, 4)] if space is SKY else []),
    ]:
        assert board.get_craft(at(*cell)) is None


@in_both
@pytest.mark.hint("In 3D it also takes in the layers above and below.")
def test_neighborhood(space):
    """The neighbourhood is every cell around a craft"""
    ring = space.board().get_neighborhood(new_craft("NORTH"), space.at(3, 1))
    layers = [(2, 3, 4)] if space is SKY else []
    expected = block((4, 5, 6), range(1, 6), *layers, without=[space.cell(5, y) for y in (2, 3, 4)])
    assert cells(ring, space.dimensions) == expected


@pytest.mark.parametrize(("kind", "count"), [("Bomber", 92), ("Fighter", 66), ("Transport", 96)])
def test_neighborhood_of_an_aircraft(kind, count):
    """Away from the edges, an aircraft has a known number of neighbours"""
    assert len(SKY.board().get_neighborhood(new_craft("EAST", kind), at(2, 2, 5))) == count


@in_both
def test_neighborhood_in_a_corner(space):
    """The neighbourhood stops at the edges of the board"""
    layer, layers = ((0,), [(0, 1)]) if space is SKY else ((), [])
    ring = space.board().get_neighborhood(new_craft("EAST"), at(-1, -2, *layer))
    expected = block(range(4), (0, 1), *layers, without=[(x, 0, *layer) for x in range(3)])
    assert cells(ring, space.dimensions) == expected


@in_both
def test_neighborhood_of_an_added_craft(space):
    """Without a position, the neighbourhood is that of the place where the craft lies"""
    board, craft = space.board(), new_craft("EAST")
    board.add_craft(craft, space.at(2, 2))
    layers = [(2, 3, 4)] if space is SKY else []
    expected = block(range(2, 7), (3, 4, 5), *layers, without=[space.cell(x, 4) for x in (3, 4, 5)])
    assert cells(board.get_neighborhood(craft), space.dimensions) == expected


@pytest.mark.hint("Throw NullPointerException (Python: TypeError).")
def test_neighborhood_of_nothing():
    """A neighbourhood needs a craft and a position"""
    board, unplaced, position = SEA.board(), new_craft(), at(2, 2)
    for arguments in [(None, position), (None,), (unplaced, None), (unplaced,)]:
        with pytest.raises(NULL_ERRORS):
            board.get_neighborhood(*arguments)
