"""The enemies. Where they choose to go is the student's business."""

from collections import Counter

import pytest
from maze import Cell, apart, place
from players import play, walker
from scene import could_walk

import fairmark

# Two enemies can collide only when they are close, so those are the boards that count.
ENOUGH_CLOSE_CALLS = 60
STUCK_TURNS = 40


@pytest.mark.hint("Before an enemy steps, look at where the others are now, not where they were.")
def test_enemies_never_share_a_cell() -> None:
    """Two enemies never share a cell"""
    close_calls, moved = set(), False
    for match, turn in play(walker, 800):
        shown = len(turn.after.enemies)
        assert shown <= match.crowd, f"The board shows {shown} enemies, and began with {match.crowd}."
        accounted_for = len(turn.after.suspects) == match.crowd or match.panic or not turn.is_ordinary
        assert accounted_for, f"Only {shown} of the {match.crowd} enemies are in sight."
        moved |= turn.before.enemies != turn.after.enemies
        if turn.before.enemies_are_close:
            close_calls.add(turn.before.enemies)
        if len(close_calls) == ENOUGH_CLOSE_CALLS:
            break
    assert moved, "No enemy ever moved."


@pytest.mark.hint("In one turn an enemy waits, turns, or steps to an open cell beside it.")
def test_enemies_walk() -> None:
    """An enemy moves at most one cell a turn, and never into a wall"""
    moved = False
    for match, turn in play(walker, 60):
        before, after = turn.before, turn.after
        in_walls = after.enemies - match.maze.open
        assert not in_walls, f"An enemy is inside the wall at {place(min(in_walls))}."
        if turn.is_ordinary:
            # An eaten enemy that comes back does so at a start.
            origins = before.suspects | match.lairs if match.panic else before.suspects
            walked = could_walk(origins, after.enemies, match.crowd)
            assert walked, "The enemies cannot have got there from the previous board in one step each."
        moved |= before.enemies != after.enemies
    assert moved, "No enemy ever moved."


@pytest.mark.hint("An enemy that meets a wall must take another direction.")
def test_enemies_turn_at_walls() -> None:
    """No enemy stays stuck"""
    held: Counter[Cell] = Counter()
    vacated: set[Cell] = set()
    for match, turn in play(walker, 100):
        held = Counter({cell: held[cell] + 1 for cell in turn.after.enemies})
        vacated |= match.lairs - turn.after.enemies
        stuck = {cell for cell, turns in held.items() if turns >= STUCK_TURNS}
        if not stuck:
            continue
        alone = {cell for cell in stuck if all(apart(cell, other) != 1 for other in turn.after.enemies)}
        assert not alone, f"An enemy has stood at {place(min(alone))} for {STUCK_TURNS} turns."
        # The statement makes enemies turn at walls, and does not say that they turn at each other.
        fairmark.pending(f"Two enemies block each other for good at {place(min(stuck))}.")
    assert vacated and vacated == match.lairs, "Some enemy never left its start."
