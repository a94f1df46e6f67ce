"""What scoring asks of a course's policy."""

from fractions import Fraction
from typing import Protocol

from fairmark.model.handins import Handin
from fairmark.model.marks import Marks
from fairmark.model.results import Doubt
from fairmark.model.text import Text


class CourseRules(Protocol):
    zero_for_missing: bool

    def late_penalty(
        self, handin: Handin, score: Fraction, max_score: Fraction
    ) -> tuple[Fraction, Text] | None: ...

    def costs_with_late_days(
        self, handin: Handin, score: Fraction, max_score: Fraction
    ) -> list[Fraction]: ...

    def doubts(
        self, handin: Handin, marks: Marks, score: Fraction, max_score: Fraction
    ) -> tuple[Doubt, ...]: ...
