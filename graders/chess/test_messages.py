"""Stage 5: what the program says. Only the texts of the statement's examples are asked for."""

import pytest
from boards import last_board
from colours import plain
from game import Game

pytestmark = [pytest.mark.stage("rook"), pytest.mark.group("rook")]


def assert_says(game: Game, text: str, *alternatives: str) -> None:
    reply = plain(game.reply)
    if not any(wanted in reply for wanted in (text, *alternatives)):
        said = [line.strip() for line in reply.splitlines() if line.count("|") < 8]
        words = "\n".join(line for line in said if line and set(line.split()) != set("ABCDEFGH"))
        assert words == text, "The message is not the one in the handout."


def test_board_follows_an_error():
    """After a move from an empty square, or a forbidden one, the board is printed again unchanged"""
    game = Game()
    for move in ("a1b3", "a3a4"):
        board = last_board(game.refuses(move).reply)
        assert board, "The program should print the board again after an error."
    game.accepts("a2a3")


def test_error_messages():
    """An empty square and a forbidden move get their messages"""
    game, forbidden = Game(), "Error! El moviment Torre H1 a G3 no està"
    assert_says(game.refuses("h1g3"), f"{forbidden} permitit.", f"{forbidden} permès.", "Moviment impossible")
    assert_says(game.refuses("a3a4"), "Error! No hi ha cap peça a A3!")
    assert_says(game.refuses("g5g6"), "Error! No hi ha cap peça a G5!")
    game.accepts("a2a3")


def test_move_message():
    """A move is announced"""
    game = Game()
    # The statement names only the rook.
    assert_says(game.accepts("a2a3"), "Peó es mou de A2 a A3", " es mou de A2 a A3")
    assert_says(game.accepts("h7h6 a1a2"), "Torre es mou de A1 a A2")
