"""Finds the serious faults that cost a student least."""

import heapq
import time
from dataclasses import dataclass, field
from fractions import Fraction

from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.grading.survey import plan_for
from fairmark.judge.jobs import TrialJob
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings, Outcome, Plan
from fairmark.mutation.knockouts import find_knockouts
from fairmark.mutation.model import Mutant
from fairmark.mutation.planting import planted
from fairmark.mutation.trials import Trial, trials_for
from fairmark.scoring.points import best_lines
from fairmark.scoring.totals import Scorer

SHOWN = 3
# Faults times checks. Past this, a search that has only a few seconds is not begun.
_MOST_IN_A_HURRY = 600


@dataclass(frozen=True)
class Price:
    fault: Mutant
    points: Fraction
    out_of: Fraction
    failed_checks: int


@dataclass
class _Candidate:
    fault: Mutant
    untried: list[Trial]
    failed: dict[str, Outcome] = field(default_factory=dict)


def cheapest_faults(
    assignment: Assignment, judges: Judges, store: cache.Cache, seconds: float | None = None
) -> list[Price] | None:
    """The cheapest first, one for each function; None if that takes over `seconds`.

    A fault's cost only grows as more checks run. So the one that has cost least so far is always the next
    to run, as far as its next failure, and the costly ones are never run to their end.
    """
    deadline = None if seconds is None else time.monotonic() + seconds
    if not (faults := find_knockouts(assignment)):
        return []
    plan = plan_for(assignment, judges, store)
    if deadline and len(faults) * len(plan.requests) > _MOST_IN_A_HURRY:
        return None
    pricing = _Pricing(assignment, plan, judges, store)
    candidates = [_Candidate(fault, pricing.trials) for fault in faults]
    # At one cost, the fault that puts more lines out of action goes first.
    queue = sorted((Fraction(0), -len(fault.before), number) for number, fault in enumerate(faults))
    found: dict[tuple[str, str], Price] = {}
    while queue and len(found) < SHOWN:
        cost, size, number = heapq.heappop(queue)
        candidate = candidates[number]
        fault = candidate.fault
        if not candidate.untried:
            price = Price(fault, cost, Scorer(assignment, plan).max_score, len(candidate.failed))
            found.setdefault((fault.file, fault.function), price)
        elif deadline and time.monotonic() > deadline:
            return None
        else:
            pricing.run_to_next_failure(candidate)
            heapq.heappush(queue, (pricing.cost(candidate), size, number))
    return list(found.values())


class _Pricing:
    """Grades the last stage's reference, with every option declared."""

    def __init__(self, assignment: Assignment, plan: Plan, judges: Judges, store: cache.Cache) -> None:
        self._assignment, self._plan, self._judges, self._store = assignment, plan, judges, store
        points = {check.key: check.points for check in plan.checks}
        last = [trial for trial in trials_for(assignment, plan, judges, store) if trial.stage is None]
        self.trials = sorted(last, key=lambda trial: -points[trial.request.key])
        # A rule that a later stage replaces earns what its replacements earn.
        self._right = {check.key: Outcome("failed" if check.until else "passed") for check in plan.checks}
        self._full_marks = self._score({})

    def run_to_next_failure(self, candidate: _Candidate) -> None:
        files = planted(candidate.fault, self._assignment, None) or {}
        key = cache.digest("knockout", candidate.fault.identity, [t.signature for t in candidate.untried])
        if (failing := self._store.get(key, dict[str, bool])) is None:
            requests = tuple(trial.request for trial in candidate.untried)
            job = TrialJob(files, requests, self._plan.import_allowances, until_failure=True)
            outcomes = self._judges.examine(job).outcomes
            failing = {check: outcome.is_failure for check, outcome in outcomes.items()}
            if all(outcome.status != "not_graded" for outcome in outcomes.values()):
                self._store.put(key, failing)
        candidate.failed |= {check: Outcome("failed") for check, fails in failing.items() if fails}
        untried = [trial for trial in candidate.untried if trial.request.key not in failing]
        candidate.untried = untried if any(failing.values()) else []

    def cost(self, candidate: _Candidate) -> Fraction:
        return self._full_marks - self._score(candidate.failed)

    def _score(self, failed: dict[str, Outcome]) -> Fraction:
        findings = Findings(None, self._right | failed)
        lines, _ = best_lines(self._plan.checks, findings, self._assignment, {}, {})
        return sum((line.earned + line.waiting for line in lines), Fraction(0))
