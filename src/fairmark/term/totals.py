"""One student's marks for the term: late days spent, the lowest dropped, and the weighted total."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from fairmark.model.errors import CourseError
from fairmark.model.results import State, Student, SubmissionResult
from fairmark.term.rules import Category, TermRules
from fairmark.term.students import Enrolled

_NOTHING = Fraction(0)
_BEHIND_BELOW, _RECENT = Fraction(1, 2), 2


@dataclass(frozen=True)
class Mark:
    state: State
    # What counts so far, which is 0 for work that is missing.
    score: Fraction
    maximum: Fraction
    is_zero_by_policy: bool = False
    late_days: int = 0
    dropped: bool = False

    @property
    def is_unfinished(self) -> bool:
        return self.state in ("provisional", "not_graded")

    @property
    def share(self) -> Fraction:
        return self.score / self.maximum if self.maximum else _NOTHING


@dataclass(frozen=True)
class Standing:
    student: Student
    # By assignment, in the order given.
    marks: Mapping[str, Mark]
    total: Fraction

    @property
    def is_unfinished(self) -> bool:
        return any(mark.is_unfinished for mark in self.marks.values())

    @property
    def is_behind(self) -> bool:
        """The latest assignment is missing, or the latest two that are settled average under half."""
        recent = [mark for mark in self.marks.values() if not mark.is_unfinished][-_RECENT:]
        is_low = sum(mark.share for mark in recent) < _BEHIND_BELOW * len(recent)
        return is_low or list(self.marks.values())[-1].state == "missing"


class Totals:
    def __init__(self, rules: TermRules, maxima: Mapping[str, Fraction]) -> None:
        self._rules = rules
        self._maxima = maxima
        self._weights = {name: rules.weights.get(name, maximum) for name, maximum in maxima.items()}
        self.maximum = sum(map(self._weight_of, rules.categories), _NOTHING)

    def standing(self, enrolled: Enrolled) -> Standing:
        marks = {name: _mark(enrolled.results.get(name), most) for name, most in self._maxima.items()}
        marks |= self._with_late_days(enrolled.results, marks)
        total = _NOTHING
        for category in self._rules.categories:
            kept, share = self._best(category, marks)
            total += share * self._weight_of(category)
            marks |= {name: replace(marks[name], dropped=name not in kept) for name in category.assignments}
        return Standing(enrolled.student, marks, total)

    def _kept_count(self, category: Category) -> int:
        """Early in the term, one mark always counts."""
        return max(1, len(category.assignments) - category.drop_lowest)

    def _weight_of(self, category: Category) -> Fraction:
        weights = sorted((self._weights[name] for name in category.assignments), reverse=True)
        return (
            sum(weights[: self._kept_count(category)], _NOTHING)
            if category.weight is None
            else category.weight
        )

    def _best(self, category: Category, marks: Mapping[str, Mark]) -> tuple[Sequence[str], Fraction]:
        """Where weights differ, the lowest mark is not always the best to drop (Dinkelbach's method)."""
        counting = [name for name in category.assignments if self._weights[name]]
        weightless = [name for name in category.assignments if not self._weights[name]]
        share, count = _NOTHING, max(1, len(counting) - category.drop_lowest)
        while counting:
            counting.sort(key=lambda name: self._weights[name] * (share - marks[name].share))
            kept = counting[:count]
            earned = sum(self._weights[name] * marks[name].share for name in kept)
            better = earned / sum((self._weights[name] for name in kept), _NOTHING)
            if better == share:
                return [*kept, *weightless], share
            share = better
        return weightless, share

    def _with_late_days(
        self, results: Mapping[str, SubmissionResult], marks: Mapping[str, Mark]
    ) -> dict[str, Mark]:
        """They go to the assignments in order, and only where they win points back."""
        left, changed = self._rules.late_days, {}
        for name in marks if left else ():
            kinds = {change.kind for change in results[name].adjustments} if name in results else set()
            if "late" not in kinds or "override" in kinds:
                continue
            if not results[name].with_late_days:
                raise CourseError(f"The results of {name} do not say how late the work was. Grade it again.")
            scores = [marks[name].score, *map(Fraction, results[name].with_late_days)][: left + 1]
            days = scores.index(max(scores))
            changed[name] = replace(marks[name], score=scores[days], late_days=days)
            left -= days
        return changed


def _mark(result: SubmissionResult | None, maximum: Fraction) -> Mark:
    if result is None:
        return Mark("missing", _NOTHING, maximum)
    score = Fraction(result.exact_score or str(result.score or 0))
    return Mark(result.state, score, maximum, result.state == "missing" and result.score is not None)
