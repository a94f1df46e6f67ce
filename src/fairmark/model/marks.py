"""What people decided about a hand-in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Dispute:
    """A check on which markers disagree."""

    check: str
    question: str
    # The check's points after each answer in the column `use`. Empty if only the desk settles it.
    answers: Mapping[str, Fraction] = field(default_factory=dict)


@dataclass(frozen=True)
class MarkersComment:
    """On a line, or with no file on the work as a whole."""

    text: str
    file: str
    line: int
    # The line as it read.
    source: str
    # The fingerprint of the work that the marker saw.
    work: str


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
    # From the desk. For each of its cells, the fingerprint of the work that the marker saw.
    made_for: Mapping[str, str] = field(default_factory=dict)
    disputes: tuple[Dispute, ...] = ()
    comments: tuple[MarkersComment, ...] = ()
