"""The hero, as the boards show him."""

import pytest
from match import Match, Turn
from maze import corrected, drawn, place
from players import fumbler, play

# Each key, into a wall and along a corridor, before the enemies can get near.
OPENINGS = ("DXXXX", "SXXXX", "DWXAXX", "DDAAXX", "SXWXX", "WWAAXSX")


@pytest.mark.hint("Draw the hero once, over the cells, and never let him step into a wall.")
def test_one_hero_on_an_open_cell() -> None:
    """There is one hero, and he is never inside a wall"""
    visited = set()
    for match, turn in play(fumbler, 40):
        scene = turn.after
        assert len(scene.heroes) <= 1, f"The board shows {len(scene.heroes)} heroes."
        assert scene.heroes or scene.hero_is_covered, "The board shows no hero, and no enemy has caught him."
        assert scene.hero in match.maze.open, f"The hero is inside the wall at {place(scene.hero)}."
        visited.add(scene.hero)
    assert len(visited) > 1, "The hero never moved."


@pytest.mark.hint("W, A, S and D set the direction, even into a wall. Any other key keeps him going.")
def test_hero_obeys_the_keys() -> None:
    """The hero obeys the keys, one cell at a time"""
    for keys in OPENINGS:
        match = Match()
        for key in keys:
            turn = match.press(key)
            if turn.threatened:
                break
            assert_obeyed(turn)
            assert not turn.ended, "The game ended before the hero could show how he moves."
        match.dialogue.close()
    for _, turn in play(fumbler, 40):
        if turn.is_ordinary:
            assert_obeyed(turn)


def assert_obeyed(turn: Turn) -> None:
    board, hero = turn.after.board, turn.after.hero
    if hero in turn.expected or (turn.after.hero_is_covered and turn.threatened):
        return
    allowed = " or ".join(map(place, sorted(turn.expected)))
    complaint = f"After {turn.key} the hero should be at {allowed}. He is at {place(hero)}."
    printed, expected = drawn(board), corrected(board, {hero: " ", min(turn.expected): board[hero]})
    assert printed == expected, complaint
