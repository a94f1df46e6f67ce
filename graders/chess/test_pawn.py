"""Stage 9: the pawn's full rules. No pawn reaches the last rank, so promotion is the student's choice."""

import pytest
from game import Game

pytestmark = [pytest.mark.stage("pawn"), pytest.mark.group("pawn")]

# 1. e4 e5 in single steps: a faulty double step must not cost these checks too.
HEAD_TO_HEAD = "e2e3 e7e6 e3e4 e6e5"
PASSED_BY_BLACK = "e2e4 a7a6 e4e5 d7d5"


@pytest.mark.points(2)
def test_forward_only():
    """A pawn never goes back or sideways, and does not capture straight ahead"""
    game = Game().accepts(HEAD_TO_HEAD).refuses("e4e5 e4e3 e4f4 e4e6 e4d3")
    game.accepts("a2a3").refuses("e5e4 e5e6 e5d5 e5f6").accepts("a7a6")


def test_double_step():
    """A pawn may advance two squares only if it has not moved"""
    game = Game().accepts("e2e3 a7a6").refuses("e3e5").accepts("h2h4").refuses("a6a4")
    game.accepts("d7d5").refuses("h4h6").accepts("h4h5")


@pytest.mark.points(2)
def test_diagonal_only_to_capture():
    """A pawn steps diagonally only to capture"""
    game = Game().accepts(HEAD_TO_HEAD).refuses("e4d5 e4f5").accepts("a2a3").refuses("e5d4 e5f4")
    game.accepts("d7d6 d2d3 d6d5 d3d4 e5d4 e4d5")


def test_en_passant():
    """A pawn takes one that has just passed it, which leaves the board"""
    Game().accepts(PASSED_BY_BLACK).accepts("e5d6", emptying="d5")
    Game().accepts("a2a3 d7d5 a3a4 d5d4 e2e4").accepts("d4e3", emptying="e4")


def test_limits_of_en_passant():
    """En passant is only a pawn's answer to a double step, on that file and on the very next move"""
    # Without this, a program that has no en passant at all would pass.
    allowed = Game().accepts(PASSED_BY_BLACK).allows("e5d6")
    assert allowed, "e5 d6 takes en passant, so it should be allowed."
    Game().accepts(PASSED_BY_BLACK).refuses("e5f6").accepts("h2h3 h7h6").refuses("e5d6").accepts("h3h4")
    Game().accepts("e2e4 d7d6 e4e5 a7a6 h2h3 d6d5").refuses("e5d6").accepts("h3h4")
    # A bishop on the skipped square takes nothing, and a rook that passes a pawn is safe from it.
    Game().accepts("e2e3 a7a5 f1a6 h7h6 g2g4 h6h5 g4g5 c7c6 g5g6 h8h6").refuses("g6h7").accepts("a2a3")
