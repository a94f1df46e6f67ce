"""Divides one submission's checks among several cores, for a student who is waiting."""

from collections.abc import Sequence
from dataclasses import replace

from fairmark.model.checks import CheckRequest, Findings, Job

# A part costs a sandbox of its own.
_LEAST_CHECKS = 15


def divided(job: Job) -> list[Job]:
    """A test file stays whole, and each part keeps the job's request, with the hidden checks last."""
    count = min(job.cores, len(job.requests or ()) // _LEAST_CHECKS)
    if not job.requests or count < 2:
        return [job]
    units: dict[str, list[CheckRequest]] = {}
    for request in job.requests:
        units.setdefault(_unit(request), []).append(request)
    parts: list[set[str]] = [set() for _ in range(count)]
    for unit in sorted(units.values(), key=len, reverse=True):
        min(parts, key=len).update(request.key for request in unit)
    return [replace(job, requests=tuple(o for o in job.requests if o.key in part)) for part in parts if part]


def _unit(request: CheckRequest) -> str:
    return {"pytest": request.key.partition("::")[0], "golden": request.key}.get(request.kind, request.kind)


def joined(parts: Sequence[Findings]) -> Findings:
    outcomes = {key: found for part in parts for key, found in part.outcomes.items()}
    left_out = {str(sentence): sentence for part in parts for sentence in part.left_out}
    return replace(parts[0], outcomes=outcomes, left_out=tuple(left_out.values()))
