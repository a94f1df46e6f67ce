"""What a student must know before reading the checks: the same words on the page and in the terminal."""

from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import Text, say
from fairmark.reports.findings import FAULTS, outcome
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
    outcomes = [outcome(check) for check in result.checks]
    passed = outcomes.count("passed")
    total = passed + sum(kind in FAULTS for kind in outcomes)
    return say("Checks passed: {passed} of {total}", passed=passed, total=total) if total else None
