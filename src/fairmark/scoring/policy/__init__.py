"""The instructor's rules and decisions: the roster, deadlines, late penalties and the marks sheet."""

from fairmark.scoring.policy.loading import load_policy
from fairmark.scoring.policy.marks import Marks
from fairmark.scoring.policy.model import Enrolment, Policy

__all__ = ["Enrolment", "Marks", "Policy", "load_policy"]
