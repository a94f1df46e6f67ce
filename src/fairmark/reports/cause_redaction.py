"""What a student may learn of the causes of their lost points."""

from dataclasses import replace

from fairmark.model.results import Cause, SubmissionResult
from fairmark.model.text import say


def causes_for_student(result: SubmissionResult) -> tuple[Cause, ...]:
    hidden = {check.id for check in result.checks if check.hidden}
    shown: list[Cause] = []
    unplaced: list[Cause] = []
    for cause in result.causes:
        # The title, the slip and the mend speak of the checks that failed by themselves.
        is_hidden = cause.kind != "rule" and set(cause.checks) - set(cause.brought_down) <= hidden
        stripped = (
            _of_hidden_checks(cause) if is_hidden else _of_visible_checks(cause, result.feedback == "mend")
        )
        if result.feedback == "off":
            stripped = replace(stripped, file=None, line=None, function="", slip=None, proven=False)
        (unplaced if is_hidden and stripped.line is None else shown).append(stripped)
    # How they divide would tell which of them fail alike.
    shown += [_joined(unplaced, [check.id for check in result.checks])] if unplaced else []
    return tuple(sorted(shown, key=lambda cause: -cause.points))


# Both name what stays, so that a field added to the record later is withheld until someone lists it.
def _of_hidden_checks(cause: Cause) -> Cause:
    sentence = say("Hidden checks found a fault.")
    return Cause(
        title=str(sentence),
        checks=cause.checks,
        points=cause.points,
        file=cause.file if cause.line else None,
        line=cause.line,
        proven=cause.proven,
        kind="hidden",
        sentence=sentence,
        brought_down=cause.brought_down,
    )


def _of_visible_checks(cause: Cause, may_see_mends: bool) -> Cause:
    shown = Cause(
        title=cause.title,
        checks=cause.checks,
        points=cause.points,
        file=cause.file,
        line=cause.line,
        proven=cause.proven,
        kind=cause.kind,
        sentence=cause.sentence,
        function=cause.function,
        slip=cause.slip,
        brought_down=cause.brought_down,
    )
    # A classmate's statement is that student's code, under whatever names.
    if may_see_mends and cause.origin in ("operator", "reference"):
        return replace(shown, mend=cause.mend, written=cause.written, meant=cause.meant, origin=cause.origin)
    return shown


def _joined(causes: list[Cause], order: list[str]) -> Cause:
    members = {check for cause in causes for check in cause.checks}
    ruled = {check for cause in causes for check in cause.brought_down}
    checks = sorted((check for check in order if check in members), key=ruled.__contains__)
    return replace(
        causes[0],
        checks=tuple(checks),
        points=round(sum(cause.points for cause in causes), 2),
        brought_down=tuple(check for check in checks if check in ruled),
    )
