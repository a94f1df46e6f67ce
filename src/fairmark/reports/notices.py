"""What a student must know before reading the checks: the same words on the page and in the terminal."""

from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import Text, say
from fairmark.reports.outcomes import FAULTS, is_failed_option, outcome
from fairmark.reports.wording import Wording


def notices(header: Header, result: SubmissionResult, words: Wording) -> list[Text]:
    found = []
    if result.state == "missing":
        found.append(say("Nothing was handed in."))
    elif result.state == "not_graded":
        found.append(say("This work could not be graded. That is not a zero."))
    elif result.doubts:
        found.append(say("This is not a final mark: your instructor must look at this work first."))
    elif result.state == "provisional":
        points = words.number(result.pending_points)
        found.append(say("This score is provisional. Points still to be marked: {points}.", points=points))
    if header.uncounted_checks:
        found.append(
            say(
                "Hidden checks are not counted here, so your final score may differ. "
                "Hidden checks: {count}. Their points: {points}.",
                count=header.uncounted_checks,
                points=words.number(header.uncounted_points),
            )
        )
    found += result.notes
    if result.state == "not_graded":
        found += (cause for check in result.checks if check.status == "not_graded" for cause in check.reason)
    return list({str(sentence): sentence for sentence in found}.values())


def tally(result: SubmissionResult) -> Text | None:
    # Optional checks that fail are not counted, so then neither are those that pass.
    is_of_required = any(map(is_failed_option, result.checks))
    outcomes = [outcome(check) for check in result.checks if not (is_of_required and check.optional)]
    passed = outcomes.count("passed")
    total = passed + sum(kind in FAULTS for kind in outcomes)
    if total and is_of_required:
        return say("Required checks passed: {passed} of {total}", passed=passed, total=total)
    return say("Checks passed: {passed} of {total}", passed=passed, total=total) if total else None


def stage_reached(header: Header, result: SubmissionResult) -> Text | None:
    """A few chosen checks cannot tell it."""
    if not result.stage or header.is_selection:
        return None
    return say("Stage: {stage}", stage=header.stage_titles.get(result.stage, result.stage))


def score_label(header: Header) -> Text:
    return say("Chosen checks only") if header.is_selection else say("Score")
