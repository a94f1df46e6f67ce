"""What a key does to the hero, under every reading of the statement that still fits the boards."""

from enum import Enum

from maze import STEPS, Cell, Maze

OTHER_KEY = "X"


class Style(Enum):
    """When a direction key also takes a step. The statement leaves it open."""

    ALWAYS = 1
    IF_ALREADY_FACING = 2
    NEVER = 3


class Steering:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self.styles = set(Style)
        # The last direction key, or None at the start of a life.
        self.facing: str | None = None

    @property
    def turning_takes_a_turn(self) -> bool:
        return Style.ALWAYS not in self.styles

    def destinations(self, cell: Cell, key: str) -> set[Cell]:
        """Everywhere that this key may rightly leave the hero."""
        return {end for style in self.styles for end in self._ends(style, cell, key)}

    def observe(self, cell: Cell, key: str, end: Cell) -> None:
        """Drop the styles that this move rules out, unless it fits none."""
        self.styles = {style for style in self.styles if end in self._ends(style, cell, key)} or self.styles
        if key in STEPS:
            self.facing = key

    def choices(self, cell: Cell) -> dict[str, tuple[Cell, str]]:
        """The keys worth pressing, with where each should leave the hero and facing which way."""
        if not self.turning_takes_a_turn:
            return {key: (self._ahead(cell, key), key) for key in STEPS}
        turns = {key: (cell, key) for key in STEPS if key != self.facing}
        return {**turns, OTHER_KEY: (self._ahead(cell, self.facing), self.facing)} if self.facing else turns

    def _ends(self, style: Style, cell: Cell, key: str) -> set[Cell]:
        ends = set()
        for facing in [self.facing] if self.facing else STEPS:
            if key not in STEPS:
                ends.add(self._ahead(cell, facing))
            elif style is Style.ALWAYS or (style is Style.IF_ALREADY_FACING and key == facing):
                ends.add(self._ahead(cell, key))
            else:
                ends.add(cell)
        return ends

    def _ahead(self, cell: Cell, facing: str) -> Cell:
        return cell + STEPS[facing] if cell + STEPS[facing] in self._maze.open else cell
