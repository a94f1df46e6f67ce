"""Fills in one column of a gradebook from Blackboard, Brightspace or Sakai."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from fairmark.exports import entries
from fairmark.model.errors import CourseError
from fairmark.model.results import Header, SubmissionResult
from fairmark.sheets.delimited import as_text, changed_rows
from fairmark.sheets.people import is_personal, names_people
from fairmark.sheets.sheet import Sheet
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import parse_number


@dataclass(frozen=True)
class Gradebook:
    source: str
    # The heading of a column of marks, with the groups `title` and `maximum`.
    heading: re.Pattern[str]
    # Besides the students' own columns, it needs these.
    other_columns: tuple[str, ...] = ()
    # Whether it reads its file by position, so that nothing may be left out.
    is_kept_whole: bool = False


GRADEBOOKS = {
    "blackboard": Gradebook(
        "Blackboard's Grade Center, under Work Offline",
        re.compile(r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<maximum>\d[\d.,]*)[^\[\]]*\] *\|\d+"),
    ),
    "brightspace": Gradebook(
        "Brightspace's Enter Grades, with Points grade ticked",
        re.compile(r"(?P<title>.*) Points Grade *(?:<\w+ MaxPoints:(?P<maximum>\d[\d.,]*)[^<>]*>)?"),
        other_columns=("endoflineindicator",),
    ),
    "sakai": Gradebook(
        "Sakai's Download All, as grades.csv",
        re.compile(r"(?i)(?P<title>grade|mark|nota|calificación|qualificació)(?P<maximum>)"),
        is_kept_whole=True,
    ),
}


def fill_gradebook(
    book: Gradebook,
    header: Header,
    results: Iterable[SubmissionResult],
    path: Path,
    heading: str | None,
    out_of: Fraction | None,
) -> entries.Export:
    sheet = read_sheet(path, names_people, f"a column of user names: download it from {book.source}")
    columns = {
        column: found for column, text in enumerate(sheet.headings) if (found := book.heading.fullmatch(text))
    }
    titles = {column: found["title"] for column, found in columns.items()}
    if not columns:
        raise CourseError(f"{path} has no column of marks. Download it from {book.source}.")
    unprefixed = _without_prefixes(sheet)
    column = (
        min(columns) if book.is_kept_whole else entries.assignment_column(unprefixed, titles, header, heading)
    )
    stated = columns[column]["maximum"]
    maximum = out_of or (_maximum(sheet, column, stated) if stated else Fraction(0))
    warnings = (
        [] if maximum else ["The file gives no maximum, so the marks are not scaled. --out-of scales them."]
    )
    filled, waiting = entries.final_marks(unprefixed, results, warnings)
    changes = entries.grade_changes(sheet, column, filled, maximum, stated or "", warnings)
    earlier = (person.name or person.id for person in waiting if sheet.cell(person.row, column))
    entries.warn(warnings, "The gradebook keeps an earlier grade while the mark waits", earlier)
    if book.is_kept_whole:
        changed = changed_rows(sheet.grid, changes)
        data = as_text(changed.get(row, cells) for row, cells in enumerate(sheet.grid)).encode()
    else:
        # Any other cell would undo what was entered since the download.
        spellings = enumerate(sheet.spellings)
        kept = [n for n, name in spellings if n == column or is_personal(name) or name in book.other_columns]
        rows = [sheet.header_row, *sorted(row for row, _ in changes)]
        data = entries.excerpt(replace(sheet, delimiter=","), changes, rows, kept)
    summary = f"grades filled in under '{sheet.headings[column]}': {len(changes)}"
    return entries.Export(data, summary, tuple(warnings))


def _maximum(sheet: Sheet, column: int, text: str) -> Fraction:
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
        raise sheet.error(sheet.header_row, column, f"{text} can be read in two ways. Give it with --out-of.")
    try:
        return parse_number(text)
    except ValueError:
        raise sheet.error(sheet.header_row, column, f"{text} is no number. Give it with --out-of.") from None


def _without_prefixes(sheet: Sheet) -> Sheet:
    """Brightspace puts # before each id, which in a sheet of ours sets the row aside."""
    return replace(sheet, grid=[[cell.removeprefix("#") for cell in row] for row in sheet.grid])
