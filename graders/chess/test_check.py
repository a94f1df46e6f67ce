"""Stage 10: check and mate.

The lines hold whether or not pieces jump. Fool's mate does not: a rook that jumps can answer it.
"""

import pytest
from game import Game

pytestmark = [pytest.mark.stage("check"), pytest.mark.group("check")]

OPEN_GAME = "e2e3 e7e6 e3e4 e6e5"
BISHOP_CHECKS = f"{OPEN_GAME} f1c4 a7a6 c4f7"


def test_king_avoids_attacked_squares():
    """A king does not step to an attacked square"""
    Game().accepts("e2e3 d7d6 e3e4 d6d5 e1e2 d5d4").refuses("e2e3").accepts("e2f3")


def test_king_does_not_take_a_defended_piece():
    """A king does not capture a piece that is defended"""
    Game().accepts(f"{OPEN_GAME} f1c4 a7a6 d1f3 a6a5 c4f7").refuses("e8f7").accepts("e8e7")


def test_check_must_be_answered():
    """A player in check may only make a move that ends the check"""
    Game().accepts(BISHOP_CHECKS).refuses("a6a5").accepts("e8f7")


def test_pinned_piece_stays():
    """A piece does not move if that would expose its king"""
    Game().accepts(f"{OPEN_GAME} d1h5").refuses("f7f6")
    Game().accepts(f"{OPEN_GAME} d1g4").accepts("f7f6")


@pytest.mark.points(5)
def test_mate_ends_the_program():
    """Checkmate by either side ends the program, and a mere check does not"""
    Game().accepts(BISHOP_CHECKS).accepts("e8f7")
    Game().accepts("e2e3 f7f6 f1d3 h7h6").ends_with("d3g6")
    Game().accepts("f2f3 e7e6 h2h3 f8d6 a2a3").ends_with("d6g3")
