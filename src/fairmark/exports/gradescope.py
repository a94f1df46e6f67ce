"""Gradescope's results.json."""

import json
from dataclasses import replace
from typing import Any

from fairmark.model.results import CheckResult, Header, SubmissionResult
from fairmark.model.text import say
from fairmark.reports.findings import findings
from fairmark.reports.notices import notices, stage_reached
from fairmark.reports.outcomes import FAULTS, in_group_order, outcome
from fairmark.reports.plain_text import check_text, finding_text
from fairmark.reports.redaction import for_student
from fairmark.reports.visible import legible
from fairmark.reports.wording import Wording, wording

_MOST_CAUSES = 5
_LONGEST_OUTPUT, _ALL_OUTPUT = 10_000, 1_000_000
# Students can submit again and again, so a hidden verdict that they saw at once would not stay hidden.
_LATER = "after_published"


def results_json(header: Header, result: SubmissionResult, seconds: float) -> bytes | None:
    """None for work that was not graded or is in doubt: the file must hold a score, which is published."""
    if result.score is None or result.state == "not_graded" or result.doubts:
        return None
    result, words = in_group_order(header, for_student(result)), wording(header.locale)
    told = [*notices(header, result, words), *header.caveats]
    if hidden := sum(check.hidden for check in result.checks):
        told.append(say("Hidden checks: {count}. You will see them when grades are published.", count=hidden))
    elif stage := stage_reached(header, result):
        told.append(stage)
    limit = min(_LONGEST_OUTPUT, _ALL_OUTPUT // len(result.checks))
    # A hint about a rule that the code never came to would mislead.
    stopped = {id for cause in result.causes if cause.kind == "blocked" and cause.line for id in cause.checks}
    tests = [_test(replace(c, hint="") if c.id in stopped else c, words, limit) for c in result.checks]
    tests += [
        {
            "name": words.adjustment(adjustment),
            "score": adjustment.points,
            "max_score": 0,
            "visibility": _LATER if hidden else "visible",
        }
        for adjustment in result.adjustments
    ]
    document = {
        "score": result.score,
        "execution_time": round(seconds),
        "output": legible("\n\n".join([*_causes(result, words), "\n".join(map(words, told))]).strip()),
        # The default for `output` renders HTML, and a student's file name can be in it.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"state": result.state},
        "tests": tests,
    }
    return json.dumps(document, indent=1).encode()


def _causes(result: SubmissionResult, words: Wording) -> list[str]:
    """They are seen at once, so they tell nothing of hidden checks: neither their points nor their lines."""
    visible = replace(
        result,
        checks=tuple(check for check in result.checks if not check.hidden),
        causes=tuple(cause for cause in result.causes if cause.kind != "hidden"),
    )
    found = findings(visible)
    told = [
        "✗ " + "\n".join(finding_text(one, words, _LONGEST_OUTPUT)).strip() for one in found[:_MOST_CAUSES]
    ]
    rest = len(found[_MOST_CAUSES:])
    return told + [words(say("and {count} more", count=rest))] * bool(rest)


def _test(check: CheckResult, words: Wording, limit: int) -> dict[str, Any]:
    test: dict[str, Any] = {
        "name": legible(check.title, keep=""),
        "score": check.score,
        "max_score": 0 if check.optional else check.max_score,
        "visibility": _LATER if check.hidden else "visible",
        "output": words.paragraph(check.remarks),
        "extra_data": {"id": check.id, "status": check.status},
    }
    if check.status == "pending":
        return test | {"output": f"{words.verdict(check)}. {words.reason(check)}".strip()}
    if check.status != "passed":
        test["output"] = f"{words.verdict(check)}\n{check_text(check, words, limit)}".strip()
    if check.status == "passed" or outcome(check) in FAULTS or check.optional:
        test["status"] = "passed" if check.status == "passed" else "failed"
    return test
