"""The three ways for the game to end."""

import pytest
from match import Match, Turn
from players import STARVING, daredevil, eater, play

import fairmark


def nothing_was_left(match: Match, turn: Turn) -> bool:
    """The last board may be left out, and with it the step onto the last dot."""
    return match.dots.left <= turn.expected


def assert_rightful_end(match: Match, turn: Turn) -> None:
    if not (turn.threatened or nothing_was_left(match, turn)):
        require_true_dots(match)
        pytest.fail(f"The game ended with {len(match.dots.left)} dots left and no enemy near the hero.")
    assert turn.announcements, "The game ended without a message."


def require_true_dots(match: Match) -> None:
    """A fault in the dots has cost its own item, and may be all that is wrong here."""
    if any(turn.dot_faults for turn in match.turns):
        fairmark.pending("The boards show the dots wrongly, so they cannot tell when the game is won.")


@pytest.mark.hint("Q must end the program at once, whenever it is pressed.")
def test_quitting() -> None:
    """Q ends the game, and other keys do not"""
    match = Match()
    for key in "DXAS":
        assert not match.press(key).ended, f"The key {key} ended the game."
    match.dialogue.send("Q")
    assert match.ended, "The game went on after Q."


@pytest.mark.hint("When the last life is lost, print a message and end the program.")
def test_losing() -> None:
    """Losing the last life ends the game with a message"""
    for match, turn in play(daredevil, 500):
        if turn.ended:
            assert_rightful_end(match, turn)
            if turn.threatened:
                return
    lost = sum(turn.is_capture for turn in match.turns)
    fairmark.pending(f"The automatic player could not lose: the game went on after {lost} captures.")


@pytest.mark.hint("Count the dots that are really there, those under the figures included.")
@pytest.mark.limits(seconds=20, output_kb=16384)
def test_winning() -> None:
    """Eating the last dot ends the game with a message"""
    hopeless_games = 0
    for match, turn in play(eater, 6000):
        if turn.ended:
            assert_rightful_end(match, turn)
            # With an enemy near, this may as well be the last life as the last dot.
            if nothing_was_left(match, turn) and not turn.threatened:
                return
        elif not (match.dots.left or match.dots.unsure):
            require_true_dots(match)
            pytest.fail("No dots are left, and the game goes on.")
        hopeless_games += match.hungry_turns == STARVING
        if hopeless_games == 3:
            break
    fairmark.pending("The automatic player could not eat all the dots.")
