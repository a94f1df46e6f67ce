"""A plan as a student pack stores it. Every pack that was ever handed out must open."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fairmark.grading import cache
from fairmark.kinds.registry import recording_kinds
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan, PlannedCheck


def stored(plan: Plan) -> dict[str, Any]:
    return _renamed(json.loads(cache.encode(plan)), "request", "order")


def restored(data: Mapping[str, Any], assignment: Assignment) -> Plan:
    plan = cache.decode(cache.encode(_renamed(data, "order", "request")), Plan)
    return replace(plan, checks=tuple(_with_its_kind(check, assignment) for check in plan.checks))


def _renamed(plan: Mapping[str, Any], old: str, new: str) -> dict[str, Any]:
    checks = [{new if key == old else key: value for key, value in check.items()} for check in plan["checks"]]
    return {**plan, "checks": checks}


def _with_its_kind(check: PlannedCheck, assignment: Assignment) -> PlannedCheck:
    """The first packs name the kind that listed a check, where another has its recording."""
    owner = next((kind for kind in recording_kinds() if kind.files_for(assignment, check.key)), None)
    return (
        replace(check, request=replace(check.request, kind=owner.name)) if owner and check.request else check
    )
