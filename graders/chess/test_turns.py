"""Stage 8: two players."""

import pytest
from boards import RANKS, drawn
from game import Game

pytestmark = [pytest.mark.stage("turns"), pytest.mark.group("turns")]


def test_white_starts():
    """White moves first"""
    Game().refuses("e7e6").accepts("e2e3")


@pytest.mark.points(3)
def test_sides_alternate():
    """The sides take turns, each with its own pieces"""
    Game().accepts("e2e3").refuses("d2d3").accepts("e7e6").refuses("d7d6").accepts("d2d3")


def test_no_capturing_own_pieces():
    """A player captures only the other side's pieces"""
    game = Game().accepts("e2e3 a7a6").refuses("a1a2 b1d2 c1b2 d1c1 e1f2 d2e3")
    game.accepts("f1a6").refuses("h8h7 b8d7 c8b7 d8c8 e8f7").accepts("b7a6")


def test_view_follows_the_player():
    """The board is shown from the side of the player to move"""
    game = Game()
    colours = game.board.colours()
    for move, ranks in [("b2b3", RANKS[::-1]), ("g7g6", RANKS), ("a2a3", RANKS[::-1])]:
        game.accepts(move)
        printed = drawn(game.board.pieces(), game.board.ranks, game.board.files)
        expected = drawn(game.pieces, ranks, game.board.files)
        assert printed == expected, f"Rank {ranks[0]} should be on top, and the labels should fit the pieces."
        colours[move[2:]] = colours.pop(move[:2])
        assert game.board.colours() == colours, "The pieces should keep their colours when the board turns."


def test_refusal_keeps_the_turn():
    """After a refused move it is still the same player's turn"""
    game = Game(forgiving=False)
    game.refuses("d4d5").accepts("e2e3")  # An empty square.
    game.refuses("a8b6").accepts("e7e6")  # A forbidden move.
    game.refuses("d7d6").accepts("d2d3")  # The opponent's piece.
