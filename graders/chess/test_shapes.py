"""Stages 5 to 7: the shape of each piece's move."""

from collections.abc import Callable

import pytest
from boards import SQUARES
from game import Game

# Black's moves while a white piece is on show. They stay out of its way.
WAITING_MOVES = ("h7h6", "a7a6", "g7g6", "b7b6", "h6h5", "a6a5", "c7c6", "f7f6", "c6c5", "b6b5", "a5a4")


def assert_shape(allowed: Callable[[int, int], bool], *, way_out: str, tour: str) -> None:
    """Bring a piece into the open, try each square whose distance is not allowed, then make its tour."""
    replies = iter(WAITING_MOVES)
    after, then = (" ".join(f"{move} {next(replies)}" for move in moves.split()) for moves in (way_out, tour))
    origin = way_out[-2:]
    forbidden = [
        origin + target
        for target in SQUARES
        if target != origin and not allowed(*(abs(ord(origin[axis]) - ord(target[axis])) for axis in (0, 1)))
    ]
    Game().accepts(after).refuses(" ".join(forbidden)).accepts(then)


def in_line(files: int, ranks: int) -> bool:
    return files == 0 or ranks == 0


def diagonal(files: int, ranks: int) -> bool:
    return files == ranks


@pytest.mark.group("rook")
@pytest.mark.stage("rook")
@pytest.mark.points(5)
def test_rook():
    """A rook moves along its rank or its file, and nowhere else"""
    assert_shape(in_line, way_out="a2a3 a3a4 a1a3 a3d3", tour="d3d5 d5d4 d4b4")


@pytest.mark.group("rook")
@pytest.mark.stage("rook", until="turns", replaced_by="test_turns.py::test_sides_alternate")
def test_rook_jumps():
    """Until the game has turns, pieces in a rook's way do not matter"""
    Game().refuses("a1c3").accepts("a1a5")


@pytest.mark.group("bishop")
@pytest.mark.stage("bishop")
@pytest.mark.points(3)
def test_bishop():
    """A bishop moves along its diagonals, and nowhere else"""
    assert_shape(diagonal, way_out="e2e3 f1c4", tour="c4d5 d5f3 f3e2")


@pytest.mark.group("others")
@pytest.mark.stage("others")
@pytest.mark.points(4)
def test_knight():
    """A knight makes its eight leaps, and no other move"""
    assert_shape(
        lambda files, ranks: files * ranks == 2, way_out="b1c3 c3e4", tour="e4g3 g3f5 f5d4 d4b5 b5a3 a3b1"
    )


@pytest.mark.group("others")
@pytest.mark.stage("others")
@pytest.mark.points(4)
def test_queen():
    """A queen moves along ranks, files and diagonals, and nowhere else"""
    assert_shape(
        lambda files, ranks: in_line(files, ranks) or diagonal(files, ranks),
        way_out="d2d3 d3d4 d1d3",
        tour="d3f5 f5f3 f3d5 d5f3 f3b3 b3c4 c4b3 b3c3",
    )


@pytest.mark.group("others")
@pytest.mark.stage("others")
@pytest.mark.points(4)
def test_king():
    """A king steps to any neighbouring square, and no further"""
    assert_shape(
        lambda files, ranks: max(files, ranks) == 1,
        way_out="e2e3 e3e4 e1e2 e2f3",
        tour="f3g3 g3f4 f4g3 g3f3 f3f4 f4e3 e3e2",
    )


@pytest.mark.group("others")
@pytest.mark.stage("others")
@pytest.mark.points(3)
def test_pawn():
    """A pawn steps forward, but not sideways or far"""
    game = Game().accepts("e2e3 e7e6").refuses("e3d3 e3f3 e3g5 e3f5 e3c4 a2a5")
    game.accepts("e3e4").refuses("e6d6 e6f6 e6c4 e6d4 e6g5 h7h4").accepts("e6e5")


@pytest.mark.group("others")
@pytest.mark.stage("others", until="pawn", replaced_by="test_pawn.py::test_diagonal_only_to_capture")
def test_pawn_diagonal():
    """Until it has its full rules, a pawn steps diagonally forward even to an empty square"""
    Game().refuses("e2g4").accepts("e2d3 e7f6 g2h3 b7a6")


@pytest.mark.group("core")
@pytest.mark.stage("others")
@pytest.mark.limits(seconds=20)
def test_game_can_be_played():
    """All six pieces keep to their rules, and a capture works"""
    for keeps_to_its_rule in (test_pawn, test_rook, test_bishop, test_knight, test_queen, test_king):
        keeps_to_its_rule()
    Game().accepts("e2e3 a7a6 f1a6")
