"""Sentences and numbers in the reader's language."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fairmark.model.results import Adjustment, CheckResult, Status
from fairmark.model.text import Text, say
from fairmark.reports.outcomes import is_partly_marked

CATALOGUES = Path(__file__).with_name("catalogues")
_DECIMAL_COMMA = ("es", "ca")

VERDICTS: dict[Status, Text] = {
    "passed": say("Passed"),
    "failed": say("Failed"),
    "crashed": say("Crashed"),
    "timeout": say("Out of time"),
    "memory_limit": say("Out of memory"),
    "output_limit": say("Too much output"),
    "blocked": say("Could not run"),
    "pending": say("Pending"),
    "not_graded": say("Not graded"),
}


def figure(points: float) -> str:
    """A number as the record holds it, without the noise that adding floats leaves."""
    return f"{round(points, 6) + 0:.6f}".rstrip("0").rstrip(".")


class Wording:
    """One locale. A sentence that its catalogue lacks stays in English."""

    def __init__(self, locale: str, catalogue: dict[str, str]) -> None:
        self.locale = locale
        self._catalogue = catalogue

    def __call__(self, sentence: Text) -> str:
        return self.phrase(sentence.template, **sentence.values)

    def phrase(self, template: str, /, **values: object) -> str:
        return self._catalogue.get(template, template).format_map(values)

    def paragraph(self, sentences: Iterable[Text]) -> str:
        return " ".join(map(self, sentences))

    def verdict(self, check: CheckResult) -> str:
        if check.voided:
            return self(say("Voided"))
        return self(say("Partly right") if is_partly_marked(check) else VERDICTS[check.status])

    def reason(self, check: CheckResult) -> str:
        return self.paragraph(check.reason) if check.reason else check.message

    def adjustment(self, adjustment: Adjustment) -> str:
        return self(adjustment.sentence) if adjustment.sentence else adjustment.reason

    def number(self, points: float) -> str:
        text = figure(points)
        return text.replace(".", ",") if self.locale in _DECIMAL_COMMA else text

    def share(self, points: float) -> str:
        """A part of the score, short enough to read at a glance."""
        return self.number(round(points, 2 if abs(points) >= 0.1 else 3) or round(points, 4))

    def change(self, points: float) -> str:
        return ("−" if points < 0 else "+" if points > 0 else "") + self.number(abs(points))


@cache
def wording(locale: str) -> Wording:
    for path in CATALOGUES.glob("*.json"):
        if path.stem == locale:
            return Wording(locale, json.loads(path.read_bytes()))
    return Wording("en", {})
