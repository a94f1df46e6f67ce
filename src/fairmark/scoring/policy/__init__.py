"""The instructor's rules and decisions: the roster, deadlines, late penalties and the marks sheet."""

from fairmark.scoring.policy.loading import load_policy
from fairmark.scoring.policy.marks import Marks
from fairmark.scoring.policy.model import Policy
from fairmark.scoring.policy.roster import Enrolment

__all__ = ["Enrolment", "Marks", "Policy", "load_policy"]
