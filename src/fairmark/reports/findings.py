"""A submission's causes as its reader meets them: each with its checks, its cost and its words."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace

from fairmark.model import faults
from fairmark.model.results import Cause, CheckResult, Evidence, Frame, SubmissionResult
from fairmark.model.text import Text, in_english, say
from fairmark.reports.outcomes import FAULTS, is_failed_option, is_ruled, outcome
from fairmark.reports.wording import Wording


@dataclass(frozen=True)
class Finding:
    cause: Cause
    # The best example first.
    checks: tuple[CheckResult, ...]
    sources: Mapping[str, str]
    # What it took from the maximum, and the extra credit that it kept from being earned.
    lost: float
    optional_points: float

    @property
    def lead(self) -> CheckResult:
        return self.checks[0]

    @property
    def is_optional(self) -> bool:
        return all(check.optional for check in self.checks)

    @property
    def has_example(self) -> bool:
        return self.cause.kind not in ("hidden", "rule") or self.lead.by_a_person

    @property
    def hint(self) -> str:
        """A hint about one rule would mislead where the code stopped before it came to that rule."""
        if self.cause.kind == "blocked" and self.cause.line:
            return ""
        is_shared = all(check.hint == self.lead.hint for check in self.checks)
        return self.lead.hint if is_shared or self.cause.kind == "wrong" else ""

    @property
    def place(self) -> Frame | None:
        cause = self.cause
        return Frame(cause.file, cause.line, cause.function) if cause.file and cause.line else None

    @property
    def is_certain(self) -> bool:
        """No proof is needed of a line at which the code could not be loaded."""
        return self.cause.proven or self.cause.kind == "blocked"

    @property
    def assurance(self) -> Text | None:
        """How far the place can be trusted."""
        if self.cause.proven:
            return say("fairmark tried a small change here: it mended these checks, and broke no other.")
        if self.is_certain or not self.place:
            return None
        if self.cause.kind in ("exception", "missing") and self._is_where_it_stopped:
            return say("Your code stopped here. The mistake itself may be in a line that ran earlier.")
        return say("This is the likeliest line, but that is not proven.")

    def title(self, words: Wording) -> str:
        """What is wrong."""
        return words(self.cause.sentence) if self.cause.sentence else self.cause.title

    def headline(self, words: Wording) -> str:
        """Where to look, if that is known."""
        cause, points = self.cause, round(self.lost + self.optional_points, 2) or self.lost
        if self.place:
            place = say("{file}, line {line}", file=cause.file, line=cause.line)
            stake = _stake_in_line(words.share(points), self.is_certain)
        elif cause.file and cause.function:
            place = say("{file}, in {function}", file=cause.file, function=cause.function)
            stake = _stake_in_function(words.share(points))
        else:
            return words(cause.slip) if cause.slip else self.title(words)
        return f"{words(place)}: {words(stake)}" if points else words(place)

    def subtitle(self, words: Wording) -> str:
        """What the headline has left unsaid."""
        told = words(self.cause.slip) if self.cause.slip else self.title(words)
        return "" if told == self.headline(words) else told

    def extent(self, words: Wording) -> str:
        count = len(self.checks)
        facts = [say("{count} checks", count=count)] * (count > 1)
        if self.optional_points and not self.is_optional:
            facts.append(say("also {points} in optional parts", points=words.share(self.optional_points)))
        return ", ".join(map(words, facts))

    def example(self, words: Wording) -> CheckResult:
        """The first check, less what the finding itself has told."""
        lead, evidence = self.lead, self.lead.evidence or Evidence()
        headings = (self.headline(words), self.subtitle(words))
        reason = tuple(sentence for sentence in lead.reason if words(sentence) not in headings)
        if self._is_where_it_stopped:
            reason = tuple(sentence for sentence in reason if sentence not in faults.where(evidence.frames))
            evidence = replace(evidence, frames=evidence.frames if evidence.frames[1:] else ())
        message = "" if lead.reason or lead.message in headings else lead.message
        return replace(lead, reason=reason, message=message, hint=self.hint, evidence=evidence)

    @property
    def _is_where_it_stopped(self) -> bool:
        frames = self.lead.evidence.frames if self.lead.evidence else ()
        return any((last.file, last.line) == (self.cause.file, self.cause.line) for last in frames[-1:])


def findings(result: SubmissionResult) -> list[Finding]:
    """What the student must fix."""
    return [one for one in all_findings(result) if not (one.is_optional or one.lead.by_a_person)]


def all_findings(result: SubmissionResult) -> list[Finding]:
    """The most costly first, but last those that give no place to look. They add up to what was lost."""
    if result.score is None:
        return []
    checks = {check.id: check for check in result.checks}
    order = {id: index for index, id in enumerate(checks)}
    covered = {id for cause in result.causes for id in cause.checks}
    found = []
    for cause in (*result.causes, *_unexplained(c for c in result.checks if c.id not in covered)):
        if members := tuple(checks[id] for id in cause.checks if id in checks):
            lost = sum(_lost(check) for check in members if not check.optional)
            optional = round(sum(_lost(check) for check in members if check.optional), 2)
            found.append(Finding(cause, members, result.sources, lost, optional))
    found.sort(key=lambda one: (_vagueness(one), -round(one.lost, 2), not one.place, order[one.lead.id]))
    shares = _hundredths([one.lost for one in found])
    return [replace(one, lost=share or one.lost) for one, share in zip(found, shares, strict=True)]


def _unexplained(checks: Iterable[CheckResult]) -> list[Cause]:
    """Failures that cost nothing have no cause in the record, nor has any in an older record."""
    alike: dict[Hashable, list[CheckResult]] = {}
    for check in checks:
        if _lost(check) or outcome(check) in FAULTS or is_failed_option(check):
            cause = _cause_of(check)
            alike.setdefault((cause.kind, cause.key), []).append(check)
    return [replace(_cause_of(same[0]), checks=tuple(c.id for c in same)) for same in alike.values()]


def _cause_of(check: CheckResult) -> Cause:
    if check.by_a_person:
        return Cause(check.title, (), 0, kind="rule", key=check.id)
    if is_ruled(check):
        return Cause("", (), 0, kind="rule", sentence=check.remarks[-1], key=in_english(check.remarks))
    if check.hidden and not (check.message or check.evidence):
        return Cause("", (), 0, kind="hidden", sentence=say("Hidden checks found a fault."))
    if check.status == "blocked" and check.message:
        sentence = next(iter(check.reason), None)
        return Cause(check.message, (), 0, kind="blocked", sentence=sentence, key=check.message)
    return Cause(check.title, (), 0, key=check.id.partition("[")[0])


def _lost(check: CheckResult) -> float:
    if check.status in ("pending", "not_graded"):
        return 0
    return max(0, round(check.max_score - check.score - check.pending_points, 4))


def _vagueness(finding: Finding) -> int:
    if not finding.lost:
        return 3
    return 0 if finding.place else {"hidden": 1, "rule": 2}.get(finding.cause.kind, 0)


def _hundredths(amounts: list[float]) -> list[float]:
    """Rounded so that they keep their sum: the largest remainders go up."""
    exact = [round(amount * 100, 4) for amount in amounts]
    whole = [math.floor(amount) for amount in exact]
    by_remainder = sorted(range(len(exact)), key=lambda index: whole[index] - exact[index])
    for index in by_remainder[: round(sum(exact)) - sum(whole)]:
        whole[index] += 1
    return [amount / 100 for amount in whole]


def _stake_in_line(points: str, is_certain: bool) -> Text:
    if is_certain:
        if points == "1":
            return say("1 point depends on this line")
        return say("{points} points depend on this line", points=points)
    if points == "1":
        return say("1 point probably depends on this line")
    return say("{points} points probably depend on this line", points=points)


def _stake_in_function(points: str) -> Text:
    if points == "1":
        return say("1 point probably depends on this function")
    return say("{points} points probably depend on this function", points=points)
