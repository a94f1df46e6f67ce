"""The optional parts. A program may switch them on by these arguments, or always have them on."""

import pytest
from match import LAST_SAFE_TURN, Match
from players import play, stalker, walker
from tactics import Tally

import fairmark

# The hero strikes as late as he can, so that a panic which is too short shows.
FIRST_STRIKE = 12

pytestmark = pytest.mark.limits(seconds=10, output_kb=8192)


@pytest.mark.group("chase")
@pytest.mark.hint("Of the cells that an enemy can step to, try first those that bring it nearer to the hero.")
def test_chasing() -> None:
    """Enemies head for the hero"""
    tally = Tally(towards=True)
    for match, _ in play(walker, 500, "--perseguir"):
        if not match.may_panic:
            tally.watch(match)
        if tally.is_decided:
            break
    assert_enemies_moved(match)
    tally.judge()


@pytest.mark.group("panic")
@pytest.mark.hint("For 15 moves after a special dot, an enemy that the hero catches leaves the board.")
def test_enemies_are_edible_in_panic() -> None:
    """Until late in the panic, an enemy that the hero catches vanishes"""
    fatal_gaps = []
    for match, turn in play(stalker(is_late_in_panic), 1500, "--panico"):
        assert match.legend.specials, "The maze has no special dots."
        if len(match.turns) < 2:
            continue
        strike = match.turns[-2]
        if not (strike.panic and strike.panic.is_certain):
            continue
        if ate_an_enemy(match) and strike.panic.turns >= FIRST_STRIKE:
            return
        if strike.is_capture or (turn.is_capture and match.gap(strike.after) == 0):
            fatal_gaps.append(match.gap(strike.before))
        # An enemy that walks into the hero may still kill him. From both distances, it cannot always be that.
        harmless = min(fatal_gaps.count(1), fatal_gaps.count(2)) < 2
        assert harmless, f"The hero was caught {len(fatal_gaps)} times within 14 turns of a special dot."
    fairmark.pending("The automatic player could not catch an enemy late in a panic.")


@pytest.mark.group("panic")
@pytest.mark.hint("Count the moves after a special dot. After 15, enemies are dangerous again.")
def test_panic_ends() -> None:
    """After the panic, enemies are dangerous again"""
    for match, turn in play(stalker(is_after_panic), 1000, "--panico"):
        assert match.legend.specials, "The maze has no special dots."
        if len(match.turns) < 2:
            continue
        strike = match.turns[-2]
        if strike.panic and strike.panic.is_over and not strike.panic.muddled:
            assert not ate_an_enemy(match), f"The hero ate an enemy {strike.panic.steps} steps after the dot."
            if turn.is_capture:
                return
    fairmark.pending("The automatic player could not run into an enemy after a panic.")


@pytest.mark.group("flee")
@pytest.mark.hint("During panic, try first the cells that take an enemy farther from the hero.")
def test_fleeing() -> None:
    """In panic, enemies head away from the hero"""
    tally = Tally(towards=False)
    for match, turn in play(stalker(lambda _: False), 1500, "--panico", "--huir"):
        assert match.legend.specials, "The maze has no special dots."
        if turn.panic and turn.panic.is_certain:
            tally.watch(match)
        if tally.is_decided:
            break
    assert_enemies_moved(match)
    tally.judge()


def is_late_in_panic(match: Match) -> bool:
    return match.panic is not None and FIRST_STRIKE <= match.panic.turns + 1 <= LAST_SAFE_TURN


def is_after_panic(match: Match) -> bool:
    return match.panic is not None and match.panic.is_over and not match.panic.muddled


def ate_an_enemy(match: Match) -> bool:
    """Whether an enemy met the hero on the turn before the latest, and is gone from the latest board."""
    strike, turn = match.turns[-2:]
    met = strike.after.may_hide_enemy or strike.after.hero_is_covered
    gone = len(turn.after.enemies) < len(strike.before.enemies) and not turn.after.hero_is_covered
    return met and gone and strike.is_ordinary and turn.is_ordinary


def assert_enemies_moved(match: Match) -> None:
    moved = len(match.turns) < 10 or any(turn.before.enemies != turn.after.enemies for turn in match.turns)
    assert moved, "No enemy ever moved."
