"""The one place that decides what a student may learn about a hidden check."""

from dataclasses import replace

from fairmark.model.results import CheckResult, Doubt, SubmissionResult
from fairmark.reports.cause_redaction import causes_for_student

# A question may name other students, and its scores may tell of hidden checks.
_UNSPECIFIED = Doubt("The instructor has a question to settle.", column=None)


def for_student(result: SubmissionResult) -> SubmissionResult:
    """Strip hidden checks to title, verdict, points and hint. Every student-facing output starts here."""
    checks = tuple(_stripped(check) if check.hidden else check for check in result.checks)
    doubts = (_UNSPECIFIED,) if result.doubts else ()
    return replace(result, checks=checks, causes=causes_for_student(result), doubts=doubts)


def _stripped(check: CheckResult) -> CheckResult:
    # Names what stays, so that a field added to the record later is withheld until someone lists it.
    return CheckResult(
        id=check.id,
        title=check.title,
        status=check.status,
        score=check.score,
        max_score=check.max_score,
        hidden=True,
        hint=check.hint,
        group=check.group,
        optional=check.optional,
        by_a_person=check.by_a_person,
        remarks=check.remarks,
        voided=check.voided,
        pending_points=check.pending_points,
    )
