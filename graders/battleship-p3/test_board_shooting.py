import pytest
from fleet import SEA, SKY, any_refusal, at, block, in_both, new_craft, picture, shoot, view
from model import CellStatus
from model.exceptions import CoordinateAlreadyHitException, InvalidCoordinateException

pytestmark = pytest.mark.group("board")


def seen_among(board, candidates):
    return [cell for cell in candidates if board.is_seen(at(*cell))]


def two_cruisers(space):
    """One covers (0, 0) to (2, 0), and the other (4, 2) to (4, 4)."""
    board = space.board(5)
    board.add_craft(new_craft("EAST"), space.at(-1, -2))
    board.add_craft(new_craft("NORTH"), space.at(2, 1))
    return board


def sky_after_shots():
    """The cruiser in layer 0 is down, the one in layer 3 is damaged, and one shot has missed."""
    board = SKY.board(5)
    board.add_craft(new_craft("EAST"), at(-1, -2, 0))
    board.add_craft(new_craft("NORTH"), at(2, 1, 3))
    shoot(board, (0, 0, 0), (1, 0, 0), (2, 0, 0), (4, 2, 3), (1, 4, 2))
    return board


@in_both
def test_water(space):
    """A shot at water answers WATER, every time"""
    board = space.board_with_craft()
    for x, y in [(0, 9), (4, 3), (4, 3)]:
        assert board.hit(space.at(x, y)) is CellStatus.WATER


@in_both
def test_off_the_board(space):
    """A shot off the board causes InvalidCoordinateException"""
    board = space.board()
    for cell in [space.cell(-1, 4), space.cell(4, 10), (4, 4, 10) if space is SKY else (10, 4)]:
        target = at(*cell)
        with pytest.raises(InvalidCoordinateException):
            board.hit(target)


@in_both
@pytest.mark.points(2)
def test_hit_and_destroyed(space):
    """A shot at a craft answers HIT, and DESTROYED for its last cell"""
    board = space.board_with_craft()
    assert board.hit(space.at(5, 4)) is CellStatus.HIT
    assert board.hit(space.at(3, 4)) is CellStatus.HIT
    assert board.hit(space.at(4, 4)) is CellStatus.DESTROYED


@in_both
@pytest.mark.hint("The craft throws it, even when it is down. The board must not catch it.")
def test_repeated_shot(space):
    """A second shot at a cell of a craft causes CoordinateAlreadyHitException"""
    board, target = space.board_with_craft(), space.at(3, 4)
    for shots in [[(3, 4)], [(4, 4), (5, 4)]]:
        space.shoot(board, *shots)
        with pytest.raises(CoordinateAlreadyHitException):
            board.hit(target)


@in_both
@pytest.mark.hint("Mark the cell whether it holds water or a craft. Its neighbours stay unseen.")
def test_seen(space):
    """A shot reveals its cell, and no other"""
    board, layers = space.board_with_craft(), [(3, 4)] if space is SKY else []
    space.shoot(board, (2, 3), (4, 4))
    assert seen_among(board, block((2, 3, 4), (3, 4), *layers)) == [space.cell(2, 3), space.cell(4, 4)]


@in_both
def test_seen_after_sinking(space):
    """Destroying a craft reveals its whole neighbourhood"""
    board = space.board_with_craft()
    space.sink(board)
    asked, revealed = ([range(2, 6)], [range(2, 5)]) if space is SKY else ([], [])
    expected = block(range(2, 7), (3, 4, 5), *revealed)
    assert seen_among(board, block(range(2, 8), range(2, 6), *asked)) == expected


@in_both
@pytest.mark.hint("Compare the crafts destroyed with the crafts added. On an empty board they are equal.")
def test_all_destroyed(space):
    """A board knows when no craft is left"""
    assert space.board().are_all_crafts_destroyed() is True
    board = two_cruisers(space)
    for cell in [(0, 0), (1, 0), (2, 0), (4, 2), (4, 3), (4, 4)]:
        assert board.are_all_crafts_destroyed() is False
        space.shoot(board, cell)
    assert board.are_all_crafts_destroyed() is True


@in_both
@pytest.mark.hint("Count crafts, not cells or shots. Refused crafts and repeated shots do not count.")
def test_summary(space):
    """A board's text gives its size, and the crafts added and destroyed"""
    assert str(space.board(12)) == "Board 12; crafts: 0; destroyed: 0"
    board, extra = two_cruisers(space), new_craft()
    space.shoot(board, (0, 0), (1, 0), (2, 0), (4, 2))
    with any_refusal():
        board.add_craft(extra, space.at(9, 9))
    with any_refusal():
        space.shoot(board, (2, 0))
    assert str(board) == "Board 5; crafts: 2; destroyed: 1"


@in_both
@pytest.mark.hint("Keep trailing spaces. No line starts or ends with |, and the last has no line break.")
def test_show_empty(space):
    """An empty board is all water to its owner, and all unknown to the opponent"""
    board, panels = space.board(6), 6 if space is SKY else 1
    assert board.show(True) == picture(*["|".join(["......"] * panels)] * 6)
    assert board.show(False) == picture(*["|".join(["??????"] * panels)] * 6)


@pytest.mark.hint("The owner sees • on every cell that was hit, whether or not its craft is down.")
class TestOwnersView:
    def test_2d(self):
        """The owner of a 2D board sees the ships and their damage"""
        board = two_cruisers(SEA)
        assert view(board, True) == picture("ØØØ..", ".....", "....Ø", "....Ø", "....Ø")
        shoot(board, (0, 0), (1, 0), (2, 0), (4, 2), (1, 4))
        assert view(board, True) == picture("•••..", ".....", "....•", "....Ø", "....Ø")

    def test_3d(self):
        """The owner of a 3D board sees one line for each y, with one panel for each z"""
        assert view(sky_after_shots(), True) == picture(
            "•••..|.....|.....|.....|.....",
            ".....|.....|.....|.....|.....",
            ".....|.....|.....|....•|.....",
            ".....|.....|.....|....Ø|.....",
            ".....|.....|.....|....Ø|.....",
        )


@pytest.mark.hint("The opponent sees • on a damaged craft, and the craft's symbol once it is down.")
class TestOpponentsView:
    def test_2d(self):
        """The opponent sees the misses, hits and sunk ships of a 2D board"""
        board = two_cruisers(SEA)
        shoot(board, (0, 0), (1, 0), (2, 0), (4, 2), (1, 4))
        assert view(board, False) == picture("ØØØ.?", "....?", "????•", "?????", "?.???")

    def test_3d(self):
        """The opponent sees the misses, hits and destroyed crafts of a 3D board"""
        assert view(sky_after_shots(), False) == picture(
            "ØØØ.?|....?|?????|?????|?????",
            "....?|....?|?????|?????|?????",
            "?????|?????|?????|????•|?????",
            "?????|?????|?????|?????|?????",
            "?????|?????|?.???|?????|?????",
        )
