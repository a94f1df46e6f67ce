import pytest
from fleet import block, board_with_ship, new_ship, picture, shoot, sink, view
from model import Board, CellStatus, Coordinate

pytestmark = pytest.mark.group("board")


def seen_among(board, candidates):
    return [(x, y) for x, y in candidates if board.is_seen(Coordinate(x, y))]


def two_ships():
    """Ship a covers (0, 0) to (2, 0), and ship b covers (4, 2) to (4, 4)."""
    board = Board(6)
    board.add_ship(new_ship("EAST", "a"), Coordinate(-1, -2))
    board.add_ship(new_ship("NORTH", "b"), Coordinate(2, 1))
    return board


def test_water():
    """A shot at water answers WATER, every time"""
    board = board_with_ship()
    for x, y in [(0, 9), (4, 3), (4, 3)]:
        assert board.hit(Coordinate(x, y)) is CellStatus.WATER


def test_off_the_board():
    """A shot off the board answers WATER"""
    board = board_with_ship()
    for x, y in [(-1, 4), (10, 4), (4, 10)]:
        assert board.hit(Coordinate(x, y)) is CellStatus.WATER


@pytest.mark.points(2)
def test_hit_and_destroyed():
    """A shot at a ship answers HIT, and DESTROYED for its last cell"""
    board = board_with_ship()
    assert board.hit(Coordinate(5, 4)) is CellStatus.HIT
    assert board.hit(Coordinate(3, 4)) is CellStatus.HIT
    assert board.hit(Coordinate(4, 4)) is CellStatus.DESTROYED


@pytest.mark.hint("Mark the cell whether it holds water or a ship. Its neighbours stay unseen.")
def test_seen():
    """A shot reveals its cell, and no other"""
    board, nearby = board_with_ship(), block([2, 3, 4], [3, 4])
    assert board.is_seen(Coordinate(2, 3)) is False
    shoot(board, (2, 3), (4, 4))
    assert seen_among(board, nearby) == [(2, 3), (4, 4)]


def test_seen_after_sinking():
    """Sinking a ship reveals its neighbourhood"""
    board = board_with_ship()
    sink(board)
    assert seen_among(board, block(range(1, 8), range(2, 7))) == block(range(2, 7), [3, 4, 5])


@pytest.mark.hint("Compare the ships sunk with the ships added. On an empty board they are equal.")
def test_all_destroyed():
    """A board knows when no ship is afloat"""
    assert Board(6).are_all_crafts_destroyed() is True
    board = two_ships()
    for cell in [(0, 0), (1, 0), (2, 0), (4, 2), (4, 3), (4, 4)]:
        assert board.are_all_crafts_destroyed() is False
        shoot(board, cell)
    assert board.are_all_crafts_destroyed() is True


@pytest.mark.hint("Join the rows with line breaks, keep trailing spaces, and end with no line break.")
def test_show_empty():
    """An empty board is all water to its owner, and all unknown to the opponent"""
    board = Board(5)
    assert board.show(True) == picture(*["....."] * 5)
    assert board.show(False) == picture(*["?????"] * 5)


@pytest.mark.hint("Each line is one y, and x runs along it.")
def test_show_ships():
    """The owner sees the ships, and the opponent does not"""
    board = two_ships()
    assert view(board, True) == picture("aaa...", "......", "....b.", "....b.", "....b.", "......")
    assert view(board, False) == picture(*["??????"] * 6)


@pytest.mark.hint("The owner sees • on every cell that was hit, whether or not its ship has sunk.")
def test_show_shots_to_the_owner():
    """The owner sees the damage"""
    board = two_ships()
    shoot(board, (0, 0), (1, 0), (2, 0), (4, 2), (1, 4))
    assert view(board, True) == picture("•••...", "......", "....•.", "....b.", "....b.", "......")


@pytest.mark.hint("The opponent sees • on a ship that is afloat, and the ship's symbol once it has sunk.")
def test_show_shots_to_the_opponent():
    """The opponent sees misses, hits and sunk ships"""
    board = two_ships()
    shoot(board, (0, 0), (1, 0), (2, 0), (4, 2), (1, 4))
    assert view(board, False) == picture("aaa.??", "....??", "????•?", "??????", "?.????", "??????")


@pytest.mark.hint("Count ships, not cells or shots. A refused ship does not count.")
def test_summary():
    """A board's text gives its size, and the ships added and sunk"""
    assert str(Board(12)) == "Board 12; crafts: 0; destroyed: 0"
    board = two_ships()
    board.add_ship(new_ship(), Coordinate(9, 9))
    shoot(board, (0, 0), (1, 0), (2, 0), (4, 2))
    assert str(board) == "Board 6; crafts: 2; destroyed: 1"
