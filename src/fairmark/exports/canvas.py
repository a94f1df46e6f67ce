"""Fills in one column of a Canvas gradebook export."""

import re
from collections.abc import Iterable
from pathlib import Path

from fairmark.exports import entries
from fairmark.model.results import Header, SubmissionResult
from fairmark.sheets.people import PERSONAL_HEADINGS, is_canvas
from fairmark.sheets.sheet import Sheet, plain
from fairmark.sheets.storage import read_sheet

_CANVAS_ID = re.compile(r"\s*\(\d+\)$")
# Canvas works these out itself, and drops them on import.
_COMPUTED = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)", re.IGNORECASE)


def fill_gradebook(
    header: Header, results: Iterable[SubmissionResult], path: Path, heading: str | None = None
) -> entries.Export:
    sheet = read_sheet(path, is_canvas, "the columns Student, ID and Section: export it from Canvas's grades")
    column = _assignment_column(sheet, header, heading)
    points_row = next((row for row in sheet.rows() if _is_points_row(sheet, row)), None)
    if points_row is None or not (like := sheet.cell(points_row, column)):
        fix = "it has no Points Possible, so the marks cannot be scaled. Use the export as Canvas wrote it."
        raise sheet.error(points_row or sheet.header_row, column, fix)
    maximum = entries.maximum_in(sheet, points_row, column)
    warnings: list[str] = []
    filled, waiting = entries.final_marks(sheet, results, warnings)
    changes = entries.grade_changes(sheet, column, filled, maximum, like, warnings)
    earlier = (person.name or person.id for person in waiting if sheet.cell(person.row, column))
    entries.warn(warnings, "Canvas keeps an earlier grade while the mark waits", earlier)
    # Canvas imports every cell, even an empty one, and would undo what was entered since the export.
    rows = [sheet.header_row, points_row, *sorted(row for row, _ in changes)]
    # Section closes the columns that name the student.
    columns = [*range((sheet.column({"section"}) or 1) + 1), column]
    summary = f"grades filled in under '{sheet.headings[column]}': {len(changes)}"
    return entries.Export(entries.excerpt(sheet, changes, rows, columns), summary, tuple(warnings))


def _is_points_row(sheet: Sheet, row: int) -> bool:
    return any(plain(cell) == "pointspossible" for cell in sheet.grid[row])


def _assignment_column(sheet: Sheet, header: Header, heading: str | None) -> int:
    titles = {
        column: _CANVAS_ID.sub("", text)
        for column, text in enumerate(sheet.headings)
        if plain(text) not in PERSONAL_HEADINGS | {"", "integrationid", "rootaccount", "notes"}
        and not _COMPUTED.search(text)
    }
    return entries.assignment_column(sheet, titles, header, heading)
