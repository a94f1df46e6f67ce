"""What the commands print: progress, a class's summary, and one submission's failures."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from fairmark.model.results import CheckResult, Header, SubmissionResult
from fairmark.model.text import say, shortened
from fairmark.reports.findings import all_findings
from fairmark.reports.notices import notices, score_label, stage_reached, tally
from fairmark.reports.outcomes import in_group_order
from fairmark.reports.redaction import for_student
from fairmark.reports.screen import Screen
from fairmark.reports.terminal_findings import brief, show_check, show_finding
from fairmark.reports.visible import legible
from fairmark.reports.wording import Wording, figure, wording

if TYPE_CHECKING:
    from fairmark.reports.summary import ClassSummary, Row

_MOST_ROWS = 40
_MOST_IN_FULL = 5
_MOST_NAMED = 5
_FULL = 1000
_BAR_WIDTH = 20


def print_line(text: str, style: str = "") -> None:
    """Print text as it is. `style` is one of rich's, such as "bold red"."""
    screen = Screen()
    screen.show(screen.text(text, style))


def print_error(text: str) -> None:
    screen = Screen(errors=True)
    screen.show(screen.text(text, "red"))


@contextmanager
def progress(total: int, label: str) -> Iterator[Callable[[], None]]:
    """A bar on stderr that is gone afterwards. Call what it yields once for each thing done."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    screen = Screen(errors=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    # No refresh thread and no redirected streams: workers are forked while the bar is up.
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=screen.console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(screen.text(label).plain, total=total)
        yield lambda: bar.update(task, advance=1, refresh=True)


def print_class_summary(header: Header, summary: "ClassSummary") -> None:
    screen, words = Screen(), wording("en")
    screen.show(screen.text(header.title or header.assignment, "bold"))
    _show_doubts(screen, summary)
    rows = summary.rows
    if len(rows) > _MOST_ROWS:
        _show_histogram(screen, summary)
        rows = tuple(row for row in rows if row.state == "not_graded")[:_MOST_ROWS]
    width = max((screen.text(_label(row)).cell_len for row in rows), default=0)
    for row in rows:
        _show_row(screen, row, width)
    counts = [f"{count} {state.replace('_', ' ')}" for state, count in sorted(summary.states.items())]
    line = ", ".join(counts) or "No submissions"
    if summary.mean is not None and summary.median is not None:
        line += f"; mean {words.share(summary.mean)}, median {words.share(summary.median)}"
        line += f" of {figure(summary.max_score)}"
    screen.show(line + ".")
    warnings = [*map(str, header.caveats), *header.warnings]
    suspects = summary.suspect_checks
    warnings += [f"Nearly everyone fails {check.id}: {check.title}" for check in suspects[:_MOST_NAMED]]
    if len(suspects) > _MOST_NAMED:
        warnings.append(f"Nearly everyone fails {len(suspects) - _MOST_NAMED} more; the class page has them.")
    for warning in warnings:
        screen.show(screen.text(f"! {warning}", "yellow"))


def print_self_check(header: Header, result: SubmissionResult) -> None:
    """One submission as its student may see it. The score comes last, where the eye rests."""
    result = in_group_order(header, for_student(result))
    screen, words = Screen(), wording(header.locale)
    screen.show(screen.text(header.title or header.assignment, "bold"))
    everything = all_findings(result)
    found = [finding for finding in everything if not finding.is_optional]
    for index, finding in enumerate(found):
        screen.show()
        show_finding(screen, words, finding, in_full=index < _MOST_IN_FULL)
    screen.show()
    if len(found) > _MOST_IN_FULL:
        advice = say("To see any failure in full, choose it with -k, or write the report with --out.")
        screen.show(screen.text(words(advice), "dim"))
    for finding in (finding for finding in everything if finding.is_optional):
        if header.is_selection:
            show_finding(screen, words, finding, in_full=True)
            screen.show()
        else:
            screen.show(f"- {words(say('Optional'))}: ", brief(finding, words))
    for check in result.checks:
        if check.status == "pending":
            screen.show(screen.text(f"? {words.verdict(check)}: ", "cyan"), check.title)
    style = "bold red" if found else "bold yellow" if header.is_selection else "bold green"
    _show_score(screen, words, header, result, style)


def print_failure(check: CheckResult) -> None:
    """One check in full, hidden or not: for the instructor only."""
    screen, words = Screen(), wording("en")
    screen.show(screen.text(f"✗ {check.id}", "bold red"), f"  {check.title} ({words.verdict(check)})")
    show_check(screen, words, check, _FULL)


def _show_score(screen: Screen, words: Wording, header: Header, result: SubmissionResult, style: str) -> None:
    for adjustment in result.adjustments:
        screen.show(f"{words.change(adjustment.points)}  {words.adjustment(adjustment)}")
    if stage := stage_reached(header, result):
        screen.show(words(stage))
    if result.score is not None:
        score = f"{words.number(result.score)} / {words.number(result.max_score)}"
        passed = tally(result)
        screen.show(
            screen.text(f"{words(score_label(header))}: {score}", style),
            f"  {words(passed)}" if passed else "",
        )
    for notice in (*notices(header, result, words), *header.caveats):
        screen.show(screen.text(words(notice), "yellow"))


def _show_doubts(screen: Screen, summary: "ClassSummary") -> None:
    doubts = summary.doubts
    for doubt, rows in doubts[:_MOST_ROWS]:
        names = ", ".join(map(_label, rows[:_MOST_NAMED]))
        names += f" and {len(rows) - _MOST_NAMED} more" * (len(rows) > _MOST_NAMED)
        screen.show(screen.text(f"? {names}: ", "bold yellow"), screen.text(doubt.question, "yellow"))
        if doubt.column:
            choices = [
                f"'{answer.answer}'" + ("" if answer.score is None else f" (gives {figure(answer.score)})")
                for answer in doubt.answers
            ]
            advice = f"Answer in the marks sheet's column '{doubt.column}'"
            screen.show(advice + (f": {' or '.join(choices)}" if choices else "."), indent=4)
    if len(doubts) > _MOST_ROWS:
        screen.show(screen.text(f"? The class page has {len(doubts) - _MOST_ROWS} more doubts.", "yellow"))


def _label(row: "Row") -> str:
    return shortened(legible(row.id, keep=""), 60)


def _show_row(screen: Screen, row: "Row", width: int) -> None:
    label = screen.text(_label(row))
    label.pad_right(width - label.cell_len + 2)
    remarks = [row.state.replace("_", " ")] * (row.state != "graded") + ["late"] * row.late
    remarks += [f"{row.failures} failed"] * bool(row.failures)
    if row.members:
        remarks.append("for " + shortened(legible(" + ".join(row.members), keep=""), 80))
    score = "" if row.score is None else f"{figure(row.score):>7} / {figure(row.max_score)}"
    style = "yellow" if row.score is None else "dim"
    shown = screen.text(score, "" if row.failures else "green")
    screen.show(label, shown, screen.text("  " + ", ".join(remarks), style), indent=2)


def _show_histogram(screen: Screen, summary: "ClassSummary") -> None:
    tallest = max(summary.histogram) or 1
    for index, count in reversed(list(enumerate(summary.histogram))):
        bar = "#" * -(-count * _BAR_WIDTH // tallest)
        screen.show(f"{index * 10:>3}% and up {count:>5} ", screen.text(bar, "cyan"), indent=2)
