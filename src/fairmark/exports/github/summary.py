"""The job summary, in GitHub's Markdown. A student's text stands only inside code, where it means nothing."""

import re
from collections.abc import Iterator, Sequence

from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import Text, say, shortened
from fairmark.reports.findings import Finding
from fairmark.reports.notices import notices, stage_reached, tally
from fairmark.reports.outcomes import parts
from fairmark.reports.plain_text import finding_text
from fairmark.reports.visible import legible
from fairmark.reports.wording import Wording, wording

# GitHub drops the whole summary above 1 MiB.
_MOST_BYTES = 900_000
_LONGEST = 8000
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~#$@!]")


def job_summary(
    header: Header, result: SubmissionResult, found: Sequence[Finding], verdict: Text | None
) -> str:
    words = wording(header.locale)
    blocks = list(_opening(header, result, verdict, words))
    room = _MOST_BYTES - sum(len(block.encode()) + 2 for block in blocks)
    for index, finding in enumerate(found):
        heading, body = finding_text(finding, words, _LONGEST)
        # The heading of a rule, or of a cause, can quote the student.
        block = _fenced(f"✗ {heading}\n\n{body}".strip())
        if (room := room - len(block.encode()) - 2) < 0:
            blocks.append(words(say("and {count} more", count=len(found) - index)))
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _opening(header: Header, result: SubmissionResult, verdict: Text | None, words: Wording) -> Iterator[str]:
    title = _literal(header.title or header.assignment)
    if result.score is None:
        yield f"## {title}"
    else:
        yield f"## {title}: {words.number(result.score)} / {words.number(result.max_score)}"
        stage = stage_reached(header, result)
        yield from (_literal(words(sentence)) for sentence in (verdict, tally(result), stage) if sentence)
    told = [f"{words.change(one.points)}  {words.adjustment(one)}" for one in result.adjustments]
    told += map(words, (*notices(header, result, words), *header.caveats))
    if told:
        yield _fenced(shortened(legible("\n".join(told)), _LONGEST))
    if result.score is not None and len(breakdown := parts(header, result)) > 1:
        rows = [f"| | {words(say('Score'))} |", "|---|--:|"]
        for part in breakdown:
            name = _literal(part.title or words(say("Other checks")))
            name += f" ({words(say('Optional'))})" if part.optional else ""
            rows.append(f"| {name} | {words.share(part.score)} / {words.share(part.max_score)} |")
        yield "\n".join(rows)


def _literal(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", legible(text, keep=""))


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
