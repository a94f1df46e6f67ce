"""Whether enemies head for the hero, or away from him, when a junction gives them the choice."""

from collections.abc import Iterator

from match import Match
from maze import Cell, apart, offset

import fairmark

# A random walker gets little more than half of its choices right.
ENOUGH_IF_ALL_RIGHT, ENOUGH = 16, 30
CONVINCING, DOUBTFUL = 0.9, 0.75

# Whether an enemy chose well, by its cell and the hero's. One that dithers on the spot proves nothing.
Choices = dict[tuple[Cell, Cell], bool]


class Tally:
    def __init__(self, towards: bool) -> None:
        self._sign = 1 if towards else -1
        self._aim = "towards" if towards else "away from"
        self._junctions: Choices = {}
        # Turning back counts for an enemy and never against it: in the arcade game, enemies cannot.
        self._with_reversals: Choices = {}

    @property
    def is_convincing(self) -> bool:
        return _convince(self._junctions) or _convince(self._with_reversals)

    @property
    def is_decided(self) -> bool:
        return self.is_convincing or len(self._junctions) >= ENOUGH

    def watch(self, match: Match) -> None:
        """Note what the enemies chose in the latest turn."""
        turn = match.turns[-1]
        heroes = {turn.before.hero, turn.after.hero}
        for start, end in _steps(match):
            gains = {cell: self._gains(match, start, cell, heroes) for cell in match.maze.exits[start]}
            good = {cell for cell in gains if min(gains[cell]) > 0}
            bad = {cell for cell in gains if max(gains[cell]) < 0}
            behind = _last_cells(match, start)
            if good and bad - behind:
                self._with_reversals.setdefault((start, turn.after.hero), max(gains[end]) > 0)
            if good - behind and bad - behind:
                self._junctions.setdefault((start, turn.after.hero), max(gains[end]) > 0)

    def judge(self) -> None:
        right, seen = sum(self._junctions.values()), len(self._junctions)
        summary = f"Enemies went {self._aim} the hero in {right} of {seen} choices at junctions."
        if not self.is_convincing and (seen < ENOUGH_IF_ALL_RIGHT or right >= DOUBTFUL * seen):
            fairmark.pending(summary)
        assert self.is_convincing, summary

    def _gains(self, match: Match, start: Cell, end: Cell, heroes: set[Cell]) -> list[int]:
        """What a step achieves by each usual distance, to the hero before and after his move."""
        return [
            self._sign * (old - new)
            for hero in heroes
            for old, new in zip(_distances(match, hero, start), _distances(match, hero, end), strict=True)
        ]


def _convince(choices: Choices) -> bool:
    right, seen = sum(choices.values()), len(choices)
    return right == seen >= ENOUGH_IF_ALL_RIGHT or (seen >= ENOUGH and right >= CONVINCING * seen)


def _distances(match: Match, hero: Cell, cell: Cell) -> tuple[int, int, int]:
    rows, columns = offset(hero, cell)
    return rows + columns, rows**2 + columns**2, match.maze.distances(hero)[cell]


def _steps(match: Match) -> Iterator[tuple[Cell, Cell]]:
    """The steps of enemies that had no other enemy in their way."""
    turn = match.turns[-1]
    for start in sorted(turn.before.enemies if turn.is_ordinary else ()):
        if all(apart(start, other) > 2 for other in turn.before.enemies - {start}):
            for end in turn.after.enemies.intersection(match.maze.exits[start]):
                yield start, end


def _last_cells(match: Match, cell: Cell) -> frozenset[Cell]:
    """Where the enemy on `cell` came from."""
    for turn in reversed(match.turns[:-1]):
        if cell not in turn.before.enemies:
            return turn.before.enemies.intersection(match.maze.exits[cell])
    return frozenset()
