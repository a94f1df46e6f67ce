"""What each check earns, given its outcome, its group, the stage and the marks sheet."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from fairmark.model.assignment import Assignment, Group, Stage
from fairmark.model.checks import Findings, Outcome, PlannedCheck
from fairmark.model.text import Text, say

NOTHING = Fraction(0)
_WAITING = Outcome("pending", (say("A person will mark this."),))


@dataclass(frozen=True)
class Line:
    check: PlannedCheck
    outcome: Outcome
    earned: Fraction
    remarks: tuple[Text, ...] = ()
    # Points that it may yet earn, once a person has looked.
    waiting: Fraction = NOTHING
    marked_by_a_person: bool = False

    @property
    def share(self) -> Fraction:
        if self.check.points:
            return self.earned / self.check.points
        return Fraction(self.outcome.status == "passed" or self.check.void is not None)


def best_lines(
    checks: Sequence[PlannedCheck],
    findings: Findings,
    assignment: Assignment,
    marked: Mapping[str, Fraction],
    reasons: Mapping[str, str],
    is_selection: bool = False,
) -> tuple[list[Line], str | None]:
    """The lines at the declared stage, or else at the earliest of the best.

    Checks chosen by `-k` that skip a stage cannot tell it, so then it is the latest, which hides no failure.
    """
    lines = [_line(check, findings, marked.get(check.id), reasons.get(check.id)) for check in checks]
    stages = assignment.stages
    if not stages:
        return _with_groups(lines, assignment.groups), None
    names = [stage.name for stage in stages]
    declared = [stage for stage in stages if stage.name == findings.declared_stage]
    skips_a_stage = is_selection and {check.stage or names[0] for check in checks} < set(names)
    tried = [
        (_with_groups(_at_stage(lines, names, stage, is_selection), assignment.groups), stage.name)
        for stage in declared or (stages[::-1] if skips_a_stage else stages)
    ]
    return max(tried, key=lambda entry: sum(line.earned + line.waiting for line in entry[0]))


def _line(check: PlannedCheck, findings: Findings, mark: Fraction | None, reason: str | None) -> Line:
    if check.void is not None:
        return Line(
            check, Outcome("passed"), NOTHING, (say("This check does not count: {why}", why=check.void),)
        )
    if check.credit is not None:
        remark = say("Everyone gets the points of this check: {why}", why=check.credit)
        return Line(check, Outcome("passed"), check.points, (remark,))
    outcome = findings.outcomes[check.key] if check.request else _WAITING
    if mark is not None:
        remark = (
            say("Marked by your instructor: {why}", why=reason)
            if reason
            else say("Marked by your instructor.")
        )
        if outcome.status in ("pending", "not_graded"):
            outcome = Outcome("passed" if mark >= check.points else "failed")
        return Line(check, outcome, mark, (remark,), marked_by_a_person=True)
    earned = check.points if outcome.status == "passed" else check.points * outcome.share
    return Line(check, outcome, earned, waiting=check.points if outcome.status == "pending" else NOTHING)


def _at_stage(lines: list[Line], names: list[str], stage: Stage, is_selection: bool) -> list[Line]:
    reached = names.index(stage.name)
    scored: dict[str, Line] = {}
    # What stops this stage or the next, such as a syntax error, is the true reason for later ones too.
    obstacles = {
        _hashable(line.outcome.reason)
        for line in lines
        if line.outcome.status in ("blocked", "crashed")
        and (line.check.stage or names[0]) in names[: reached + 2]
    }
    # Latest first, so that a replacement is settled before the check that it replaces.
    for line in sorted(lines, key=lambda line: -names.index(line.check.stage or names[0])):
        check = line.check
        ahead = names.index(check.stage or names[0]) - reached
        if line.marked_by_a_person or check.void is not None or check.credit is not None:
            pass
        elif ahead > 0:
            is_shown = ahead == 1 or is_selection or _hashable(line.outcome.reason) in obstacles
            line = _not_reached(line, stage.title, is_shown)
        elif check.until and names.index(check.until) <= reached and line.share < 1:
            heirs = [scored[key] for key in check.replacements if key in scored]
            heirs = [heir for heir in heirs if names.index(heir.check.stage or names[0]) <= reached]
            counted = [heir for heir in heirs if heir.check.void is None]
            if heirs and not counted:
                counted = _instead_of_voided(lines, names, check.until, stage.name)
            line = _superseded(line, counted)
        scored[check.key] = line
    return [scored[line.check.key] for line in lines]


def _hashable(reason: Sequence[Text]) -> Hashable:
    return tuple((text.template, frozenset(text.values.items())) for text in reason)


def _not_reached(line: Line, stage: str, is_shown: bool) -> Line:
    """The next stage's failures say what to do next. Those of stages beyond it would only be noise."""
    if is_shown and line.outcome.status not in ("passed", "pending"):
        return replace(line, earned=NOTHING)
    sentence = say("This belongs to a later stage than the one that was graded ({stage}).", stage=stage)
    return Line(line.check, Outcome("blocked", (sentence,)), NOTHING, (sentence,))


def _instead_of_voided(lines: list[Line], names: list[str], until: str, stage: str) -> list[Line]:
    """Voiding a check must not cost the points of the rule that it replaces."""
    reached = names[: names.index(stage) + 1]
    standing = [
        line
        for line in lines
        if line.check.void is None
        and (line.check.stage or names[0]) in reached
        and line.check.until not in reached
    ]
    return [line for line in standing if line.check.stage == until] or standing


def _superseded(line: Line, heirs: list[Line]) -> Line:
    share = waiting = NOTHING
    if total := sum((heir.check.points for heir in heirs), NOTHING):
        share, waiting = (
            sum(heir.earned for heir in heirs) / total,
            sum(heir.waiting for heir in heirs) / total,
        )
    elif heirs:
        share = sum((heir.share for heir in heirs), NOTHING) / len(heirs)
    remark = say("A later stage replaces this rule, so it earns what the checks that replace it earn.")
    outcome = Outcome("passed") if share >= 1 else Outcome("pending" if waiting else "blocked", (remark,))
    points = line.check.points
    return Line(line.check, outcome, points * min(share, Fraction(1)), (remark,), points * waiting)


def _with_groups(lines: list[Line], groups: Sequence[Group]) -> list[Line]:
    for group in groups:
        if group.all_or_nothing:
            remark = say("This group earns its points only when all of its checks pass.")
            lines = _depending(lines, group.name, [group.name], remark)
    titles = {group.name: group.title for group in groups}
    # Once for each group, so that a need of a need is settled too, in whatever order they are written.
    for group in [group for group in groups if group.needs] * len(groups):
        remark = say(
            "This earns points only with full marks in: {groups}.",
            groups=", ".join(titles[n] for n in group.needs),
        )
        lines = _depending(lines, group.name, group.needs, remark)
    return lines


def _depending(lines: list[Line], group: str, needed: Sequence[str], remark: Text) -> list[Line]:
    """Withhold a group's points unless the needed groups are whole."""
    short = [line for line in lines if line.check.group in needed and line.share < 1]
    if not short:
        return lines
    may_yet = all(line.waiting for line in short)

    def withheld(line: Line) -> Line:
        if line.check.group != group or line.marked_by_a_person or line.check.credit is not None:
            return line
        remarks = (*line.remarks, remark) if line.earned or (line.waiting and not may_yet) else line.remarks
        moot = line.outcome.status == "pending" and not may_yet
        outcome = Outcome("blocked", (remark,)) if moot else line.outcome
        return Line(line.check, outcome, NOTHING, remarks, (line.earned + line.waiting) * may_yet)

    return list(map(withheld, lines))
