"""What each check is worth to a marker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from fairmark.model.assignment import Settings
from fairmark.model.checks import Plan


@dataclass(frozen=True)
class Criterion:
    title: str
    # The scale on which it is marked, and its items are written.
    points: Fraction
    # What that comes to in the score, which a group's weight may change.
    worth: Fraction
    is_manual: bool = False
    # By title, as assignment.toml has them.
    items: dict[str, Fraction] = field(default_factory=dict)

    def total(self, points_of_items: Iterable[Fraction]) -> Fraction:
        """Items are taken off full marks, unless the rubric has only items that give points."""
        counts_up = any(self.items.values()) and min(self.items.values()) >= 0
        start = Fraction(0) if counts_up else self.points
        return min(max(sum(points_of_items, start), Fraction(0)), self.points)

    def in_score(self, points: Fraction) -> Fraction:
        return points * self.worth / self.points if self.points else Fraction(0)

    def on_own_scale(self, score: Fraction) -> Fraction:
        return min(score, self.worth) * self.points / self.worth if self.worth else Fraction(0)


# By check id.
Criteria: TypeAlias = Mapping[str, Criterion]


def criteria_of(plan: Plan, manual: Mapping[str, Settings]) -> dict[str, Criterion]:
    criteria = {}
    for check in plan.checks:
        settings = Settings() if check.request else manual[check.id.partition("::")[2]]
        items = {item.title: item.points for item in settings.items or ()}
        is_asked_for = not check.request and check.void is None
        scale = settings.points or (Fraction(1) if items else check.points)
        criteria[check.id] = Criterion(check.title, scale, check.points, is_asked_for, items)
    return criteria
