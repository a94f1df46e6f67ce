"""`--only`: the results that stay in the output folder are held, unless they are still current."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fairmark.grading import cache
from fairmark.grading.candidates import candidates, work_fingerprint
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.handins import Contents, Handin
from fairmark.model.results import SubmissionResult
from fairmark.policy import Policy
from fairmark.scoring import doubts


class Rules:
    """All that decides a mark besides the work."""

    def __init__(self, assignment: Assignment, plan: Plan, policy: Policy, grader: str) -> None:
        self._assignment = assignment
        self._policy = policy
        checks = [replace(check, title="", hint="") for check in plan.checks]
        groups = [replace(group, title="") for group in assignment.groups]
        scoring = assignment.cap, assignment.salvage, repr(policy.late_rule)
        self._shared = cache.digest(grader, plan.outside, checks, groups, scoring)

    def stamped(self, result: SubmissionResult) -> SubmissionResult:
        return replace(result, rules=self._digest(result))

    def kept(
        self, results: Iterable[SubmissionResult], handins: Mapping[str, Handin]
    ) -> Iterator[SubmissionResult]:
        """A student who is not among `handins` is taken to have handed in nothing new."""
        for result in results:
            result, handin = doubts.released(result, doubts.OUTDATED), handins.get(result.id)
            is_current = result.rules == self._digest(result) and (not handin or self._is_of(handin, result))
            yield result if is_current else doubts.held(result, doubts.OUTDATED)

    def _is_of(self, handin: Handin, result: SubmissionResult) -> bool:
        found = candidates(handin, self._assignment)
        times = [one.handin.submitted_at and one.handin.submitted_at.isoformat() for one in found]
        is_same_work = result.fingerprint == work_fingerprint(found)
        return is_same_work and result.members == handin.members and result.submitted_at in times

    def _digest(self, result: SubmissionResult) -> str:
        owner = Handin(result.id, Contents, result.name, result.members, result.lms_ids)
        marks = self._policy.marks_for(owner)
        typed = marks.checks, marks.total, marks.use
        return cache.digest(self._shared, typed, str(self._policy.deadline_for(result.id)))[:16]
