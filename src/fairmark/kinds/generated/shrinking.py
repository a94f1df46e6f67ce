"""Looks for the smallest case on which a submission still differs. It runs beside the reference."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

from fairmark.kinds.generated.playing import Player
from fairmark.kinds.generated.recordings import Case
from fairmark.kinds.generated.values import text_of
from fairmark.model.results import Status

# The budgets are counts, so that the example does not depend on the machine.
_TRIES_FOR_STEPS, _TRIES_FOR_VALUES, _TRIES_AT_THE_END = 120, 80, 10
# A try that runs into a limit is slow, so only this many may.
_MOST_LIMITS_HIT = 6
_LIMITS = ("timeout", "memory_limit", "output_limit")

Inputs = dict[str, Any]


class Shrinker:
    """`judge` gives the submission's status on a case. A smaller case must end as the first one did."""

    def __init__(
        self,
        player: Player,
        case: Case,
        steps: Iterable[str],
        status: Status,
        judge: Callable[[Case], Status],
    ) -> None:
        self._player = player
        self._judge = judge
        self._status = status
        self._best = case
        # Each case that was tried, if it shows the fault.
        self._tried: dict[str, Case | None] = {case.key: case}
        self._tries_left = 0
        self._limits_left = _MOST_LIMITS_HIT
        # For each list of steps, the places in the drawn case of those that are left.
        self._kept = {name: list(range(len(case.inputs[name]["list"]))) for name in steps}

    def shrink(self, right_answers: int, can_simplify: bool) -> Case:
        self._tries_left = _TRIES_FOR_STEPS
        for name in self._kept:
            self._keep(name, list(range(self._steps_needed(name, right_answers))))
            self._leave_out_steps(name)
        if can_simplify and self._limits_left:
            self._tries_left, before = _TRIES_FOR_VALUES, self._best
            self._simplify_values()
            self._tries_left = _TRIES_AT_THE_END
            for name in self._kept if self._best is not before else ():
                self._leave_out_steps(name)
        return self._best

    def _steps_needed(self, name: str, right_answers: int) -> int:
        """How many steps it takes to reach the wrong answer. The reference alone can tell."""
        low, high = 0, len(self._kept[name])
        while low < high:
            middle = (low + high) // 2
            answers = self._player.ask(self._with_steps(name, list(range(middle)))).answers
            wanted = self._best.answers[: right_answers + 1]
            if text_of(answers[: len(wanted)]) == text_of(wanted):
                high = middle
            else:
                low = middle + 1
        return high

    def _leave_out_steps(self, name: str) -> None:
        while any(self._keep(name, places) for places in _smaller(len(self._kept[name]))):
            pass

    def _keep(self, name: str, places: list[int]) -> bool:
        if case := self._failing(self._with_steps(name, places)):
            self._best, self._kept[name] = case, [self._kept[name][place] for place in places]
        return case is not None

    def _with_steps(self, name: str, places: list[int]) -> Inputs:
        steps = self._best.inputs[name]["list"]
        return {**self._best.inputs, name: {"list": [steps[place] for place in places]}}

    def _simplify_values(self) -> None:
        from fairmark.kinds.generated.drawing import Drawer

        player, best = self._player, self._best
        with player.attempting(player.request.limits, player.allowances):
            drawer = Drawer(player.check, player.test)
            inputs = drawer.simplified(
                best.number, best.inputs, self._kept, lambda new: bool(self._failing(new))
            )
            self._best = self._failing(inputs) or best

    def _failing(self, inputs: Inputs) -> Case | None:
        key = text_of(inputs)
        if key not in self._tried and self._tries_left > 0 and self._limits_left > 0:
            self._tries_left -= 1
            self._tried[key] = None
            played = self._player.ask(inputs)
            # A case that the reference fails is no valid input.
            if played.outcome.status == "passed" and played.answers:
                case = Case(self._best.number, inputs, played.answers)
                status = self._judge(case)
                self._limits_left -= status in _LIMITS
                self._tried[key] = case if status == self._status else None
        return self._tried.get(key)


def _smaller(count: int) -> Iterator[list[int]]:
    """Which of `count` steps to keep, boldest first. The last step, which shows the fault, mostly stays."""
    places, last = list(range(count)), count - 1
    if count > 2:
        yield [last]
        yield [0, last]
    size = count // 2
    while size > 1:
        # Pairs are tried at every place, since sides that take turns go only in pairs.
        for start in range(last - size, -1, -1 if size == 2 else -size):
            yield places[:start] + places[start + size :]
        size = max(2, size // 2) if size > 2 else 1
    for gone in reversed(places):
        yield [place for place in places if place != gone]
    for pair in sorted(combinations(places[:-1], 2), key=lambda pair: pair[1] - pair[0]):
        yield [place for place in places if place not in pair]
