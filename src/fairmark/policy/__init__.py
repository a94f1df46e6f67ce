"""The instructor's rules and decisions: the roster, deadlines, late penalties and the marks sheet."""

from fairmark.policy.loading import load_policy
from fairmark.policy.model import Policy
from fairmark.policy.roster import Enrolment

__all__ = ["Enrolment", "Policy", "load_policy"]
