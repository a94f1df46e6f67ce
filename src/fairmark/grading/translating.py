"""Puts what a grader's author wrote into the language of the assignment's students."""

from dataclasses import replace

from fairmark.course.translations import Translations
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings, Plan
from fairmark.model.text import Text

# The values by which our own sentences quote a test.
_AUTHORS_WORDS = ("message", "reason", "why")


def translated_plan(plan: Plan, assignment: Assignment) -> Plan:
    words = assignment.extension(Translations)
    checks = tuple(
        replace(
            check,
            title=words.of_title(check.title),
            hint=words.of(check.hint),
            void=check.void and words.of(check.void),
            credit=check.credit and words.of(check.credit),
        )
        for check in plan.checks
    )
    return replace(plan, checks=checks)


def translated_findings(findings: Findings, assignment: Assignment) -> Findings:
    words = assignment.extension(Translations)
    if not words.phrases:
        return findings
    outcomes = {
        key: replace(outcome, reason=tuple(_translated(sentence, words) for sentence in outcome.reason))
        for key, outcome in findings.outcomes.items()
    }
    return replace(findings, outcomes=outcomes)


def _translated(sentence: Text, words: Translations) -> Text:
    quoted = {name: words.of(text) for name, text in sentence.values.items() if name in _AUTHORS_WORDS}
    return replace(sentence, values=sentence.values | quoted)
