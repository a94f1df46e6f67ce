"""A submission's record: its checks' points, then the gate, the cap, the penalty and the override."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from fairmark.checks.model import Check, Findings, Outcome, Plan
from fairmark.course.model import Assignment
from fairmark.intake.model import Handin
from fairmark.results import FORMAT, Adjustment, CheckResult, GroupSummary, Header, State, SubmissionResult
from fairmark.scoring.points import NOTHING, Line, best_lines
from fairmark.scoring.policy import Marks, Policy
from fairmark.text import Text, in_english, say

# A check's share of a group can be small, so it keeps more places than a total.
_TOTAL_PLACES, _CHECK_PLACES = 2, 4


def rounded(points: Fraction | int, places: int = _TOTAL_PLACES) -> float:
    """Half up, away from zero."""
    whole = math.floor(abs(points) * 10**places + Fraction(1, 2))
    return float((whole if points >= 0 else -whole) / 10**places)


class Scorer:
    def __init__(self, assignment: Assignment, plan: Plan, policy: Policy | None = None) -> None:
        self._assignment = assignment
        self._plan = plan
        self._policy = policy
        self._optional = {group.name for group in assignment.groups if group.optional}
        self._maxima = {check.key: rounded(check.points, _CHECK_PLACES) for check in plan.checks}
        required = sum((check.points for check in plan.checks if check.group not in self._optional), NOTHING)
        self.max_score = required if assignment.cap is None else min(required, assignment.cap)

    @property
    def maxima(self) -> dict[str, float]:
        """By check id, as the record has them."""
        return {check.id: self._maxima[check.key] for check in self._plan.checks}

    def header(self, sandbox: str, warnings: Sequence[str] = ()) -> Header:
        assignment, plan = self._assignment, self._plan
        groups = tuple(
            GroupSummary(
                group.name,
                group.title,
                rounded(sum(check.points for check in plan.checks if check.group == group.name)),
                group.all_or_nothing,
                group.optional,
            )
            for group in assignment.groups
        )
        caveats = plan.caveats
        if sandbox == "none":
            caveats += (say("This ran without a sandbox: only time and output were limited."),)
        return Header(
            format=FORMAT,
            assignment=assignment.name,
            sandbox=sandbox,
            title=assignment.title,
            locale=assignment.locale,
            groups=groups,
            uncounted_checks=plan.uncounted_checks,
            uncounted_points=rounded(plan.uncounted_points),
            caveats=caveats,
            warnings=tuple(warnings),
        )

    def score(self, handin: Handin, findings: Findings, notes: tuple[Text, ...] = ()) -> SubmissionResult:
        marks = self._marks(handin)
        lines, stage = best_lines(self._plan.checks, findings, self._assignment, marks.checks, marks.reasons)
        gate = findings.gate if self._assignment.must_compile else None
        if gate:
            lines = [Line(line.check, gate, NOTHING) if _is_gated(line) else line for line in lines]
        result = replace(
            self._identity(handin, marks),
            language=findings.language,
            checks=tuple(map(self._check_result, lines)),
            stage=stage,
            notes=notes + findings.notes,
            sources=findings.sources,
        )
        if any(line.outcome.status == "not_graded" for line in lines):
            return self._overridden(replace(result, state="not_graded"), None, marks)
        raw = score = sum((line.earned for line in lines), NOTHING)
        adjustments = []
        if gate:
            reason = say("This assignment is marked only if all of its code compiles.")
            adjustments.append(_adjustment("gate", NOTHING, reason))
        if self._assignment.cap is not None and score > self._assignment.cap:
            cap = self._assignment.cap
            adjustments.append(
                _adjustment("cap", cap - score, say("The mark is capped at {cap}.", cap=f"{rounded(cap):g}"))
            )
            score = cap
        if self._policy and (late := self._policy.late_penalty(handin, score, self.max_score)):
            adjustments.append(_adjustment("late", -late[0], late[1]))
            score -= late[0]
        waiting = sum((line.waiting for line in lines), NOTHING)
        result = replace(
            result,
            state="provisional" if waiting else "graded",
            raw_score=rounded(raw),
            adjustments=tuple(adjustments),
            pending_points=rounded(waiting),
            score=rounded(score),
            exact_score=str(score),
        )
        return self._overridden(result, score, marks)

    def unscored(
        self, handin: Handin, state: State, notes: tuple[Text, ...] = (), language: str | None = None
    ) -> SubmissionResult:
        """For a student who handed in nothing, or whose work could not be graded. Neither is a zero."""
        marks = self._marks(handin)
        outcome = Outcome("not_graded", notes[-1:])
        checks = tuple(self._check_result(Line(check, outcome, NOTHING)) for check in self._plan.checks)
        result = replace(
            self._identity(handin, marks), state=state, language=language, checks=checks, notes=notes
        )
        return self._overridden(result, None, marks)

    def _marks(self, handin: Handin) -> Marks:
        return self._policy.marks_for(handin) if self._policy else Marks()

    def _identity(self, handin: Handin, marks: Marks) -> SubmissionResult:
        return SubmissionResult(
            id=handin.id,
            members=handin.members,
            max_score=rounded(self.max_score),
            exact_max_score=str(self.max_score),
            profile=self._assignment.profile,
            name=handin.name,
            lms_ids=dict(handin.lms_ids),
            submitted_at=handin.submitted_at.isoformat() if handin.submitted_at else None,
            late=handin.late,
            comment=marks.comment,
        )

    def _overridden(self, result: SubmissionResult, score: Fraction | None, marks: Marks) -> SubmissionResult:
        if marks.total is None:
            return result
        why = marks.reasons.get("total")
        reason = (
            say("Your instructor set the mark: {why}", why=why)
            if why
            else say("Your instructor set the mark.")
        )
        return replace(
            result,
            state="graded",
            raw_score=result.raw_score or 0,
            adjustments=(*result.adjustments, _adjustment("override", marks.total - (score or 0), reason)),
            pending_points=0,
            score=rounded(marks.total),
            exact_score=str(marks.total),
        )

    def _check_result(self, line: Line) -> CheckResult:
        check: Check = line.check
        most = self._maxima[check.key]
        return CheckResult(
            id=check.id,
            title=check.title,
            status=line.outcome.status,
            score=most if line.earned == check.points else rounded(line.earned, _CHECK_PLACES),
            max_score=most,
            hidden=check.hidden,
            message=in_english(line.outcome.reason),
            reason=line.outcome.reason,
            hint="" if line.outcome.status == "passed" else check.hint,
            group=check.group,
            optional=check.group in self._optional,
            by_a_person=line.marked_by_a_person and not (line.outcome.reason or line.outcome.evidence),
            remarks=line.remarks,
            evidence=line.outcome.evidence,
        )


def _is_gated(line: Line) -> bool:
    return line.check.void is None and not line.marked_by_a_person


def _adjustment(
    kind: Literal["cap", "gate", "late", "override"], points: Fraction, reason: Text
) -> Adjustment:
    return Adjustment(kind, rounded(points), str(reason), reason)
