"""One index page over several graded assignments."""

from collections.abc import Iterable
from pathlib import Path, PurePath

from fairmark.model.results import Header
from fairmark.reports.pages import render
from fairmark.reports.summary import ClassSummary
from fairmark.reports.writer import write_page


def write_overview(out: Path, classes: Iterable[tuple[Header, ClassSummary, str | PurePath]]) -> None:
    """Write the demo's `out`/index.html. Each class comes with its report's folder, relative to `out`."""
    entries = [(header, summary, PurePath(folder).as_posix()) for header, summary, folder in classes]
    write_page(out / "index.html", render("overview.html", classes=entries))
