"""Random games. A wrong move is reported with the shortest list of moves that leads to it.

The fair checks send only settled moves, and `record` proves that the reference agrees with settled.py.
They play through Game, so they forgive what the other checks forgive.
"""

from functools import cache

import pytest
from boards import SQUARES
from game import Game
from names import program
from settled import KING, PAWN, Position, reach, way

import fairmark


@cache
def position_after(moves: tuple[str, ...], stage: str) -> Position:
    before = position_after(moves[:-1], stage) if moves else Position()
    return before.after(moves[-1]) if moves and before.allows(moves[-1], stage) else before


def appeal(position: Position, move: str, stage: str) -> int:
    """How often a move is worth trying. Evenly random ones would hardly ever reach a fight."""
    origin, target = move[:2], move[2:]
    glyph, enemies = position.pieces[origin][0], position.army(not position.white)
    takes = 6 if target in enemies else 1
    if glyph != PAWN:
        attacked = (enemies.get(square) for square in reach(glyph, position.white, target))
        checks = 8 if stage == "check" and KING in attacked else 1
        return takes if stage == "pawn" else 2 * (len(way(origin, target)[2]) + 1) ** 2 * takes * checks + 3
    if stage != "pawn":
        return 3 * takes
    beside = any(kind == PAWN and way(target, square)[:2] == (1, 0) for square, kind in enemies.items())
    ranks_gained = abs(int(target[1]) - (2 if position.white else 7))
    passes = beside and way(origin, target)[2]
    return 1000 if passes or position.passed_pawn(move) else 3 * ranks_gained**3 * takes


def games(st, stage: str, rounds: int):
    def any_of(position, moves):
        return st.sampled_from(moves).filter(lambda move: position.allows(move, stage) is not None)

    def sound(earlier):
        position = position_after(tuple(earlier), stage)
        moves = (origin + target for origin in position.army(position.white) for target in SQUARES)
        fitting = [move for move in moves if position.fits(move, stage)]
        return any_of(position, [move for move in fitting for _ in range(appeal(position, move, stage))])

    def unsound(earlier):
        """Mostly a short step, by a piece that has left its place."""
        position = position_after(tuple(earlier), stage)
        moves = []
        for origin, glyph in position.army(position.white).items():
            is_on_trial = origin[1] not in "1278" and (glyph == PAWN) == (stage == "pawn")
            for target in SQUARES:
                files, ranks, _ = way(origin, target)
                is_near = files + abs(ranks) <= (2 if glyph in (PAWN, KING) else 4)
                if position.fits(origin + target, stage) is False:
                    moves += [origin + target] * (40 if is_on_trial else 1) * (20 if is_near else 1)
        return any_of(position, moves)

    return {"moves": [sound] * 3 + [sound, sound, unsound] * rounds + [unsound] * 5}


def play(moves: list[str], stage: str):
    """Shrinking leaves moves out, so whether one is settled is decided here, in the position that stands."""
    game, position = Game(), Position()
    for move in moves:
        allowed = position.allows(move, stage)
        if allowed:
            game.accepts(move, emptying=position.passed_pawn(move))
            position = position.after(move)
        elif allowed is not None:
            game.refuses(move)
        yield allowed


@pytest.mark.group("others")
@pytest.mark.stage("others")
@fairmark.generated(lambda st: games(st, "others", 5), cases=6)
def test_ordinary_moves(moves):
    """In random games, each piece moves and captures as it should"""
    yield from play(moves, "others")


@pytest.mark.group("pawn")
@pytest.mark.stage("pawn")
@fairmark.generated(lambda st: games(st, "pawn", 5), cases=6)
def test_pawn_play(moves):
    """In random games, the pawns keep all their rules"""
    yield from play(moves, "pawn")


@pytest.mark.group("check")
@pytest.mark.stage("check")
@fairmark.generated(lambda st: games(st, "check", 6), cases=5)
def test_whole_rules(moves):
    """In random games, exactly the legal moves are accepted"""
    yield from play(moves, "check")


@pytest.mark.group("check")
@pytest.mark.stage("check")
@pytest.mark.profile("pinned")
@fairmark.generated(lambda st: games(st, "check", 6), cases=3)
def test_exact_replies(moves):
    """In random games, every reply is exactly right"""
    game = fairmark.start(main=program("game"))
    for move in moves:
        if not game.ended:
            yield game.send(f"{move[:2]} {move[2:]}")
