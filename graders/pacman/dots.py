"""Which dots are left, as far as the boards have shown."""

from collections.abc import Iterable

from maze import Cell, Maze
from scene import Scene
from screen import Legend


class Dots:
    def __init__(self, scene: Scene, maze: Maze, legend: Legend) -> None:
        self._maze, self._legend = maze, legend
        self._board = scene.board
        self.left = {cell for cell in maze.open if legend.is_dot(scene.board[cell])}
        self.specials = {cell for cell in self.left if scene.board[cell] in legend.specials}
        # Cells that may hold a dot or not: the next board that uncovers them will tell.
        self.unsure = {scene.hero, *scene.enemies}
        self._eaten: set[Cell] = set()
        self.seen_to_vanish: set[Cell] = set()

    def eat(self, cell: Cell) -> None:
        if cell in self.left:
            self._eaten.add(cell)
        for cells in (self.left, self.specials, self.unsure):
            cells.discard(cell)

    def doubt(self, cells: Iterable[Cell]) -> None:
        """The hero may have eaten here, out of sight."""
        doubted = self.left.intersection(cells)
        self.unsure |= doubted
        self.left -= doubted

    def compare(self, scene: Scene) -> list[Cell]:
        """Bring the record in line with the board, and return the cells where they disagreed."""
        changed = {
            cell for cell, (old, new) in enumerate(zip(self._board, scene.board, strict=True)) if old != new
        }
        self._board = scene.board
        uncovered = ((changed | self.unsure) & self._maze.open) - scene.heroes - scene.enemies - {scene.hero}
        return [cell for cell in sorted(uncovered) if not self._agrees(cell, scene.board[cell])]

    def _agrees(self, cell: Cell, glyph: str) -> bool:
        shown = self._legend.is_dot(glyph)
        expected = shown if cell in self.unsure else cell in self.left
        self.unsure.discard(cell)
        (self.left.add if shown else self.left.discard)(cell)
        (self.specials.add if glyph in self._legend.specials else self.specials.discard)(cell)
        if shown == expected and cell in self._eaten:
            self.seen_to_vanish.add(cell)
        return shown == expected
