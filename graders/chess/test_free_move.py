"""Stage 4: moving, before there are rules."""

import pytest
from game import Game

pytestmark = [pytest.mark.stage("free-move"), pytest.mark.group("free-move")]


@pytest.mark.points(4)
def test_move():
    """A piece leaves its square and appears on the one that was typed"""
    Game().accepts("b2b3 g7g6").assert_labels_fit()


@pytest.mark.points(2)
def test_capture():
    """A piece replaces the enemy that it lands on"""
    Game().accepts("e2e3 a7a6 f1a6")


@pytest.mark.points(2)
def test_quit():
    """-1 ends the program, which plays on until then"""
    game = Game().accepts("e2e3 e7e6")
    game.dialogue.send("-1")
    assert game.dialogue.ended, "The program still waits for input after -1."


@pytest.mark.stage("free-move", until="rook", replaced_by="test_shapes.py::test_rook")
@pytest.mark.points(2)
def test_rook_goes_anywhere():
    """Until it has a rule, a rook goes anywhere"""
    Game().accepts("a1c3 h8e4")


@pytest.mark.stage("free-move", until="bishop", replaced_by="test_shapes.py::test_bishop")
def test_bishop_goes_anywhere():
    """Until it has a rule, a bishop goes anywhere"""
    Game().accepts("c1c5 f8g4")


@pytest.mark.stage("free-move", until="others")
def test_others_go_anywhere():
    """Until they have rules, knights, queens, kings and pawns go anywhere"""
    Game().accepts("b1b6 d8e4 e1h5 g7a3")
