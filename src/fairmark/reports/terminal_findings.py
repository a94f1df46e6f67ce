"""One thing to fix, drawn in the terminal."""

from fairmark.model.results import CheckResult
from fairmark.model.text import say
from fairmark.reports.excerpts import around, mended
from fairmark.reports.findings import Finding
from fairmark.reports.screen import Screen
from fairmark.reports.terminal_evidence import EvidencePrinter
from fairmark.reports.wording import Wording

_INDENT = 4
_MOST_NAMED = 5
_BRIEF = 6


def show_finding(screen: Screen, words: Wording, finding: Finding, *, in_full: bool) -> None:
    is_rule = finding.cause.kind == "rule" and not finding.place
    facts = ["−" + words.share(finding.lost)] * bool(finding.lost) + [finding.extent(words)]
    screen.show(
        screen.text(
            f"{'-' if is_rule else '✗'} {finding.headline(words)}", "yellow" if is_rule else "bold red"
        ),
        screen.text("  " + ", ".join(filter(None, facts)), "dim"),
    )
    if subtitle := finding.subtitle(words):
        screen.show(screen.text(subtitle, "bold"), indent=_INDENT)
    if in_full:
        _show_code(screen, words, finding)
    if finding.cause.kind == "hidden":
        for check in finding.checks:
            screen.show(f"- {check.title} ({words.verdict(check)})", indent=_INDENT)
            _show_hint(screen, words, "" if check.status == "blocked" else check.hint, _INDENT + 2)
        return
    others = finding.checks
    if finding.has_example:
        example, others = finding.example(words), others[1:]
        if example.title != finding.headline(words):
            heading = say("For example: {title}", title=example.title)
            screen.show(screen.text(words(heading), "dim"), indent=_INDENT)
        show_check(screen, words, example, _BRIEF if in_full else 0)
    for check in others[:_MOST_NAMED]:
        screen.show(screen.text(f"- {check.title}", "dim"), indent=_INDENT)
    if rest := len(others[_MOST_NAMED:]):
        screen.show(screen.text(words(say("and {count} more", count=rest)), "dim"), indent=_INDENT + 2)


def brief(finding: Finding, words: Wording) -> str:
    """In one line."""
    told = finding.subtitle(words) or (words.reason(finding.example(words)) if finding.has_example else "")
    return f"{finding.headline(words).removesuffix('.')}. {told or finding.extent(words)}"


def show_check(screen: Screen, words: Wording, check: CheckResult, most: int = _BRIEF) -> None:
    """With at most `most` calls, steps or lines of each kind."""
    for text in dict.fromkeys((words.reason(check), words.paragraph(check.remarks))):
        if text:
            screen.show(text, indent=_INDENT)
    _show_hint(screen, words, check.hint, _INDENT)
    if most and check.evidence:
        EvidencePrinter(screen, words, most).show(check.evidence)


def _show_hint(screen: Screen, words: Wording, hint: str, indent: int) -> None:
    if hint:
        screen.show(screen.text(words(say("Hint")) + ": ", "bold cyan"), hint, indent=indent)


def _show_code(screen: Screen, words: Wording, finding: Finding) -> None:
    if place := finding.place:
        for number, line in around(place, finding.sources.get(place.file, "")):
            mark, style = (">", "bold") if number == place.line else (" ", "dim")
            screen.show(screen.text(f"{mark}{number:>4} │ ", style), screen.text(line, style), indent=_INDENT)
    if assurance := finding.assurance:
        screen.show(screen.text(words(assurance), "green" if finding.cause.proven else ""), indent=_INDENT)
    for replacement in finding.cause.mend:
        heading = say("The change, at {file}, line {line}", file=replacement.file, line=replacement.line)
        screen.show(screen.text(words(heading), "dim"), indent=_INDENT)
        for sign, line in mended(replacement, finding.sources.get(replacement.file, "")):
            style = "green" if sign == "+" else "red"
            screen.show(screen.text(f"{sign:>5} │ ", style), screen.text(line, style), indent=_INDENT)
