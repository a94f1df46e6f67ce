"""Runs checks against each mutant until one fails, the likeliest first."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.judge.jobs import TrialJob
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.mutation.model import Mutant, MutantResult
from fairmark.mutation.planting import planted
from fairmark.mutation.trials import Trial

# A job imports only the test files that it needs, so the favourites get a small one of their own.
_FAVOURITES = 6


@dataclass
class Record:
    """What earlier runs learnt of one mutant."""

    # By the signatures of trials.
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    # The name of the trial that last caught it: still the best guess after everything else has changed.
    catcher: str = ""


class MutantRunner:
    """The order of the checks decides only the cost: a mutant is caught if any of them fails."""

    def __init__(self, assignment: Assignment, store: cache.Cache) -> None:
        self._assignment = assignment
        self._store = store
        self._records: dict[Mutant, Record] = {}
        self._catches: defaultdict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
        self._lock = threading.Lock()

    def run(
        self,
        mutants: Sequence[Mutant],
        trials: list[Trial],
        plan: Plan,
        judges: Judges,
        advance: Callable[[], None],
    ) -> list[MutantResult]:
        for mutant in mutants:
            if mutant not in self._records:
                self._records[mutant] = self._store.get(self._key(mutant), Record) or Record()
                self._note_catch(mutant)
        results = []
        with ThreadPoolExecutor(judges.size) as threads:
            try:
                for result in threads.map(lambda mutant: self._fate(mutant, trials, plan, judges), mutants):
                    results.append(result)
                    advance()
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                judges.close()
                raise
        return results

    def _key(self, mutant: Mutant) -> str:
        return cache.digest("mutant", self._assignment.course, self._assignment.name, mutant.identity)

    def _fate(self, mutant: Mutant, trials: list[Trial], plan: Plan, judges: Judges) -> MutantResult:
        record = self._records[mutant]
        if known := next((trial for trial in trials if trial.signature in record.failed), None):
            return MutantResult(mutant, record.failed[known.signature], from_cache=True)
        versions = {stage: planted(mutant, self._assignment, stage) for stage in {t.stage for t in trials}}
        due = [trial for trial in trials if versions[trial.stage] and trial.signature not in record.passed]
        failure = None
        for batch in self._batches(mutant, due):
            files, requests = versions[batch[0].stage] or {}, tuple(trial.request for trial in batch)
            job = TrialJob(files, requests, plan.import_allowances, until_failure=True)
            outcomes = judges.examine(job).outcomes
            for trial in (trial for trial in batch if trial.request.key in outcomes):
                outcome = outcomes[trial.request.key]
                if outcome.is_failure:
                    failure, record.catcher = outcome.status, trial.name
                    record.failed, record.passed = {**record.failed, trial.signature: failure}, set()
                elif outcome.status != "not_graded":
                    record.passed.add(trial.signature)
            if failure:
                self._note_catch(mutant)
                break
        if due:
            self._store.put(self._key(mutant), record)
        return MutantResult(mutant, failure, from_cache=not due)

    def _note_catch(self, mutant: Mutant) -> None:
        if catcher := self._records[mutant].catcher:
            with self._lock:
                for place in _surroundings(mutant):
                    self._catches[place][catcher] += 1

    def _batches(self, mutant: Mutant, due: list[Trial]) -> Iterator[list[Trial]]:
        """Each is for one stage. Among equals, every test's first case goes before any test's second."""
        catcher = self._records[mutant].catcher
        with self._lock:
            counts = [self._catches[place].copy() for place in _surroundings(mutant)]

        def rank(trial: Trial) -> tuple[object, ...]:
            case = trial.request.key.rpartition("#")[2]
            nearby = [-count[trial.name] for count in counts]
            return trial.name != catcher, *nearby, trial.request.limits.seconds, len(case), case

        ranked = sorted(due, key=rank)
        sure = 1 if ranked and ranked[0].name == catcher else 0
        likely = sure + sum(counts[2][trial.name] > 0 for trial in ranked[sure : sure + _FAVOURITES])
        for part in (ranked[:sure], ranked[sure:likely], ranked[likely:]):
            for stage in dict.fromkeys(trial.stage for trial in part):
                yield [trial for trial in part if trial.stage == stage]


def _surroundings(mutant: Mutant) -> list[tuple[object, ...]]:
    """Its line, its function, its file, and the whole reference."""
    return [(mutant.file, mutant.line), (mutant.file, mutant.function), (mutant.file,), ()]
