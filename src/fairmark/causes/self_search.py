"""Explains the one submission of a self-check."""

from dataclasses import replace

from fairmark.grading.cache import Cache
from fairmark.grading.judges import Judges
from fairmark.grading.self_check import Checked
from fairmark.model.assignment import Assignment


def explained(checked: Checked, assignment: Assignment, judges: Judges) -> Checked:
    if not checked.result.causes:
        return checked
    from fairmark.causes.explainer import Explainer, is_worth_a_search

    if not is_worth_a_search(checked.result):
        return checked
    explainer = Explainer(assignment, checked.plan, judges, Cache())
    result = explainer.recalled(checked.result, checked.handin)
    if not explainer.is_settled(result.id):
        result = explainer.explained(checked.result, checked.handin)
    return replace(checked, result=result)
