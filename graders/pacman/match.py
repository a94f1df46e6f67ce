"""One game against the student's program: presses keys, and works out what each turn showed.

Nothing here passes judgement, bar the need for a board. It follows a faulty program as well as it can, so
that each check sees only the fault that it is about.
"""

import re
from dataclasses import dataclass, replace

from dots import Dots
from launcher import start_game
from maze import STATEMENT, Cell, apart, cells_with, maze_with
from scene import Scene, could_walk, find_hero
from screen import Legend, split
from steering import Steering

# Panic lasts 15 moves. Whether the move that eats the dot is one of them is left open.
LAST_SAFE_TURN = 14
FIRST_DANGEROUS_STEP = 17


@dataclass(frozen=True)
class Panic:
    """The time since a special dot was eaten. A program may count either turns or actual steps."""

    turns: int = 0
    steps: int = 0
    # A second special dot or a lost life came in between, and the statement does not say what those do.
    muddled: bool = False

    @property
    def is_certain(self) -> bool:
        return not self.muddled and 1 <= self.turns <= LAST_SAFE_TURN

    @property
    def is_over(self) -> bool:
        return self.steps >= FIRST_DANGEROUS_STEP


@dataclass(frozen=True)
class Turn:
    key: str
    before: Scene
    after: Scene
    # Where the key may rightly have taken the hero.
    expected: set[Cell]
    # An enemy was near enough for a capture.
    threatened: bool
    ended: bool
    # Everyone went back to the start; or, after a capture, only some did.
    reset: bool = False
    half_reset: bool = False
    # As it stood when the hero had moved.
    panic: Panic | None = None
    dot_faults: tuple[Cell, ...] = ()
    # Lines of a kind that no ordinary turn prints.
    announcements: frozenset[str] = frozenset()

    @property
    def is_ordinary(self) -> bool:
        return not (self.reset or self.half_reset or self.ended)

    @property
    def is_capture(self) -> bool:
        return self.threatened and not self.is_ordinary


class Match:
    def __init__(self, *arguments: str) -> None:
        self.dialogue = start_game(*arguments)
        boards, _ = split(self.dialogue.opening)
        self.opened_late = not boards
        if self.opened_late and not self.dialogue.ended:
            # There is a wall above the hero, so this key leaves him where he starts.
            boards, _ = split(self.dialogue.send("W"))
        assert boards, "No board was printed, before or after the first key. A board is 17 rows of 19 cells."
        board = self.first_board = boards[-1]
        self.legend = Legend(board)
        self.maze = maze_with(cells_with(self.legend.wall, board))
        heroes, enemies = cells_with(self.legend.hero, board), cells_with(self.legend.enemy, board)
        self.scene = Scene(board, heroes, min(heroes, default=STATEMENT.index("@")), enemies)
        self.home = self.scene.hero
        self.lairs = cells_with("%", STATEMENT) if self.opened_late else enemies
        self.crowd = len(enemies)
        self.steering = Steering(self.maze)
        self.dots = Dots(self.scene, self.maze, self.legend)
        # None until a special dot is eaten.
        self.panic: Panic | None = None
        self.turns: list[Turn] = []
        # How many games the same player has had before this one.
        self.retries = 0
        # Turns since the hero last trod new ground or lost a life.
        self.hungry_turns = 0
        self._visited: set[Cell] = set()
        self._routine_lines: set[str] = set()
        self._stderr_read = len(self.dialogue.stderr)
        # A figure that leaps is at fault, but the captures that it makes from afar are not.
        self._hero_stride = self._enemy_stride = 1

    @property
    def ended(self) -> bool:
        return bool(self.dialogue.ended)

    @property
    def may_panic(self) -> bool:
        return self.panic is not None and not self.panic.is_over

    def gap(self, scene: Scene) -> int:
        """The steps between the hero and the nearest enemy."""
        if scene.hero not in self.maze.open or scene.suspects - self.maze.open:
            return min((apart(scene.hero, enemy) for enemy in scene.suspects), default=len(STATEMENT))
        distances = self.maze.distances(scene.hero)
        return min((distances[enemy] for enemy in scene.suspects), default=len(STATEMENT))

    def press(self, key: str) -> Turn:
        before = self.scene
        threatened = self.gap(before) <= self._hero_stride + self._enemy_stride
        boards, lines = split(self.dialogue.send(key))
        if not boards and threatened and not self.ended:
            # It may have stopped to announce a lost life.
            boards, lines = split(self.dialogue.send(key))
        assert boards or self.ended, f"No board was printed after the key {key}."
        expected = self.steering.destinations(before.hero, key)
        self.scene = self._read(boards[-1], expected) if boards else before
        turn = self._with_resets(Turn(key, before, self.scene, expected, threatened, self.ended))
        self._time_panic(turn)
        turn = replace(turn, panic=self.panic)
        self._follow_hero(turn)
        turn = replace(
            turn, dot_faults=tuple(self.dots.compare(self.scene)), announcements=self._news(lines, turn)
        )
        self.turns.append(turn)
        return turn

    def _read(self, board: str, expected: set[Cell]) -> Scene:
        before = self.scene
        heroes, enemies = cells_with(self.legend.hero, board), cells_with(self.legend.enemy, board)
        if self.panic or heroes & self.dots.specials:
            enemies |= self.legend.strangers(board) - self.maze.walls
        elif heroes:
            self.legend.learn_floor(board)
        else:
            enemies |= {cell for cell in self.legend.strangers(board) if apart(cell, before.hero) <= 1}
        hero = find_hero(heroes, enemies, before, expected)
        earlier = before.enemies if self.panic else before.suspects
        missing = len(enemies) < len(earlier) and any(
            apart(enemy, hero) <= self._enemy_stride for enemy in earlier
        )
        return Scene(board, heroes, hero, enemies, may_hide_enemy=missing and hero not in enemies)

    def _with_resets(self, turn: Turn) -> Turn:
        before, after = turn.before, turn.after
        # A program may put everyone back and play the move in one turn.
        slack = 1 if turn.threatened else 0
        hero_is_home = apart(after.hero, self.home) <= slack
        at_home = {
            enemy for enemy in after.enemies if any(apart(enemy, lair) <= slack for lair in self.lairs)
        }
        hero_leap = apart(before.hero, after.hero)
        leaps = {e: min((apart(e, old) for old in before.suspects), default=1) for e in after.enemies}
        enemies_walked = could_walk(before.suspects, after.enemies, self.crowd)
        if hero_is_home and at_home == after.enemies and (hero_leap > 1 or not enemies_walked):
            return replace(turn, reset=True)
        hero_went_home = hero_is_home and hero_leap > self._hero_stride
        enemy_went_home = not self.panic and any(leaps[enemy] > self._enemy_stride for enemy in at_home)
        if turn.threatened and (hero_went_home or enemy_went_home):
            return replace(turn, half_reset=True)
        self._hero_stride = max(self._hero_stride, hero_leap)
        if not self.panic:
            self._enemy_stride = max([self._enemy_stride, *leaps.values()])
        return turn

    def _time_panic(self, turn: Turn) -> None:
        stepped = turn.before.hero != turn.after.hero
        if self.panic:
            muddled = self.panic.muddled or not self.turns[-1].is_ordinary
            self.panic = Panic(self.panic.turns + 1, self.panic.steps + stepped, muddled)
        if stepped and turn.after.hero in self.dots.specials:
            self.panic = Panic(muddled=self.may_panic)

    def _follow_hero(self, turn: Turn) -> None:
        start, end = turn.before.hero, turn.after.hero
        in_plain_sight = turn.is_ordinary and len(turn.after.heroes) > 0
        self.hungry_turns = self.hungry_turns + 1 if end in self._visited and not turn.reset else 0
        self._visited.add(end)
        if in_plain_sight:
            self.steering.observe(start, turn.key, end)
        else:
            self.steering.facing = None
        if not in_plain_sight or apart(start, end) > 1:
            nearby = {cell for cell in self.dots.left if apart(cell, start) <= self._hero_stride}
            self.dots.doubt({*nearby, end, self.home})
        elif turn.after.may_hide_enemy or start == end:
            self.dots.doubt({end})
        else:
            self.dots.eat(end)

    def _news(self, lines: list[str], turn: Turn) -> frozenset[str]:
        errors = self.dialogue.stderr[self._stderr_read :]
        self._stderr_read += len(errors)
        # Without its numbers, the score line is the same on every turn.
        kinds = {re.sub(r"[-\d\s]+", " ", line).strip() for line in (*lines, *errors.split("\n"))} - {""}
        news = frozenset(kinds - self._routine_lines)
        if turn.is_ordinary and not turn.threatened:
            self._routine_lines |= kinds
        return news
