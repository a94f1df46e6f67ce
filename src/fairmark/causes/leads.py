"""What the search starts from: the causes that the checks' own runs showed."""

import re

from fairmark.causes.records import Lead
from fairmark.languages.capabilities.calls import calls_in
from fairmark.languages.editing.misprints import misprint
from fairmark.model.checks import Plan
from fairmark.model.results import CheckResult, SubmissionResult

_CALLED = re.compile(r"(\w+)\(")
_MOST_MISPRINTS = 2


def leads_of(result: SubmissionResult, plan: Plan) -> tuple[Lead, ...]:
    """In an order that no change of points alters."""
    pairs = {
        planned.id: (planned, scored) for planned, scored in zip(plan.checks, result.checks, strict=True)
    }
    leads = []
    for cause in result.causes:
        own = [pairs[check] for check in cause.checks if check not in cause.brought_down]
        # A check without evidence was never run, as when its option is not declared.
        own = [(planned, scored) for planned, scored in own if planned.request and scored.evidence]
        if cause.kind == "rule" or not own:
            continue
        evidence = [scored.evidence for _, scored in own if scored.evidence]
        # Where a limit stops the code is a matter of chance.
        frames = evidence[0].frames if evidence and cause.kind != "limit" else ()
        called = (name for one in evidence for call in one.calls[-1:] for name in _CALLED.findall(call.text))
        places = tuple((frame.file, frame.line) for frame in frames)
        shown = [
            one
            for _, scored in own
            if scored.evidence and not scored.hidden
            for one in scored.evidence.differences
        ]
        misprints = filter(None, (misprint(one.actual, one.expected) for one in shown[:_MOST_MISPRINTS]))
        keys = tuple(planned.key for planned, _ in own)
        missing = cause.sentence.values.get("name", "") if cause.sentence and cause.kind == "missing" else ""
        misnaming = _misnaming(own[0][1], result)
        leads.append(Lead(keys, cause.kind, places, frozenset(called), tuple(misprints), misnaming, missing))
    return tuple(sorted(leads, key=lambda lead: (-len(lead.checks), lead.checks)))


def _misnaming(check: CheckResult, result: SubmissionResult) -> tuple[str, str] | None:
    for values in (sentence.values for sentence in check.reason):
        if {"found", "name"} <= values.keys():
            return values["found"], calls_in(result.language or "").member(values["name"])
    return None
