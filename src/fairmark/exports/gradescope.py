"""Gradescope's results.json."""

import json
from typing import Any

from fairmark.model.results import CheckResult, Header, SubmissionResult
from fairmark.model.text import say
from fairmark.reports.findings import FAULTS, Finding, in_group_order, outcome
from fairmark.reports.notices import notices
from fairmark.reports.plain_text import finding_text
from fairmark.reports.redaction import for_student
from fairmark.reports.visible import legible
from fairmark.reports.wording import Wording, wording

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
    elif result.stage:
        told.append(say("Stage: {stage}", stage=result.stage))
    limit = min(_LONGEST_OUTPUT, _ALL_OUTPUT // len(result.checks))
    tests = [_test(check, words, limit) for check in result.checks]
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
        "output": legible("\n".join(map(words, told))),
        # The default for `output` renders HTML, and a student's file name can be in it.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"state": result.state},
        "tests": tests,
    }
    return json.dumps(document, indent=1).encode()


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
        body = finding_text(Finding("cases", (check,)), words, limit)[1]
        test["output"] = f"{words.verdict(check)}\n{body}".strip()
    if check.status == "passed" or outcome(check) in FAULTS or check.optional:
        test["status"] = "passed" if check.status == "passed" else "failed"
    return test
