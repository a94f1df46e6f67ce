"""The board: its walls, its dots, and what a capture does."""

import random

import pytest
from match import FIRST_DANGEROUS_STEP, Match, Turn
from maze import STATEMENT, cells_with, corrected, drawn, place
from players import daredevil, eater, fumbler, play

import fairmark

ENOUGH_DOTS = 25
ENOUGH_CAPTURES = 3


def glutton(match: Match, dice: random.Random) -> str | None:
    """Eats for a while, then gets caught, to see what a lost life does to the dots."""
    return (eater if len(match.dots.seen_to_vanish) < ENOUGH_DOTS else daredevil)(match, dice)


def in_the_statements_terms(match: Match) -> str:
    """The first board, with what the statement leaves open made to look as it does there."""
    shown = ["." if glyph in match.legend.specials else glyph for glyph in match.first_board]
    if match.opened_late and len(match.scene.enemies) == len(match.lairs):
        # The enemies have had a turn already.
        for lair in match.lairs:
            for cell in match.scene.enemies.intersection(match.maze.exits[lair]):
                shown[cell], shown[lair] = ".", match.legend.enemy
    return "".join(shown)


@pytest.mark.hint("Copy the maze from the handout. Only dots may differ: any of them may be special.")
def test_maze() -> None:
    """The maze is the statement's, and its walls never change"""
    first_board = drawn(in_the_statements_terms(Match()))
    assert first_board == drawn(STATEMENT)
    for match, turn in play(fumbler, 30):
        scene = turn.after
        changed = (cells_with("#", scene.board) ^ match.maze.walls) - scene.heroes - scene.enemies
        # A figure that walks through a wall is at fault, and may have rubbed it out.
        changed -= {cell for past in match.turns for cell in (*past.after.heroes, *past.after.enemies)}
        assert not changed, f"A wall has come or gone at {place(min(changed))}."


@pytest.mark.hint("Only the hero eats dots, and a lost life does not bring them back.")
def test_dots() -> None:
    """The dots that the hero eats vanish for good, and the others stay"""
    eaten = set()
    for match, turn in play(glutton, 120):
        if turn.dot_faults:
            show_wrong_dots(match, turn)
        eaten |= match.dots.seen_to_vanish
        if len(eaten) >= ENOUGH_DOTS and (turn.ended or any(past.reset for past in match.turns[:-1])):
            break
    assert eaten, "The hero never ate a dot."


@pytest.mark.hint("Look for contact after the hero moves and after the enemies do. Then put everyone back.")
def test_captures() -> None:
    """A capture, and nothing else, sends everyone back to the start"""
    captures = 0
    for match, turn in play(daredevil, 300):
        assert not turn.half_reset, "After a capture, the hero and all the enemies must go back to the start."
        assert turn.threatened or not turn.reset, (
            "Everyone went back to the start, with no enemy near the hero."
        )
        assert not (was_caught(match) and turn.is_ordinary), "An enemy caught the hero, and the game went on."
        captures += turn.is_capture
        if captures == ENOUGH_CAPTURES:
            return
    if not captures:
        fairmark.pending("The automatic player could not run into an enemy.")


def show_wrong_dots(match: Match, turn: Turn) -> None:
    board, first = turn.after.board, turn.dot_faults[0]
    right = {cell: " " if cell in match.dots.left else match.legend.dot for cell in turn.dot_faults}
    printed, expected = drawn(board), corrected(board, right)
    assert printed == expected, (
        f"There is a dot at {place(first)}, which should be empty by now."
        if first in match.dots.left
        else f"The dot at {place(first)} has gone, although the hero did not eat it."
    )


def was_caught(match: Match) -> bool:
    """Whether the board before the latest surely showed the hero and a dangerous enemy on one cell."""
    if len(match.turns) < 2 or not (turn := match.turns[-2]).is_ordinary:
        return False
    if match.panic:
        return turn.after.hero_is_covered and match.panic.steps > FIRST_DANGEROUS_STEP
    # A missing enemy may also be under another enemy, which is that class's fault.
    alone = len(turn.before.enemies) == match.crowd and not turn.before.enemies_are_close
    return turn.after.hero_is_covered or (turn.after.may_hide_enemy and alone)
