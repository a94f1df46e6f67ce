"""Predicts the verdicts of checks that only call functions on plain values, for hundreds of edits at a time.

A prediction only chooses what is worth a real run. The right answers stay in the judge.
"""

from collections.abc import Sequence

from fairmark.causes.records import Examples
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities.replaying import Behaviour, Replaying, Script
from fairmark.languages.capabilities.tracing import Trace
from fairmark.languages.editing.source import Edit
from fairmark.model.assignment import Limits
from fairmark.model.faults import Fault

UNCHANGED = Edit(0, 0, "", 0, None)
# Little memory, so that an edit which doubles a list for ever is soon stopped.
_LIMITS = Limits(seconds=20, memory_mb=24)
_MOST_STEPS, _SLACK, _SPARE_STEPS = 4000, 6, 200
_MOST_FAULTS = 2
# What compiling an edit costs, as a limit on steps.
_COMPILING = 4000


def script_of(trace: Trace) -> Script | None:
    is_light = trace.calls and not trace.stopped and trace.steps <= _MOST_STEPS
    return Script(trace.calls, _SLACK * trace.steps + _SPARE_STEPS) if is_light else None


class Replayer:
    """Its budget is counted in steps that edits may take, by their scripts' limits."""

    def __init__(self, bench: Bench, replaying: Replaying, budget: int) -> None:
        self.left = budget
        self._bench, self._replaying = bench, replaying
        self._faults = 0

    def replay(self, data: bytes, edits: Sequence[Edit], scripts: Sequence[Script]) -> list[list[Behaviour]]:
        if edits and self._faults < _MOST_FAULTS:
            self.left -= len(edits) * (_COMPILING + sum(script.most_steps for script in scripts))
            try:
                with self._bench.host(_LIMITS) as host:
                    return self._replaying.replay(host, data, edits, scripts)
            except Fault:
                self._faults += 1
        return [[] for _ in edits]


class Predictor:
    """What is known of the right behaviour of one submission's checks."""

    def __init__(self, examples: Examples, traces: dict[str, Trace]) -> None:
        self.further = examples.further
        self.scripts: dict[str, Script] = {}
        self._of_reference = {key: behaviour for key, (_, behaviour) in examples.by_check.items()}
        self.right = dict(self._of_reference)
        # The checks that fail though every call returns what it should.
        self._minds_effects: set[str] = set()
        for key, trace in traces.items():
            own, theirs = script_of(trace), examples.by_check.get(key, (None,))[0]
            if own and theirs:
                # A check that fails stops early, so only the reference's run has all its calls.
                self.scripts[key] = Script(theirs.calls, max(own.most_steps, theirs.most_steps))
            elif trace.calls:
                self.scripts[key] = own or theirs or Script(trace.calls, 5 * _SPARE_STEPS)

    def learn(self, key: str, right: Behaviour, wrong: Behaviour | None) -> None:
        self.right[key] = right
        if wrong and returns_alike(right, wrong):
            self._minds_effects.add(key)

    def is_right(self, key: str, behaviour: Behaviour) -> bool:
        right = self.right.get(key)
        return behaviour in (right, self._of_reference.get(key)) or bool(
            right and key not in self._minds_effects and returns_alike(right, behaviour)
        )

    def nearness(self, key: str, behaviour: Behaviour) -> float:
        """From 0 to 1. To return anything is a step from raising, and to return the right type is another."""
        if self.is_right(key, behaviour):
            return 1
        if behaviour.error:
            return 0
        right = self.right.get(key, behaviour)
        return 0.4 if _last_type(behaviour) == _last_type(right) else 0.2


def _last_type(behaviour: Behaviour) -> str:
    return "".join(behaviour.results[-1:]).partition(" ")[0]


def returns_alike(one: Behaviour, other: Behaviour) -> bool:
    return (one.results, one.error) == (other.results, other.error)
