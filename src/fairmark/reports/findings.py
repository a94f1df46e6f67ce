"""Sorts a submission's checks into the few things that there are to fix, the most useful first."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from fairmark.model.results import CheckResult, Header, SubmissionResult
from fairmark.model.text import Text, in_english, say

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
Kind = Literal["cause", "cases", "hidden", "rule"]


@dataclass(frozen=True)
class Finding:
    """Checks that lost points for one cause, as cases of one test, while hidden, or by one scoring rule."""

    kind: Kind
    checks: tuple[CheckResult, ...]

    @property
    def lead(self) -> CheckResult:
        return self.checks[0]

    @property
    def lost(self) -> float:
        return sum(check.max_score - check.score for check in self.checks)

    @property
    def shared(self) -> bool:
        return self.kind == "cause" and len(self.checks) > 1

    @property
    def hint(self) -> str:
        """A hint about one check would mislead about a cause that stops many."""
        misleads = self.shared and any(check.hint != self.lead.hint for check in self.checks)
        return "" if misleads else self.lead.hint

    @property
    def extent(self) -> Text | None:
        count = len(self.checks)
        if self.kind == "hidden":
            return say("1 hidden check") if count == 1 else say("{count} hidden checks", count=count)
        if count == 1:
            return None
        if self.kind == "cause":
            return say("One cause, {count} checks", count=count)
        if self.kind == "rule":
            return say("{count} checks", count=count)
        return say("{count} cases of one test", count=count)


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


def partly_marked(result: SubmissionResult) -> list[Finding]:
    return [Finding("rule", (check,)) for check in result.checks if is_partly_marked(check)]


def in_group_order(header: Header, result: SubmissionResult) -> SubmissionResult:
    """Authors list their groups basics first, whereas test files come in the order of their names."""
    rank = {group.name: index for index, group in enumerate(header.groups)}
    return replace(result, checks=tuple(sorted(result.checks, key=lambda c: rank.get(c.group, len(rank)))))


def findings(result: SubmissionResult) -> list[Finding]:
    return _grouped(check for check in result.checks if outcome(check) in FAULTS)


def withheld(result: SubmissionResult) -> list[Finding]:
    """Checks that passed and still lost points, as in an all-or-nothing group."""
    return _grouped(c for c in result.checks if c.status == "passed" and is_ruled(c) and not c.optional)


def is_ruled(check: CheckResult) -> bool:
    """Whether scoring took the points, for the reason in the remarks, rather than the check's own run."""
    if check.status == "passed":
        return bool(check.remarks) and check.score < check.max_score and not check.pending_points
    return check.status == "blocked" and bool(check.remarks) and check.evidence is None


def optional_findings(result: SubmissionResult) -> list[Finding]:
    return _grouped(
        check
        for check in result.checks
        if check.optional and _OUTCOMES.get(check.status, "limit") in FAULTS
        if not _excused(check) and not is_partly_marked(check)
    )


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


def _grouped(failures: Iterable[CheckResult]) -> list[Finding]:
    causes: dict[tuple[Kind, Hashable], list[CheckResult]] = {}
    for check in failures:
        causes.setdefault(_cause(check), []).append(check)
    return sorted((Finding(kind, tuple(checks)) for (kind, _), checks in causes.items()), key=_urgency)


def _cause(check: CheckResult) -> tuple[Kind, Hashable]:
    if is_ruled(check):
        return "rule", in_english(check.remarks)
    if check.hidden and not (check.message or check.evidence):
        return "hidden", None
    if check.status == "failed":
        return "cases", check.id.partition("[")[0]
    evidence = check.evidence
    if evidence and evidence.frames and check.status != "blocked":
        frame = evidence.frames[-1]
        # A limit stops a loop at any of its lines.
        return "cause", (
            check.status,
            frame.file,
            frame.line if check.status == "crashed" else frame.function,
        )
    if check.status in ("blocked", "crashed"):
        return "cause", (check.status, check.message, evidence.detail if evidence else "")
    # Nothing says where the limit was met, so nothing shows that two tests met it for one cause.
    return "cases", (check.status, check.id.partition("[")[0])


def _urgency(finding: Finding) -> tuple[int, float]:
    """What keeps checks from running comes first, and what cost nothing last. The rest keep their order."""
    if finding.kind in ("hidden", "rule"):
        return (2 if finding.kind == "hidden" else 3), 0
    if not finding.lost:
        return 4, 0
    return (0, -finding.lost) if finding.shared or finding.lead.status == "blocked" else (1, 0)
