"""Workflow commands. Each is one line, whatever the student's text in it holds."""

from collections.abc import Iterator, Sequence

from fairmark.exports.github.places import Places
from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import Text, say, shortened
from fairmark.reports.findings import Finding
from fairmark.reports.notices import notices
from fairmark.reports.plain_text import finding_text
from fairmark.reports.visible import legible
from fairmark.reports.wording import wording

# GitHub shows this many of each kind for a step, and drops the rest without a word.
_MOST = 10
_LONGEST = 3000
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(
    header: Header, result: SubmissionResult, found: Sequence[Finding], verdict: Text | None, places: Places
) -> Iterator[str]:
    words = wording(header.locale)
    for finding in found[:_MOST]:
        heading, body = finding_text(finding, words, _LONGEST)
        place = places.of(finding.cause, finding.lead.evidence)
        properties = {"file": place[0], "line": str(place[1])} if place else {}
        yield _command("error", body or heading, title=heading, **properties)
    told = [verdict] if verdict else []
    if len(found) > _MOST:
        told.append(say("More things to fix are in the job summary: {count}.", count=len(found) - _MOST))
    title = header.title or header.assignment
    if result.score is not None:
        title += f": {words.number(result.score)} / {words.number(result.max_score)}"
    message = "\n".join(map(words, [*told, *notices(header, result, words)]))
    yield _command("warning" if result.score is None else "notice", message or title, title=title)


def _command(kind: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{name}={_escaped(value, _IN_PROPERTY)}" for name, value in properties.items())
    return f"::{kind} {listed}::{_escaped(shortened(message, _LONGEST), _IN_MESSAGE)}"


def _escaped(text: str, table: dict[int, str]) -> str:
    # `legible` spells out every other character that could end a line. "##[" starts an older kind of command.
    return legible(text).replace("##[", "##\\[").translate(table)
