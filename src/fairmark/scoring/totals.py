"""A submission's record: its checks' points, then the gate, the cap, the penalties and the override."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings, Outcome, Plan, PlannedCheck
from fairmark.model.handins import Handin
from fairmark.model.marks import Marks
from fairmark.model.results import (
    FORMAT,
    Adjustment,
    AdjustmentKind,
    CheckResult,
    GroupSummary,
    Header,
    State,
    Status,
    SubmissionResult,
)
from fairmark.model.text import Text, in_english, say
from fairmark.scoring import doubts
from fairmark.scoring.points import NOTHING, Line, best_lines
from fairmark.scoring.rules import CourseRules

# A check's share of a group can be small, so it keeps more places than a total.
_TOTAL_PLACES, _CHECK_PLACES = 2, 4


def rounded(points: Fraction | int, places: int = _TOTAL_PLACES) -> float:
    """Half up, away from zero."""
    whole = math.floor(abs(points) * 10**places + Fraction(1, 2))
    return float((whole if points >= 0 else -whole) / 10**places)


class Scorer:
    def __init__(self, assignment: Assignment, plan: Plan, policy: CourseRules | None = None) -> None:
        self._assignment = assignment
        self._plan = plan
        self._policy = policy
        self._optional = {group.name for group in assignment.groups if group.optional}
        self._maxima = {check.key: rounded(check.points, _CHECK_PLACES) for check in plan.checks}
        self.credited = {check.id for check in plan.checks if check.credit is not None}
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
            is_partial=plan.is_selection or bool(plan.uncounted_checks),
            is_selection=plan.is_selection,
            stage_titles={stage.name: stage.title for stage in assignment.stages},
        )

    def score(
        self, handin: Handin, findings: Findings, marks: Marks, notes: tuple[Text, ...] = ()
    ) -> SubmissionResult:
        def with_disputed(status: Status) -> SubmissionResult:
            return self._score(handin, _settled(findings, disputed, status), marks, notes)

        disputed = {
            check.key: check.id
            for check in self._plan.checks
            if check.key in findings.outcomes and findings.outcomes[check.key].in_doubt
            if check.id not in marks.checks
        }
        if not disputed or doubts.is_answered(doubts.FAIL, marks.use):
            return with_disputed("failed")
        passed, failed = with_disputed("passed"), with_disputed("failed")
        if doubts.is_answered(doubts.PASS, marks.use):
            return passed
        if (passed.exact_score, passed.pending_points) == (failed.exact_score, failed.pending_points):
            return failed
        doubt = doubts.second_opinion(disputed.values(), passed.score, failed.score)
        return doubts.held(with_disputed("pending"), doubt)

    def _score(
        self, handin: Handin, findings: Findings, marks: Marks, notes: tuple[Text, ...]
    ) -> SubmissionResult:
        lines, stage = best_lines(
            self._plan.checks,
            findings,
            self._assignment,
            marks.checks,
            marks.reasons,
            self._plan.is_selection,
        )
        gate = findings.gate if self._assignment.must_compile else None
        if gate:
            lines = [Line(line.check, gate, NOTHING) if _is_gated(line) else line for line in lines]
        result = replace(
            self._identity(handin, marks),
            language=findings.language,
            checks=tuple(map(self._check_result, lines)),
            stage=stage,
            notes=notes + findings.notes + (() if gate else findings.left_out),
            sources=findings.sources,
        )
        if any(line.outcome.status == "not_graded" for line in lines):
            return self._overridden(replace(result, state="not_graded"), None, marks)
        raw = sum((line.earned for line in lines), NOTHING)
        changes = list(self._changes_to(raw, findings))
        score = before_lateness = raw + sum(points for _, points, _ in changes)
        forgiven = []
        if self._policy and (late := self._policy.late_penalty(handin, score, self.max_score)):
            changes.append(("late", -late[0], late[1]))
            costs = self._policy.costs_with_late_days(handin, score, self.max_score)
            forgiven = [max(score - cost + (marks.adjust or 0), NOTHING) for cost in costs]
            score -= late[0]
        if marks.adjust:
            changes.append(_adjusted(score, marks.adjust, marks.reasons.get("adjust")))
            score += changes[-1][1]
        waiting = sum((line.waiting for line in lines if line.waiting), NOTHING)
        result = replace(
            result,
            state="provisional" if waiting else "graded",
            raw_score=rounded(raw),
            adjustments=tuple(_adjustment(*change) for change in changes),
            pending_points=rounded(waiting),
            score=rounded(score),
            exact_score=str(score),
            with_late_days=tuple(map(str, forgiven)),
        )
        return self._with_doubts(self._overridden(result, score, marks), handin, marks, before_lateness)

    def _changes_to(
        self, score: Fraction, findings: Findings
    ) -> Iterator[tuple[AdjustmentKind, Fraction, Text]]:
        assignment = self._assignment
        if findings.gate and assignment.must_compile:
            yield "gate", NOTHING, say("This assignment is marked only if all of its code compiles.")
        if assignment.cap is not None and score > assignment.cap:
            reason = say("The mark is capped at {cap}.", cap=f"{rounded(assignment.cap):g}")
            yield "cap", assignment.cap - score, reason
            score = assignment.cap
        if findings.left_out and (penalty := min(assignment.salvage.penalty, score)):
            yield "salvage", -penalty, say("Part of your code had to be left out before the rest could run.")

    def unscored(
        self,
        handin: Handin,
        state: State,
        marks: Marks,
        notes: tuple[Text, ...] = (),
        language: str | None = None,
    ) -> SubmissionResult:
        """For a student who handed in nothing, or whose work could not be graded. Neither is a zero."""
        outcome = Outcome("not_graded", notes[-1:])
        checks = tuple(self._check_result(Line(check, outcome, NOTHING)) for check in self._plan.checks)
        result = replace(
            self._identity(handin, marks), state=state, language=language, checks=checks, notes=notes
        )
        score = None
        if state == "missing" and self._policy and self._policy.zero_for_missing:
            changes = [_adjusted(NOTHING, marks.adjust, marks.reasons.get("adjust"))] if marks.adjust else []
            score = sum((points for _, points, _ in changes), NOTHING)
            adjustments = tuple(_adjustment(*change) for change in changes)
            result = replace(
                result, raw_score=0, adjustments=adjustments, score=rounded(score), exact_score=str(score)
            )
        return self._with_doubts(self._overridden(result, score, marks), handin, marks, NOTHING)

    def _with_doubts(
        self, result: SubmissionResult, handin: Handin, marks: Marks, score: Fraction
    ) -> SubmissionResult:
        found = self._policy.doubts(handin, marks, score, self.max_score) if self._policy else ()
        return doubts.held(result, *found)

    def _identity(self, handin: Handin, marks: Marks) -> SubmissionResult:
        return SubmissionResult(
            id=handin.id,
            members=handin.members,
            max_score=rounded(self.max_score),
            exact_max_score=str(self.max_score),
            profile=self._assignment.profile,
            name=handin.name,
            lms_ids=dict(handin.lms_ids),
            students=handin.students,
            section=handin.section,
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
        check: PlannedCheck = line.check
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
            pending_points=rounded(line.waiting, _CHECK_PLACES) if line.waiting else 0,
            voided=check.void is not None,
            typed=line.marked_by_a_person,
            in_doubt=line.outcome.in_doubt and line.outcome.status == "pending",
        )


def _is_gated(line: Line) -> bool:
    return line.check.void is None and line.check.credit is None and not line.marked_by_a_person


def _adjusted(score: Fraction, points: Fraction, why: str | None) -> tuple[AdjustmentKind, Fraction, Text]:
    reason = (
        say("Your instructor adjusted the mark: {why}", why=why)
        if why
        else say("Your instructor adjusted the mark.")
    )
    return "adjust", max(points, -score), reason


def _settled(findings: Findings, disputed: Collection[str], status: Status) -> Findings:
    if not disputed:
        return findings
    outcomes = dict(findings.outcomes)
    for key in disputed:
        if status == "passed":
            outcomes[key] = Outcome("passed")
        elif status == "pending":
            reason = say("This may have failed because of how the tests reach your code. A person will look.")
            outcomes[key] = replace(outcomes[key], status=status, reason=(reason, *outcomes[key].reason))
    return replace(findings, outcomes=outcomes)


def _adjustment(kind: AdjustmentKind, points: Fraction, reason: Text) -> Adjustment:
    return Adjustment(kind, rounded(points), str(reason), reason)
