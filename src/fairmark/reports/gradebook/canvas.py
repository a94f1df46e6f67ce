"""Fills in one column of a Canvas gradebook export."""

import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.reports.gradebook import entries
from fairmark.results import Header, SubmissionResult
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
    like = sheet.cell(points_row, column) if points_row is not None else ""
    maximum = entries.maximum_in(sheet, points_row, column) if like and points_row else Fraction(0)
    warnings = [] if maximum else ["The sheet gives no Points Possible, so the scores were not scaled."]
    changes, excused, replaced = {}, [], []
    for entry in entries.final_marks(sheet, results, warnings):
        row, mark = entry.person.row, entries.written(entries.scaled(entry.result, maximum), like)
        if plain(sheet.cell(row, column)) in ("ex", "excused"):
            excused.append(entry.result.id)
            continue
        if entries.replaces_another_mark(sheet, row, column, mark):
            replaced.append(entry.result.id)
        changes[row, column] = mark
    entries.warn(warnings, "Left as they were, because they are excused", excused)
    entries.warn(warnings, "A different grade was replaced", replaced)
    summary = f"grades filled in under '{sheet.headings[column]}': {len(changes)}"
    return entries.Export(entries.for_upload(sheet, changes), summary, tuple(warnings))


def _is_points_row(sheet: Sheet, row: int) -> bool:
    return any(plain(cell) == "pointspossible" for cell in sheet.grid[row])


def _assignment_column(sheet: Sheet, header: Header, heading: str | None) -> int:
    choices = {
        column: text
        for column, text in enumerate(sheet.headings)
        if plain(text) not in PERSONAL_HEADINGS | {"", "integrationid", "rootaccount", "notes"}
        and not _COMPUTED.search(text)
    }
    wanted = {plain(heading)} if heading else {plain(header.title), plain(header.assignment)} - {""}
    found = [column for column, text in choices.items() if text == heading] or [
        column for column, text in choices.items() if wanted & {plain(text), plain(_CANVAS_ID.sub("", text))}
    ]
    if not found and not heading:
        found = list(choices)
    if len(found) != 1:
        columns = "; ".join(choices.values()) or "none; create the assignment in Canvas first"
        raise CourseError(
            f"{sheet.path}: name this assignment's column with --column. Its columns: {columns}."
        )
    return found[0]
