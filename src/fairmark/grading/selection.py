"""`-k`: some of the checks, chosen by words in their ids and titles."""

import re
from dataclasses import replace

from fairmark.model.checks import Plan
from fairmark.model.errors import CourseError
from fairmark.model.text import say


def select(plan: Plan, expression: str | None) -> Plan:
    """Words may be joined by `and`, `or` and `not`, without brackets."""
    if not expression:
        return plan
    chosen = tuple(c for c in plan.checks if _matches(expression.lower(), f"{c.id} {c.title}".lower()))
    if not chosen:
        raise CourseError(f"No check matches -k '{expression}'. It looks at the checks' ids and titles.")
    caveat = say(
        "Only {some} of {all} checks were run, so this is not the whole mark.",
        some=len(chosen),
        all=len(plan.checks),
    )
    return replace(plan, checks=chosen, caveats=(*plan.caveats, caveat), is_selection=True)


def _matches(expression: str, text: str) -> bool:
    return any(
        all(
            (term.removeprefix("not ").strip() in text) != term.startswith("not ")
            for term in re.split(r"\s+and\s+", option)
        )
        for option in re.split(r"\s+or\s+", expression.strip())
    )
