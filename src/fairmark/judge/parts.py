"""Divides one submission's checks among several cores, for a student who is waiting."""

from collections.abc import Sequence
from dataclasses import replace

from fairmark.model.checks import Findings, Job, Order

# A part costs a sandbox of its own.
_LEAST_CHECKS = 15


def divided(job: Job) -> list[Job]:
    """A test file stays whole, and each part keeps the job's order, with the hidden checks last."""
    count = min(job.cores, len(job.orders or ()) // _LEAST_CHECKS)
    if not job.orders or count < 2:
        return [job]
    units: dict[str, list[Order]] = {}
    for order in job.orders:
        units.setdefault(_unit(order), []).append(order)
    parts: list[set[str]] = [set() for _ in range(count)]
    for unit in sorted(units.values(), key=len, reverse=True):
        min(parts, key=len).update(order.key for order in unit)
    return [replace(job, orders=tuple(o for o in job.orders if o.key in part)) for part in parts if part]


def _unit(order: Order) -> str:
    return {"pytest": order.key.partition("::")[0], "golden": order.key}.get(order.kind, order.kind)


def joined(parts: Sequence[Findings]) -> Findings:
    outcomes = {key: found for part in parts for key, found in part.outcomes.items()}
    left_out = {str(sentence): sentence for part in parts for sentence in part.left_out}
    return replace(parts[0], outcomes=outcomes, left_out=tuple(left_out.values()))
