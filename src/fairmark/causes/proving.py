"""Grades a submission with mends applied, as any hand-in is graded. Nothing else makes a mend proven."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from fairmark.causes.own_sources import OwnSources
from fairmark.causes.records import Discoveries, Explanation, Lead, Mend, Proof
from fairmark.causes.replacements import overlap
from fairmark.grading.candidates import Candidate
from fairmark.grading.judges import Judges
from fairmark.judge.jobs import GradeJob, TrialJob
from fairmark.model.checks import Outcome, Plan
from fairmark.model.files import Files
from fairmark.model.marks import Marks
from fairmark.model.results import CheckResult, SubmissionResult
from fairmark.scoring.totals import Scorer

_MOST_MENDS = 4
Checks = dict[str, CheckResult]


class Prover:
    def __init__(
        self,
        result: SubmissionResult,
        work: Candidate,
        sources: OwnSources,
        leads: Sequence[Lead],
        plan: Plan,
        scorer: Scorer,
        judges: Judges,
    ) -> None:
        self._work, self._sources, self._leads = work, sources, leads
        self._plan, self._scorer, self._judges = plan, scorer, judges
        self._before = {check.key: scored for check, scored in zip(plan.checks, result.checks, strict=True)}
        self._grades: dict[tuple[int, ...], Checks] = {}

    def explanation(self, found: Discoveries) -> Explanation:
        guessed = (next(filter(self._passes_one, guesses), None) for guesses in found.guesses)
        mends: list[Mend] = []
        for mend in filter(None, (*guessed, *found.mends)):
            taken = [one for other in mends for one in other.replacements]
            if len(mends) < _MOST_MENDS and not any(
                overlap(*pair) for pair in product(taken, mend.replacements)
            ):
                mends.append(mend)
        while mends and len(holding := self._holding(mends)) < len(mends):
            mends = holding
        proofs = tuple(self._proof(mend, mends) for mend in mends)
        # One that fails here may have mended only a part, but one that breaks a check points nowhere.
        unproven = [mend for mend in found.mends if mend not in mends and not self._is_known_to_harm(mend)]
        return Explanation(proofs, (*(replace(m.suspect, slip=None) for m in unproven), *found.suspects))

    def _holding(self, mends: list[Mend]) -> list[Mend]:
        """Those that hold alone and together, and leave no check failing that fails for the same cause."""
        together = self._graded(mends)
        holding = [
            mend
            for mend in mends
            if all(together[key].status == "passed" for key in self._akin(mend))
            if not self._harms(alone := self._graded([mend]))
            if all(alone[key].status == "passed" for key in mend.suspect.checks)
        ]
        return holding[:-1] if len(holding) == len(mends) and self._harms(together) else holding

    def _proof(self, mend: Mend, mends: list[Mend]) -> Proof:
        alone, together = self._graded([mend]), self._graded(mends)
        passed = [one for key, one in alone.items() if one.status == together[key].status == "passed"]
        whole = (one.id for one in passed if one.score + one.pending_points >= one.max_score)
        return Proof(mend, frozenset(one.id for one in passed), frozenset(whole))

    def _akin(self, mend: Mend) -> set[str]:
        return {
            key for lead in self._leads if set(lead.checks) & set(mend.suspect.checks) for key in lead.checks
        }

    def _harms(self, after: Checks) -> bool:
        """The mended copy is scored without a person's marks, so what waits for those is not lost."""
        return any(
            after[key].score + after[key].pending_points < was.score
            or (was.status == "passed" and after[key].status not in ("passed", "pending"))
            for key, was in self._before.items()
            if not was.by_a_person
        )

    def _is_known_to_harm(self, mend: Mend) -> bool:
        return (id(mend),) in self._grades and self._harms(self._grades[id(mend),])

    def _passes_one(self, mend: Mend) -> bool:
        """Far cheaper than a whole grade."""
        first = tuple(request for request in self._plan.requests if request.key == mend.suspect.checks[0])
        job = TrialJob(self._files([mend]), first, self._plan.import_allowances, reading=self._work.reading)
        return all(outcome.status == "passed" for outcome in self._judges.examine(job).outcomes.values())

    def _graded(self, mends: Sequence[Mend]) -> Checks:
        if (entry := tuple(map(id, mends))) not in self._grades:
            aimed_at = {key for mend in mends for key in self._akin(mend)}
            # A check that ran into a limit has nothing to lose, and would take as long again.
            slow = {key for lead in self._leads if lead.kind == "limit" for key in lead.checks} - aimed_at
            requests = tuple(request for request in self._plan.requests if request.key not in slow)
            job = GradeJob(
                self._files(mends), requests, self._plan.import_allowances, reading=self._work.reading
            )
            findings = self._judges.examine(job).findings
            outcomes = dict.fromkeys(slow, Outcome("timeout")) | findings.outcomes
            scored = self._scorer.score(self._work.handin, replace(findings, outcomes=outcomes), Marks())
            self._grades[entry] = dict(zip(self._before, scored.checks, strict=True))
        return self._grades[entry]

    def _files(self, mends: Sequence[Mend]) -> Files:
        return self._sources.mended(
            self._work.contents.files, (r for mend in mends for r in mend.replacements)
        )
