"""The parts of a page that have too many small pieces for a template: output, differences and source."""

import hashlib
import re
import statistics
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import lru_cache
from html import escape

from markupsafe import Markup

from fairmark.model.results import Call, CheckResult, Difference, Frame, Replacement
from fairmark.model.text import Text, say
from fairmark.reports.comparison import Comparison, Row, Side, compare
from fairmark.reports.excerpts import around, mended, source_lines
from fairmark.reports.highlighting import highlighted_lines
from fairmark.reports.outcomes import outcome
from fairmark.reports.visible import PLAIN, Ink, Line, Span, legible, output_lines
from fairmark.reports.wording import Wording

# Symbols such as chess pieces come from a fallback font, whose widths would bend a board's columns.
_SYMBOL = re.compile("[\u2190-\u24ff\u25a0-\u2bff\U0001f000-\U0001faff]")
_HALF_PAGE_COLUMNS = 50


@lru_cache(maxsize=128)
def output(text: str) -> Markup:
    """A program's output with its colours, for a <pre>."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return Markup(escape(text.removesuffix("\n")))
    return Markup("\n".join(map(_line, output_lines(text))))


# The same difference is drawn for the student and the instructor, and often for classmates too.
@lru_cache(maxsize=128)
def difference(found: Difference, words: Wording) -> Markup:
    comparison = compare(found)
    panes = _panes(comparison, words, ("expected", say("Expected")), ("actual", say("Actual")))
    notes = "".join(f'<p class="note">{escape(words(note))}</p>' for note in comparison.notes)
    return Markup(f"<h4>{escape(legible(words(comparison.subject)))}</h4>{panes}{notes}")


@lru_cache(maxsize=32)
def change(before: str, after: str, words: Wording) -> Markup:
    """Two replies in a row, for a step that has no one right answer."""
    comparison = replace(compare(Difference("text", before, after)), numbered=False)
    return Markup(_panes(comparison, words, ("before", say("Before this step")), ("after", say("After it"))))


def _panes(comparison: Comparison, words: Wording, left: tuple[str, Text], right: tuple[str, Text]) -> str:
    rows = comparison.rows or (Row(differs=True),)
    widths = [_width(side.line) for row in rows for side in (row.expected, row.actual) if side]
    layout = "stacked" if widths and statistics.median_high(widths) > _HALF_PAGE_COLUMNS else "beside"
    panes = ""
    for name, label, sides in (
        (*left, [row.expected for row in rows]),
        (*right, [row.actual for row in rows]),
    ):
        lines = [_row(row, side, comparison.numbered) for row, side in zip(rows, sides, strict=True)]
        if not any(sides):
            lines[0] = f'<div class="nothing">{escape(words(say("(nothing)")))}</div>'
        panes += f'<div class="pane {name}"><b>{escape(words(label))}</b>{"".join(lines)}</div>'
    return f'<div class="diff {layout}" style="--rows:{len(rows) + 1}">{panes}</div>'


def calls(made: Iterable[Call], words: Wording) -> Markup:
    html = ""
    for call in made:
        result = words(say("raised {error}", error=call.result)) if call.raised else call.result
        ending = result and f"<span{' class=failed' * call.raised}>  → {_text(result)}</span>"
        html += f"<div>{_text(call.text)}{ending}</div>"
    return Markup(html)


def check_rows(checks: Iterable[CheckResult], explained: Container[str], words: Wording) -> Markup:
    """A list item for each check. One that is `explained` further up the page links there."""
    return Markup(
        "".join(
            _check_row(
                words,
                (check.id, check.title, check.hidden, check.id in explained),
                (words.verdict(check), outcome(check), check.score, check.max_score),
                words.paragraph(check.remarks) if check.remarks else "",
            )
            for check in checks
        )
    )


# Most rows are the same for most of the class.
@lru_cache(maxsize=2048)
def _check_row(
    words: Wording,
    check: tuple[str, str, bool, bool],
    verdict: tuple[str, str, float, float],
    remarks: str,
) -> str:
    (id, title, hidden, explained), (label, kind, score, max_score) = check, verdict
    if explained:
        html = f'<li><a class="grow" href="#{anchor(id)}">{_text(title)}</a> '
    else:
        html = f'<li id="{anchor(id)}"><span class="grow">{_text(title)}</span> '
    if hidden:
        html += f'<span class="tag">{_text(words(say("Hidden")))}</span> '
    html += f'<span class="tag {kind}">{_text(label)}</span> '
    html += f'<span class="points">{words.share(score)} / {words.share(max_score)}</span>'
    return html + (f'<p class="muted">{_text(remarks)}</p>' if remarks else "") + "</li>\n"


def meter(score: float, max_score: float, pending: float = 0) -> Markup:
    bars = "".join(
        f'<span class="{kind}" style="width:{min(1, points / max_score):.1%}"></span>'
        for kind, points in (("passed", score), ("pending", pending))
        if points > 0 and max_score > 0
    )
    return Markup(f'<span class="meter" aria-hidden="true">{bars}</span>')


@lru_cache(maxsize=1024)
def anchor(check_id: str) -> str:
    """The address of a check within a page. It does not spell the id, which a hidden check keeps."""
    return "c" + hashlib.sha256(check_id.encode("utf-8", "replace")).hexdigest()[:10]


def listing(file: str, text: str, prefix: str) -> Markup:
    """A whole file, each line with an address."""
    lines = enumerate(highlighted_lines(file, "\n".join(source_lines(text))), 1)
    return Markup("".join([f'<div id="{prefix}-{number}">{line}</div>' for number, line in lines]))


def excerpt(frame: Frame, text: str, with_context: bool) -> Markup:
    """The frame's line, among its neighbours when the source is at hand."""
    shown = around(frame, text, with_context)
    return Markup("".join(_code(number, line, "here" * (number == frame.line)) for number, line in shown))


def mend(replacement: Replacement, text: str) -> Markup:
    """The lines that go, and those that come."""
    kinds = {"-": "gone", "+": "come"}
    return Markup("".join(_code(sign, line, kinds[sign]) for sign, line in mended(replacement, text)))


def _code(gutter: int | str, line: str, kind: str) -> str:
    return f'<div data-n="{gutter}"{kind and f" class={kind}"}>{escape(legible(line))}</div>'


def _text(text: str) -> str:
    return escape(legible(text), quote=False)


def _row(row: Row, side: Side | None, numbered: bool) -> str:
    if side is None:
        return '<div class="gap"></div>' if row.expected or row.actual else '<div class="skip">⋯</div>'
    number = f' data-n="{side.number}"' if numbered else ""
    return f"<div{number}{' class=differs' * row.differs}>{_line(side.line)}</div>"


def _width(line: Line) -> int:
    return sum(len(span.text) for span in line)


def _line(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    html = escape(span.text, quote=False)
    if not html.isascii():
        html = _SYMBOL.sub(_boxed, html)
    if span.stand_in:
        html = f'<span class="unseen">{html}</span>'
    if span.ink != PLAIN:
        html = f'<span style="{_style(span.ink)}">{html}</span>'
    return f"<mark>{html}</mark>" if span.differs else html


def _boxed(symbol: re.Match[str]) -> str:
    if "♔" <= symbol[0] <= "♟":  # One column is too small to tell them apart, so these are enlarged.
        return f"<i class=piece>{symbol[0]}</i>"
    wide = unicodedata.east_asian_width(symbol[0]) in "WF"
    return f"<i{' class=wide' * wide}>{symbol[0]}</i>"


@lru_cache(maxsize=256)
def _style(ink: Ink) -> str:
    colour, background = _colour(ink.colour), _colour(ink.background)
    if ink.reverse:
        colour, background = background or "var(--card)", colour or "var(--text)"
    rules = {
        f"color:{colour}": colour,
        # Softened, because the palette is chosen to be read as text.
        f"background:color-mix(in srgb,{background} {100 if ink.reverse else 30}%,transparent)": background,
        "font-weight:700": ink.bold,
        "text-decoration:underline": ink.underline,
    }
    return ";".join(rule for rule, wanted in rules.items() if wanted)


def _colour(colour: int | str | None) -> str:
    if not isinstance(colour, int):
        return colour or ""
    if colour < 16:
        return f"var(--ansi{colour % 8})"
    if colour >= 232:
        return "#" + f"{8 + (colour - 232) * 10:02x}" * 3
    levels = ((colour - 16) // 36, (colour - 16) // 6 % 6, (colour - 16) % 6)
    return "#" + "".join(f"{level and 55 + level * 40:02x}" for level in levels)
