"""Runs checks on edited copies of a submission, within a budget that is counted in runs and not in time."""

from collections.abc import Iterable, Mapping
from functools import cache

from fairmark.causes.own_sources import OwnSources
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities.tracing import Trace, Tracing, read_trace
from fairmark.model.checks import CheckRequest
from fairmark.model.files import Files

# A check that runs more lines than this is traced only so far.
MOST_STEPS = 100_000
_STEPS_PER_RUN = 10_000
# A mend may make the code do this many times the work that it did, and so much more.
_SLACK, _SPARE_STEPS = 4, 3000
# What a run costs that no count of steps stopped.
_UNBOUNDED = 60
_NEW_SANDBOX = 10
_LIMITS = ("timeout", "memory_limit", "output_limit")


class Trials:
    def __init__(
        self,
        bench: Bench,
        tracing: Tracing,
        sources: OwnSources,
        requests: Mapping[str, CheckRequest],
        budget: int,
        cost_of_a_copy: int,
    ) -> None:
        self.left = budget
        self.traces: dict[str, Trace] = {}
        # The checks that end, but only after more steps than are traced.
        self.heavy: set[str] = set()
        self._endless: set[str] = set()
        self._bench, self._sources, self._requests = bench, sources, requests
        self._cost_of_a_copy = cost_of_a_copy
        self._paths = list(sources.texts)
        self._traced = cache(tracing.traced)
        self._verdicts: dict[tuple[str, frozenset[tuple[str, bytes]]], bool] = {}
        self._steps = _SPARE_STEPS
        self._latest: Files = {}

    def trace(self, key: str, *, met_a_limit: bool = False) -> Trace:
        """Of the submission as it was handed in."""
        _, trace = self._run(self._copies({}, MOST_STEPS, reports=True), key, MOST_STEPS)
        if trace.stopped:
            (self._endless if met_a_limit else self.heavy).add(key)
        else:
            self._steps = max(self._steps, min(_SLACK * trace.steps, 2 * MOST_STEPS))
        self.traces[key] = trace
        return trace

    def passes(self, edited: Files, key: str) -> bool:
        entry = key, frozenset(edited.items())
        if entry not in self._verdicts:
            copies = edited if key in self.heavy else self._copies(edited, self._steps, reports=False)
            self._verdicts[entry], trace = self._run(copies, key, self._steps)
            self.left -= (
                0 if trace.stopped or key in self._endless else self.traces[key].steps // _STEPS_PER_RUN
            )
            self.left -= _UNBOUNDED // 2 * (key in self.heavy)
        return self._verdicts[entry]

    def breaks_any(self, edited: Files, keys: Iterable[str]) -> bool:
        """Counting steps can itself fail a check, such as one that reads the source."""
        return any(not self.passes(edited, key) and self.passes({}, key) for key in keys)

    def _copies(self, edited: Files, steps: int, reports: bool) -> Files:
        return {
            path: self._traced(edited.get(path, data), number, steps, reports=reports)
            for number, (path, data) in enumerate(self._sources.texts.items())
        }

    def _run(self, copies: Files, key: str, steps: int) -> tuple[bool, Trace]:
        reopened, paths = self._bench.reopened, self._sources.paths
        outcome, outputs = self._bench.run(
            {paths[f]: data for f, data in copies.items()}, self._requests[key]
        )
        self.left -= _NEW_SANDBOX * (self._bench.reopened - reopened)
        trace = read_trace(outputs, self._paths)
        self.left -= max(1, len(outputs)) + self._cost_of_a_copy * (copies != self._latest)
        self.left -= (steps if trace.stopped else trace.steps) // _STEPS_PER_RUN
        self.left -= _UNBOUNDED * (outcome.status in _LIMITS)
        self._latest = copies
        return outcome.status == "passed" and not trace.stopped, trace
