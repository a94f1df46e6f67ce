"""The constructors and signatures that only the pinned rules publish."""

import practica
import pytest
from names import BOARD, PIECES

from fairmark import structure

pytestmark = pytest.mark.profile("pinned")

SQUARES = [(file, rank) for file in range(8) for rank in range(8)]
# Whether a distance in files and ranks is a move.
SHAPES = {
    "♜": lambda files, ranks: files == 0 or ranks == 0,
    "♝": lambda files, ranks: files == ranks,
    "♞": lambda files, ranks: files * ranks == 2,
    "♛": lambda files, ranks: files == 0 or ranks == 0 or files == ranks,
    "♚": lambda files, ranks: max(files, ranks) == 1,
}


def student_class(names):
    return getattr(practica, structure.find(*names).name)


def at_stage(stage: str) -> list:
    return [pytest.mark.stage(stage), pytest.mark.group(stage)]


@pytest.mark.stage("piece")
@pytest.mark.group("piece")
def test_piece_text():
    """Each piece gives its bare symbol, and prints in its side's colour"""
    for glyph, names in PIECES.items():
        white, black = (student_class(names)(is_white) for is_white in (True, False))
        assert white.get_piece_string() == glyph
        assert str(white) == f"\x1b[33m{glyph}\x1b[0m"
        assert str(black) == f"\x1b[34m{glyph}\x1b[0m"


@pytest.mark.stage("rook")
@pytest.mark.group("rook")
def test_move_says_whether_it_moved():
    """move returns true for a move that it makes, and false for one that it refuses"""
    board, position = student_class(BOARD)(), practica.Position
    assert board.move(position(0, 1), position(0, 2)) is True
    assert board.move(position(7, 7), position(6, 5)) is False


@pytest.mark.parametrize(
    "glyph",
    [
        pytest.param("♜", marks=at_stage("rook"), id="rook"),
        pytest.param("♝", marks=at_stage("bishop"), id="bishop"),
        pytest.param("♞", marks=at_stage("others"), id="knight"),
        pytest.param("♛", marks=at_stage("others"), id="queen"),
        pytest.param("♚", marks=at_stage("others"), id="king"),
    ],
)
@pytest.mark.points(5)
def test_geometry(glyph):
    """isMovePossible knows the shape of the move"""
    piece = student_class(PIECES[glyph])(True)
    positions = {square: practica.Position(*square) for square in SQUARES}
    for origin in ((0, 0), (4, 3), (7, 6)):
        for target in SQUARES:
            if target != origin:
                allowed = SHAPES[glyph](abs(target[0] - origin[0]), abs(target[1] - origin[1]))
                assert piece.is_move_possible(positions[origin], positions[target]) is allowed
