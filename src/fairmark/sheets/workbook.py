"""Excel workbooks. Importing this module imports openpyxl, which is slow."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from fairmark.model.errors import CourseError
from fairmark.sheets import limits
from fairmark.sheets.sheet import CannotRewrite, Changes, HeaderTest, Sheet, find_header

# Parts of a workbook that openpyxl drops or damages when it saves.
_FRAGILE_PARTS = ("xl/charts/", "xl/media/", "xl/pivot", "xl/threadedComments/", "xl/vbaProject")
# openpyxl makes an object for every cell of these ranges.
_RANGES = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([A-Z\d$:]+)""")


def read_workbook(path: Path, data: bytes, is_header: HeaderTest) -> Sheet | None:
    try:
        _refuse_if_large(path, data)
        values, formulas = _load(data, data_only=True), _load(data, data_only=False)
    except CourseError:
        raise
    except Exception as error:  # Damaged input makes openpyxl raise nearly anything.
        raise CourseError(f"{path} is damaged, or is not an .xlsx file. Save it as .xlsx or CSV.") from error
    found = {}
    for tab in values.worksheets:
        grid = _grid(path, tab, formulas[tab.title]) if tab.sheet_state == "visible" else []
        header_row = find_header(grid, is_header)
        if header_row is not None:
            # No cell of a workbook can have slipped past the last heading.
            grid[header_row] += [""] * (max(map(len, grid)) - len(grid[header_row]))
            found[tab.title] = Sheet(path, grid, header_row, partial(_rewritten, data, tab.title))
    if len(found) > 1:
        raise CourseError(f"{path}: the tabs {' and '.join(found)} could each be meant. Hide all but one.")
    return next(iter(found.values()), None)


def new_workbook(changes: Changes) -> bytes:
    book = openpyxl.Workbook()
    return _saved(book, book.worksheets[0], changes)


def _refuse_if_large(path: Path, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        unpacked = sum(part.file_size for part in parts.infolist())
        limits.refuse_past(limits.MOST_BYTES, unpacked, "bytes, unpacked", path)
        ranges = [found.decode() for name in parts.namelist() for found in _RANGES.findall(parts.read(name))]
    corners = map(range_boundaries, ranges)
    merged = sum(
        ((right or limits.MOST_COLUMNS) - (left or 1) + 1) * ((bottom or limits.MOST_LINES) - (top or 1) + 1)
        for left, top, right, bottom in corners
    )
    limits.refuse_past(limits.MOST_MERGED_CELLS, merged, "merged or linked cells", path)


def _load(data: bytes, *, data_only: bool) -> openpyxl.Workbook:
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only, rich_text=not data_only)


def _grid(path: Path, tab: Any, formulas: Any) -> list[list[str]]:
    # Formatting can stretch a tab to a million rows, so visit only the cells that exist.
    texts = {place: _text(cell, formulas.cell(*place)) for place, cell in tab._cells.items()}
    for merged in tab.merged_cells.ranges:
        for row in range(merged.min_row + 1, merged.max_row + 1):
            texts[row, merged.min_col] = texts.get((merged.min_row, merged.min_col), "")
    filled = sorted(place for place, text in texts.items() if text.strip())
    widths = dict(filled)
    limits.refuse_past(limits.MOST_LINES, max(widths, default=0), "lines", path)
    limits.refuse_past(limits.MOST_CELLS, sum(widths.values()), "cells", path)
    # All blank rows are one list.
    blank: list[str] = []
    grid = [blank] * max(widths, default=0)
    for row, width in widths.items():
        grid[row - 1] = [""] * width
    for row, column in filled:
        grid[row - 1][column - 1] = texts[row, column]
    return grid


def _text(cell: Any, formula: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that was never calculated is not a blank: show it, so that its reader refuses it.
        return str(formula.value) if formula.data_type == "f" and cell.data_type != "str" else ""
    if isinstance(value, datetime):
        date_only = value.time() == time() and "h" not in cell.number_format.lower()
        return value.date().isoformat() if date_only else value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool):
        if "%" in cell.number_format:
            return f"{value * 100:.15g}%"
        # Spreadsheets keep 15 digits; more would show the binary noise of 0.1 + 0.2.
        return f"{value:.15g}"
    return str(value)


def _rewritten(data: bytes, title: str, changes: Changes) -> bytes:
    book = _load(data, data_only=False)
    tabs: list[Any] = book.worksheets
    if any(cell.data_type == "f" for tab in tabs for cell in tab._cells.values()):
        raise CannotRewrite("the results of its formulas would be lost")
    if any(name.startswith(_FRAGILE_PARTS) for name in zipfile.ZipFile(io.BytesIO(data)).namelist()):
        raise CannotRewrite("its charts, pictures or other extras would be lost")
    if book[title].merged_cells.ranges and any(
        type(book[title].cell(row + 1, column + 1)).__name__ == "MergedCell" for row, column in changes
    ):
        raise CannotRewrite("merged cells are in the way")
    return _saved(book, book[title], changes)


def _saved(book: openpyxl.Workbook, tab: Any, changes: Changes) -> bytes:
    for (row, column), text in changes.items():
        if text:
            tab.cell(row + 1, column + 1, text).data_type = "s"
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
