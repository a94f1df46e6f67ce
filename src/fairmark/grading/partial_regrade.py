"""`--only`: the results that stay in the output folder are held, unless they are still current."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from fairmark.grading import cache
from fairmark.grading.candidates import candidates, work_fingerprint
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.handins import Contents, Handin
from fairmark.model.results import SubmissionResult
from fairmark.policy import Policy
from fairmark.scoring import doubts
from fairmark.sheets.matching import by_alias, key


def with_earlier(
    handins: Sequence[Handin], earlier: Iterable[SubmissionResult]
) -> tuple[list[Handin], set[str]]:
    """The whole class as it was, with these hand-ins in it; and the ids of those whose files are not here."""
    before = [_as_handin(result) for result in earlier if result.fingerprint or result.state == "not_graded"]
    known, everyone = by_alias(before), {handin.id: handin for handin in before}
    absent = set(everyone)
    given = {handin.id for handin in handins}
    for handin in handins:
        old = known.get(handin.id) or known.get(key(handin.id))
        if old and not handin.lms_ids and (old.id == handin.id or old.id not in given):
            # A folder that the instructor made has neither the download's numbers nor its time.
            times = handin if handin.submitted_at else old
            handin = replace(
                old,
                load=handin.load,
                versions=handin.versions,
                submitted_at=times.submitted_at,
                late=times.late,
            )
        everyone[handin.id] = handin
        absent.discard(handin.id)
    return sorted(everyone.values(), key=lambda handin: handin.id), absent


def _as_handin(result: SubmissionResult) -> Handin:
    moment = datetime.fromisoformat(result.submitted_at) if result.submitted_at else None
    return Handin(result.id, Contents, result.name, result.members, result.lms_ids, moment, result.late)


class Rules:
    """All that decides a mark besides the work."""

    def __init__(self, assignment: Assignment, plan: Plan, policy: Policy, grader: str) -> None:
        self._assignment = assignment
        self._policy = policy
        checks = [
            replace(check, title="", hint="", request=check.request and replace(check.request, effort=1))
            for check in plan.checks
        ]
        groups = [replace(group, title="") for group in assignment.groups]
        scoring = assignment.cap, assignment.salvage, repr(policy.late_rule), policy.zero_for_missing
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
        marks = self._policy.marks_for(_as_handin(result))
        typed = marks.checks, marks.total, marks.use, marks.adjust, *marks.disputes
        return cache.digest(self._shared, typed, str(self._policy.deadline_for(result.id)))[:16]
