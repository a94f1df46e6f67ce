"""Ends a check that has earned only part of its points."""

from fractions import Fraction

from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.model.text import Text


class PartialCredit(Fault):
    def __init__(self, share: Fraction, *reason: Text, frames: tuple[Frame, ...] = ()) -> None:
        super().__init__("failed", *reason, frames=frames)
        self.share = share
