"""Groups the checks that lost points by their causes, from what their runs showed and with no further run."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from fairmark.grading.diagnosis import Diagnosis, diagnose
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings, PlannedCheck
from fairmark.model.results import Cause, CheckResult, SubmissionResult
from fairmark.model.text import Text, say

_PLACES = 4


def lost_points(check: CheckResult) -> float:
    if check.status in ("pending", "not_graded"):
        return 0
    return max(0, round(check.max_score - check.score - check.pending_points, _PLACES))


def total_lost(checks: Iterable[CheckResult]) -> float:
    return round(sum(map(lost_points, checks)), 2)


def most_costly_first(causes: Iterable[Cause]) -> tuple[Cause, ...]:
    return tuple(sorted(causes, key=lambda cause: -cause.points))


def with_causes(
    result: SubmissionResult, findings: Findings, checks: Sequence[PlannedCheck], assignment: Assignment
) -> SubmissionResult:
    """`checks` are those of `result`, in its order."""
    result = replace(result, feedback=assignment.feedback)
    if result.state == "not_graded" or not any(map(lost_points, result.checks)):
        return result
    return replace(result, causes=_Grouping(result, findings, checks, assignment).causes())


class _Grouping:
    def __init__(
        self,
        result: SubmissionResult,
        findings: Findings,
        checks: Sequence[PlannedCheck],
        assignment: Assignment,
    ) -> None:
        self._scored = {check.key: scored for check, scored in zip(checks, result.checks, strict=True)}
        self._planned = {check.key: check for check in checks}
        self._groups = {group.name: group for group in assignment.groups}
        self._lost = [key for key, scored in self._scored.items() if lost_points(scored)]
        gate = findings.gate if assignment.must_compile else None
        outcomes = {key: gate or findings.outcomes.get(key) for key in self._lost}
        # Of each check whose own run failed, whatever a rule then made of it.
        self._diagnoses = {
            key: diagnose(self._planned[key], outcome, result.sources, result.language)
            for key, outcome in outcomes.items()
            if outcome and outcome.is_failure and not self._scored[key].by_a_person
        }
        self._own = {
            key: diagnosis
            for key, diagnosis in self._diagnoses.items()
            if (outcome := outcomes[key]) and self._scored[key].reason == outcome.reason
        }
        self._sizes = Counter(diagnosis.identity for diagnosis in self._own.values())

    def causes(self) -> tuple[Cause, ...]:
        members: dict[Hashable, list[str]] = {}
        leads: dict[Hashable, Diagnosis] = {}
        for key in sorted(self._lost, key=lambda key: (key not in self._own, self._scored[key].hidden)):
            diagnosis = self._blamed(key, frozenset()) or self._rule(key)
            leads.setdefault(diagnosis.identity, diagnosis)
            members.setdefault(diagnosis.identity, []).append(key)
        return most_costly_first(self._cause(leads[identity], keys) for identity, keys in members.items())

    def _blamed(self, key: str, asked: frozenset[str]) -> Diagnosis | None:
        """The failure that cost this check its points."""
        if key in self._own:
            return self._own[key]
        if key in asked or self._scored[key].by_a_person:
            return None
        # Code that does not load keeps every stage from being reached. Work that is not begun is no fault.
        if (own := self._diagnoses.get(key)) and (own.identity in self._sizes or own.line is not None):
            return own
        needed = self._needed(self._planned[key])
        found = [self._own[other] for other in needed if other in self._own]
        if not found and len(asked) < len(self._groups) + 1:
            heirs = (other for other in self._planned[key].replacements if other in needed)
            found = list(filter(None, (self._blamed(heir, asked | {key}) for heir in heirs)))
        return max(found, key=lambda diagnosis: self._sizes[diagnosis.identity], default=None)

    def _needed(self, check: PlannedCheck) -> list[str]:
        """The lost checks without which this one cannot earn its points."""
        names = [check.group]
        for name in names:
            names += [n for n in self._groups[name].needs if n not in names] if name in self._groups else []
        if not (check.group in self._groups and self._groups[check.group].all_or_nothing):
            names.pop(0)
        return [key for key in self._lost if self._planned[key].group in names or key in check.replacements]

    def _rule(self, key: str) -> Diagnosis:
        scored = self._scored[key]
        if scored.by_a_person or not scored.remarks:
            return Diagnosis("rule", key, f"rule {key}", say("{message}", message=scored.title))
        remark: Text = scored.remarks[-1]
        return Diagnosis("rule", str(remark), f"rule {remark}", remark)

    def _cause(self, lead: Diagnosis, keys: list[str]) -> Cause:
        ruled = [key for key in keys if key not in self._own and lead.kind != "rule"]
        return Cause(
            title=str(lead.sentence),
            checks=tuple(self._scored[key].id for key in keys),
            points=total_lost(self._scored[key] for key in keys),
            file=lead.file,
            line=lead.line,
            kind=lead.kind,
            sentence=lead.sentence,
            function=lead.function,
            brought_down=tuple(self._scored[key].id for key in ruled),
            key=lead.key,
        )
