"""Who stands where on a printed board, including those whom another figure hides."""

from dataclasses import dataclass
from itertools import combinations, permutations

from maze import Cell, apart


@dataclass(frozen=True)
class Scene:
    board: str
    # Every cell that shows the hero's glyph, and the one where the hero is taken to be.
    heroes: frozenset[Cell]
    hero: Cell
    enemies: frozenset[Cell]
    # An enemy has gone missing just where the hero could be drawn over it.
    may_hide_enemy: bool = False

    @property
    def hero_is_covered(self) -> bool:
        return self.hero in self.enemies

    @property
    def suspects(self) -> frozenset[Cell]:
        """Where enemies are, or may be."""
        return self.enemies | {self.hero} if self.may_hide_enemy else self.enemies

    @property
    def enemies_are_close(self) -> bool:
        """Whether two of them could step onto the same cell."""
        return any(apart(*pair) <= 2 for pair in combinations(self.enemies, 2))


def find_hero(heroes: frozenset[Cell], enemies: frozenset[Cell], before: Scene, expected: set[Cell]) -> Cell:
    """The hero's cell, or the best guess when the board shows none or several."""
    within_reach = {cell for cell in enemies if apart(cell, before.hero) <= 1}
    # A glyph that the hero left behind earlier is the last resort.
    live = heroes - (before.heroes - {before.hero})
    candidates = (heroes - before.heroes) or live or within_reach or heroes or expected
    return min(candidates, key=lambda cell: (cell not in expected, apart(cell, before.hero), cell))


def could_walk(origins: frozenset[Cell], ends: frozenset[Cell], crowd: int) -> bool:
    """Whether enemies on `origins` can be on `ends` after one step each, `crowd` being all of them."""
    if len(origins) == len(ends) == crowd <= 4:
        return any(max(map(apart, origins, order), default=0) <= 1 for order in permutations(ends))
    # Some are hidden or in excess, so a cell may stand for more than one.
    return all(any(apart(origin, end) <= 1 for origin in origins) for end in ends)
