"""What people decided about a hand-in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Marks:
    """What a person decided about one hand-in."""

    # By check id: the points of a pending check, or those that replace a verdict.
    checks: Mapping[str, Fraction] = field(default_factory=dict)
    # Replaces the final score, after caps and penalties.
    total: Fraction | None = None
    comment: str = ""
    # By check id, "total" or "adjust".
    reasons: Mapping[str, str] = field(default_factory=dict)
    # The answers to doubts, as typed in the column `use`, where semicolons part them.
    use: tuple[str, ...] = ()
    # Added to the score after its penalties.
    adjust: Fraction | None = None
