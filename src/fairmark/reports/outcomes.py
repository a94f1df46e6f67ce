"""How each check counts on a page, and the parts that the score is the sum of."""

from dataclasses import dataclass, replace
from typing import Literal

from fairmark.model.results import CheckResult, Header, SubmissionResult

Outcome = Literal["passed", "failed", "crashed", "limit", "blocked", "pending", "neutral"]
FAULTS: frozenset[Outcome] = frozenset({"failed", "crashed", "limit", "blocked"})
_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    "failed": "failed",
    "crashed": "crashed",
    "blocked": "blocked",
    "pending": "pending",
    "not_graded": "neutral",
}


@dataclass(frozen=True)
class Part:
    """One line of the score's breakdown."""

    title: str
    checks: tuple[CheckResult, ...]
    score: float
    max_score: float
    pending: float
    all_or_nothing: bool
    optional: bool


def outcome(check: CheckResult) -> Outcome:
    """The verdict as a colour. A failure that scoring excused, or an option left out, is neutral."""
    kind = "neutral" if check.voided else _OUTCOMES.get(check.status, "limit")
    is_neutral = check.optional or _excused(check) or is_partly_marked(check)
    return "neutral" if kind in FAULTS and is_neutral else kind


def is_partly_marked(check: CheckResult) -> bool:
    return check.by_a_person and 0 < check.score < check.max_score


def is_failed_option(check: CheckResult) -> bool:
    return check.optional and outcome(replace(check, optional=False)) in FAULTS


def is_ruled(check: CheckResult) -> bool:
    """Whether scoring took the points, for the reason in the remarks, rather than the check's own run."""
    if check.status == "passed":
        return bool(check.remarks) and check.score < check.max_score and not check.pending_points
    return check.status == "blocked" and bool(check.remarks) and check.evidence is None


def in_group_order(header: Header, result: SubmissionResult) -> SubmissionResult:
    """Authors list their groups basics first, whereas test files come in the order of their names."""
    rank = {group.name: index for index, group in enumerate(header.groups)}
    return replace(result, checks=tuple(sorted(result.checks, key=lambda c: rank.get(c.group, len(rank)))))


def parts(header: Header, result: SubmissionResult) -> list[Part]:
    groups = {group.name: group for group in header.groups}
    members: dict[str, list[CheckResult]] = {name: [] for name in groups}
    for check in result.checks:
        members.setdefault(check.group, []).append(check)
    return [
        Part(
            title=group.title or name if (group := groups.get(name)) else name,
            checks=tuple(checks),
            score=sum(check.score for check in checks),
            max_score=sum(check.max_score for check in checks),
            pending=sum(c.max_score if c.status == "pending" else c.pending_points for c in checks),
            all_or_nothing=bool(group and group.all_or_nothing),
            optional=all(check.optional for check in checks),
        )
        for name, checks in members.items()
        if checks
    ]


def _excused(check: CheckResult) -> bool:
    return bool(check.remarks) and check.score >= check.max_score
