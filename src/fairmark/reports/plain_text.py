"""The terminal's account of a failure, as plain text for other systems to show."""

import io

from rich.console import Console

from fairmark.model.results import CheckResult
from fairmark.model.text import shortened
from fairmark.reports.findings import Finding
from fairmark.reports.screen import Screen
from fairmark.reports.terminal_findings import show_check, show_finding
from fairmark.reports.wording import Wording


class _Sheet(Screen):
    def __init__(self) -> None:
        self.written = io.StringIO()
        self.console = Console(file=self.written, soft_wrap=True, highlight=False, color_system=None)
        self.width, self.has_colour = 100, False


def finding_text(finding: Finding, words: Wording, limit: int) -> tuple[str, str]:
    """Its heading, and the rest in at most `limit` characters. Pass it only redacted checks."""
    sheet = _Sheet()
    show_finding(sheet, words, finding, in_full=True)
    heading, *lines = sheet.written.getvalue().rstrip("\n").split("\n")
    return shortened(heading[2:], 200), _body(lines, limit)


def check_text(check: CheckResult, words: Wording, limit: int) -> str:
    sheet = _Sheet()
    show_check(sheet, words, check)
    return _body(sheet.written.getvalue().rstrip("\n").split("\n"), limit)


def _body(lines: list[str], limit: int) -> str:
    return shortened("\n".join(line.removeprefix("    ") for line in lines), limit)
