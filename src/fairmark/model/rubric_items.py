"""What a marker can say about a manual check with one key."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class RubricItem:
    # The markers' files name it by this.
    title: str
    # On the scale of the check's own `points`. Below 0 for a deduction.
    points: Fraction
