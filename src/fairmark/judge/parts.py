"""Divides one submission's checks among several cores, for a student who is waiting."""

from collections.abc import Sequence
from dataclasses import replace

from fairmark.judge.jobs import GradeJob, GradeResult
from fairmark.kinds.registry import kind_named
from fairmark.model.checks import CheckRequest

# A part costs a sandbox of its own, which is about as much as 15 small checks.
_LEAST_CHECKS, _LEAST_EFFORT = 15, 300


def divided(job: GradeJob) -> list[GradeJob]:
    """A kind's unit stays whole, and each part keeps the job's order, with the hidden checks last."""
    cores = job.waiting.cores if job.waiting else 1
    count = min(cores, max(len(job.requests) // _LEAST_CHECKS, _effort(job.requests) // _LEAST_EFFORT))
    if count < 2:
        return [job]
    units: dict[str, list[CheckRequest]] = {}
    for request in job.requests:
        units.setdefault(kind_named(request.kind).unit(request.key), []).append(request)
    shares: list[list[CheckRequest]] = [[] for _ in range(count)]
    for unit in sorted(units.values(), key=_effort, reverse=True):
        min(shares, key=_effort).extend(unit)
    parts = [{request.key for request in share} for share in shares]
    return [replace(job, requests=tuple(o for o in job.requests if o.key in part)) for part in parts if part]


def _effort(requests: Sequence[CheckRequest]) -> int:
    return sum(request.effort for request in requests)


def joined(parts: Sequence[GradeResult]) -> GradeResult:
    outcomes = {key: found for part in parts for key, found in part.findings.outcomes.items()}
    left_out = {str(sentence): sentence for part in parts for sentence in part.findings.left_out}
    findings = replace(parts[0].findings, outcomes=outcomes, left_out=tuple(left_out.values()))
    return GradeResult(findings, frozenset().union(*(part.opened for part in parts)))
