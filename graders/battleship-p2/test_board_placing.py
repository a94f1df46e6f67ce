import pytest
from fleet import block, board_with_ship, cells, new_ship, xy
from model import Board, Coordinate

pytestmark = pytest.mark.group("board")

# Ways to be refused by the board of `board_with_ship`.
OUTSIDE = [("EAST", -2, 6), ("EAST", 7, 6), ("NORTH", 6, -2), ("NORTH", 6, 7), ("EAST", 30, 30)]
OVERLAPPING = [("WEST", 2, 2), ("NORTH", 2, 2), ("EAST", 4, 2)]
TOUCHING = [("EAST", 2, 3), ("EAST", 2, 1), ("EAST", 5, 2), ("NORTH", 0, 2)]


def test_size():
    """A board may have any size from 5 to 20"""
    for size in (5, 6, 19, 20):
        assert Board(size).get_size() == size


@pytest.mark.hint("A size that is too large also becomes 5, not 20.")
def test_size_out_of_range():
    """Any other size becomes 5"""
    for size in (4, 21, 0, -7):
        assert Board(size).get_size() == 5


@pytest.mark.hint("Both components run from 0 to size - 1.")
def test_limits():
    """A board knows which cells are on it"""
    board = Board(7)
    for x, y in [(0, 0), (6, 0), (0, 6), (6, 6)]:
        assert board.check_coordinate(Coordinate(x, y)) is True
    for x, y in [(-1, 3), (3, -1), (7, 3), (3, 7)]:
        assert board.check_coordinate(Coordinate(x, y)) is False


@pytest.mark.hint("One cell of water between two ships is enough.")
def test_add():
    """Ships with water between them are accepted"""
    board = Board(10)
    for facing, x, y in [("EAST", 2, 2), ("WEST", 2, 4), ("NORTH", 5, 2), ("WEST", 2, 0)]:
        assert board.add_ship(new_ship(facing), Coordinate(x, y)) is True


@pytest.mark.hint("Only the cells that the ship covers must be on the board. Its position need not be.")
def test_add_at_the_edges():
    """A ship may lie along any edge, with its box partly off the board"""
    board = Board(10)
    for facing, x, y in [("NORTH", -2, -1), ("EAST", 6, -2), ("SOUTH", 7, 6), ("WEST", -1, 7)]:
        assert board.add_ship(new_ship(facing), Coordinate(x, y)) is True


def test_add_sets_the_position():
    """An accepted ship gets its position"""
    ship = new_ship()
    Board(10).add_ship(ship, Coordinate(3, 1))
    assert xy(ship.get_position()) == (3, 1)


def test_refuses_outside():
    """A ship that would leave the board is refused"""
    for facing, x, y in OUTSIDE:
        assert Board(10).add_ship(new_ship(facing), Coordinate(x, y)) is False


def test_refuses_overlapping():
    """A ship that would overlap another is refused"""
    for facing, x, y in OVERLAPPING:
        assert board_with_ship().add_ship(new_ship(facing), Coordinate(x, y)) is False


def test_refuses_touching():
    """A ship that would touch another is refused"""
    for facing, x, y in TOUCHING:
        assert board_with_ship().add_ship(new_ship(facing), Coordinate(x, y)) is False


@pytest.mark.hint("Finish all three checks before you put any cell in the map.")
def test_refusal_changes_nothing():
    """A refused ship leaves nothing on the board"""
    board = board_with_ship()
    first = board.get_ship(Coordinate(4, 4))
    for facing, x, y in [("EAST", 7, 6), ("NORTH", 2, 2), ("EAST", 5, 2)]:
        board.add_ship(new_ship(facing), Coordinate(x, y))
    for x, y in [(8, 8), (9, 8), (4, 3), (4, 5), (6, 4), (7, 4), (8, 4)]:
        assert board.get_ship(Coordinate(x, y)) is None
    assert board.get_ship(Coordinate(4, 4)) is first


@pytest.mark.group("messages")
@pytest.mark.hint("Write the message, in any words, to System.err (Java) or sys.stderr (Python).")
def test_refusals_are_reported(capsys):
    """Each kind of refusal is reported on standard error"""
    for facing, x, y in [OUTSIDE[0], OVERLAPPING[0], TOUCHING[0]]:
        board, ship, position = board_with_ship(), new_ship(facing), Coordinate(x, y)
        capsys.readouterr()
        board.add_ship(ship, position)
        if not capsys.readouterr().err:
            pytest.fail("The last ship that was added must be refused, with a message on standard error.")


@pytest.mark.hint("Return the ship that was added, not a copy of it.")
def test_get_ship():
    """Each cell of a ship leads to that very ship"""
    board, level, upright = Board(10), new_ship("EAST"), new_ship("NORTH")
    board.add_ship(level, Coordinate(2, 2))
    board.add_ship(upright, Coordinate(6, 5))
    for step in range(3):
        assert board.get_ship(Coordinate(3 + step, 4)) is level
        assert board.get_ship(Coordinate(8, 6 + step)) is upright


def test_get_ship_on_water():
    """There is no ship on water, or off the board"""
    board = board_with_ship()
    for x, y in [(2, 2), (4, 3), (6, 4), (-1, 4), (4, 10)]:
        assert board.get_ship(Coordinate(x, y)) is None


@pytest.mark.hint("Take the cells adjacent to any cell of the ship, then remove the ship's own.")
def test_neighborhood():
    """The neighbourhood is the ring of cells around a ship"""
    ring = Board(10).get_neighborhood(new_ship("NORTH"), Coordinate(3, 1))
    assert cells(ring) == block([4, 5, 6], range(1, 6), without=[(5, 2), (5, 3), (5, 4)])


def test_neighborhood_at_an_edge():
    """The neighbourhood stops at the edges of the board"""
    board = Board(10)
    top_left = board.get_neighborhood(new_ship("EAST"), Coordinate(-1, -2))
    assert cells(top_left) == [(0, 1), (1, 1), (2, 1), (3, 0), (3, 1)]
    bottom_right = board.get_neighborhood(new_ship("SOUTH"), Coordinate(7, 6))
    assert cells(bottom_right) == [(8, 6), (8, 7), (8, 8), (8, 9), (9, 6)]


def test_neighborhood_of_an_added_ship():
    """Without a position, the neighbourhood is that of the place where the ship lies"""
    board, ship = Board(10), new_ship("EAST")
    board.add_ship(ship, Coordinate(2, 2))
    expected = block(range(2, 7), [3, 4, 5], without=[(3, 4), (4, 4), (5, 4)])
    assert cells(board.get_neighborhood(ship)) == expected


@pytest.mark.hint("Return an empty set: neither null nor an exception.")
def test_neighborhood_without_position():
    """A ship with no position has an empty neighbourhood"""
    assert cells(Board(10).get_neighborhood(new_ship())) == []
