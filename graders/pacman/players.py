"""Players that choose each key from the latest board, since nobody knows where the enemies will go."""

import random
from collections.abc import Callable, Collection, Iterator

from match import Match, Turn
from maze import STEPS, UNREACHABLE, Cell
from steering import OTHER_KEY

# Chooses a key, or None to begin another game.
Player = Callable[[Match, random.Random], str | None]

# How many turns ahead a careful player wants to be safe, whatever the enemies do.
CAREFUL = 6
# A hero who stays put for this long does not obey the keys, and playing on would show nothing.
PATIENCE = 60
MOST_GAMES = 25
STARVING = 120
LONG_AMBUSH = 200


def play(player: Player, turns: int, *arguments: str) -> Iterator[tuple[Match, Turn]]:
    """Play up to `turns` turns, in as many games as that takes. The caller stops once it has seen enough."""
    # Seeded, so that a program without chance always gets the same game and the same mark.
    dice = random.Random(0)
    match = Match(*arguments)
    games, standing = 1, 0
    for _ in range(turns):
        key = None if match.ended and match.turns else player(match, dice)
        if key is None:
            games += 1
            if games > MOST_GAMES:
                return
            match.dialogue.close()
            match = Match(*arguments)
            match.retries = games - 1
            key = player(match, dice)
        turn = match.press(key or "D")
        yield match, turn
        standing = standing + 1 if turn.before.hero == turn.after.hero else 0
        if standing == PATIENCE:
            return


def eater(match: Match, dice: random.Random) -> str | None:
    """Goes for the nearest dot that he can reach before any enemy, and dares more as he starves."""
    if match.hungry_turns >= STARVING:
        return None
    hero = match.scene.hero
    mine, theirs = match.maze.distances(hero), _enemy_distances(match)
    dots = (match.dots.left | match.dots.unsure) - {hero}
    # A seeded program repeats itself, so each new attempt begins with the dots of another part of the maze.
    focus = match.maze.distances(_landmark(match, match.retries))
    pull = 0.5 if match.retries else 0

    def cost(dot: Cell) -> float:
        return mine[dot] + 10 * (theirs[dot] <= mine[dot] + 1) + pull * focus[dot]

    goal = min(sorted(dots), key=cost, default=match.home)
    caution = max(1, CAREFUL - match.hungry_turns // 16)
    return _towards(match, dice, goal, caution)


def walker(match: Match, dice: random.Random) -> str:
    """Tours the maze, keeping clear of enemies and of special dots."""
    goal = _landmark(match, len(match.turns) // 12)
    return _towards(match, dice, goal, CAREFUL, avoid=match.dots.specials)


def fumbler(match: Match, dice: random.Random) -> str:
    """A walker who also bumps into walls and presses other keys, when no enemy is near."""
    if match.steering.facing and match.gap(match.scene) > 4 and dice.random() < 0.5:
        return dice.choice([*STEPS, OTHER_KEY, OTHER_KEY])
    return walker(match, dice)


def daredevil(match: Match, dice: random.Random) -> str:
    """Runs into an enemy. He sometimes waits, since two who meet head on may only swap cells."""
    if match.gap(match.scene) <= 3 and dice.random() < 0.25:
        return _towards(match, dice, match.scene.hero, 0, avoid=match.dots.specials)
    return _hunt(match, dice, 0)


def stalker(strikes: Callable[[Match], bool]) -> Player:
    """Eats a special dot when an enemy is near, then shadows the enemy until `strikes` says to catch it."""

    def choose(match: Match, dice: random.Random) -> str | None:
        if not match.scene.enemies or len(match.turns) > LONG_AMBUSH:
            return None
        if strikes(match):
            return daredevil(match, dice) if not match.may_panic else _hunt(match, dice, 0)
        if match.may_panic:
            return _hunt(match, dice, 1)
        if not match.dots.specials:
            return None
        mine, theirs = match.maze.distances(match.scene.hero), _enemy_distances(match)
        bait = min(sorted(match.dots.specials), key=lambda dot: mine[dot])
        if mine[bait] == 1 and theirs[bait] > 9 and dice.random() < 0.8:
            return _towards(match, dice, match.scene.hero, 3, avoid=match.dots.specials)
        return _towards(match, dice, bait, 3)

    return choose


def _landmark(match: Match, number: int) -> Cell:
    """Successive numbers give cells that lie far apart."""
    cells = sorted(match.maze.open - match.dots.specials)
    return cells[number * 61 % len(cells) - 1]


def _hunt(match: Match, dice: random.Random, caution: int) -> str:
    """Close in on an enemy from the front: at equal speed, one that is followed is never caught."""
    scene = match.scene
    earlier = match.turns[-1].before.enemies if match.turns else frozenset()
    routes = []
    for enemy in sorted(scene.enemies):
        behind = earlier.intersection(match.maze.exits[enemy]) - {scene.hero}
        avoid = frozenset(match.dots.specials | behind)
        routes.append((match.maze.distances(enemy, avoid)[scene.hero], enemy, avoid))
    _, prey, avoid = min(routes, default=(0, match.home, frozenset()))
    return _towards(match, dice, prey, caution, avoid, restless=True)


def _enemy_distances(match: Match) -> list[int]:
    """The first turn on which some enemy could be on each cell."""
    soonest = [UNREACHABLE] * len(match.scene.board)
    for enemy in match.scene.enemies:
        soonest = [a if a < b else b for a, b in zip(soonest, match.maze.distances(enemy), strict=True)]
    return soonest


def _towards(
    match: Match,
    dice: random.Random,
    goal: Cell,
    caution: int,
    avoid: Collection[Cell] = (),
    restless: bool = False,
) -> str:
    """Of the keys that keep the hero safe for `caution` turns, or as long as can be, the best for `goal`."""
    hero = match.scene.hero
    route = match.maze.distances(goal, frozenset(avoid))
    if route[hero] == UNREACHABLE:
        route, avoid = match.maze.distances(goal), ()
    theirs = _enemy_distances(match)
    choices = match.steering.choices(hero)

    def rank(key: str) -> tuple[float, ...]:
        cell, facing = choices[key]
        ahead = cell + STEPS[facing]
        on_course = (
            match.steering.turning_takes_a_turn and ahead in match.maze.open and route[ahead] < route[cell]
        )
        safety = _safe_turns(match, cell, facing, theirs, caution)
        idle = restless and cell == hero and not match.steering.turning_takes_a_turn
        return cell in avoid, -safety, idle, route[cell], not on_course, dice.random()

    return min(choices, key=rank)


def _safe_turns(match: Match, cell: Cell, facing: str, theirs: list[int], enough: int) -> int:
    """How long a hero who is on `cell` after this turn can stay out of every enemy's reach."""
    turning = int(match.steering.turning_takes_a_turn)
    best = 0
    arrivals = {cell: 1}
    pending = [(cell, STEPS[facing], 1)] if theirs[cell] > 1 else []
    while pending and best < enough:
        here, step, time = pending.pop()
        best = max(best, theirs[here] - 1)
        for there in match.maze.exits[here]:
            leaves = time + turning * (there - here != step)
            if theirs[here] > leaves and theirs[there] > leaves + 1 < arrivals.get(there, UNREACHABLE):
                arrivals[there] = leaves + 1
                pending.append((there, there - here, leaves + 1))
    return min(best, enough)
