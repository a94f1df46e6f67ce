"""CSV and its relatives. A rewrite keeps the dialect, and the very bytes of the rows that it leaves alone."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from fairmark.decoding import decode
from fairmark.model.errors import CourseError
from fairmark.sheets import limits
from fairmark.sheets.sheet import MOST_TITLE_ROWS, Changes, HeaderTest, Sheet, find_header

BOM = "\ufeff"
_DELIMITERS = ",;\t|"
_LINE_END = re.compile("\r+\n|\n|\r")
_LINE = re.compile("[^\r\n]*+(?:\r{1,3}\n|\n|\r)|[^\r\n]+")
# Another alphabet, or UTF-8, seen through a western code page.
_GARBLED = re.compile("[^\\x00-\\x7f]{4}|[ÃÅ√├][^\\x00-\\x7f]")


@dataclass(frozen=True)
class _Parse:
    delimiter: str
    grid: list[list[str]]
    # The text of each row, with its line end.
    records: list[str]
    # A quote in the row after the last one is not closed properly.
    broken: bool


@dataclass(frozen=True)
class _Original:
    parse: _Parse
    preamble: str
    encoding: str

    def rewritten(self, changes: Changes) -> bytes:
        records = list(self.parse.records)
        ending = _LINE_END.search("".join(record[-3:] for record in records[:1]))
        line_end = ending[0] if ending else "\r\n"
        if not records[-1].endswith(("\n", "\r")):
            records[-1] += line_end
        for number, cells in sorted(changed_rows(self.parse.grid, changes).items()):
            records += [line_end] * (number + 1 - len(records))
            records[number] = as_text([cells], self.parse.delimiter).removesuffix("\r\n") + line_end
        text = self.preamble + "".join(records)
        if self.encoding != "utf_8" or text.isascii() or not "".join(self.parse.records).isascii():
            with suppress(UnicodeEncodeError):
                return text.encode(self.encoding)
        # Without the mark, Excel takes UTF-8 for the legacy encoding.
        return (BOM + text).encode()


def read_delimited(path: Path, data: bytes, is_header: HeaderTest) -> Sheet | None:
    text, encoding = decode(data)
    text = text.rstrip("\0\x1a")
    limits.refuse_past(limits.MOST_LINES, max(map(text.count, "\r\n")), "lines", path)
    preamble = re.match(f'{BOM}*(?:"?sep=(.)"?[,;\t]*(?:\r+\n|\n|\r))?', text, re.IGNORECASE)
    assert preamble is not None
    lines = _LINE.findall(text, preamble.end())
    if not encoding.startswith("utf") and (line := _first_with(_GARBLED, lines)):
        raise CourseError(
            f"{path}, line {line}: the encoding is unknown or mixed. Save the sheet as 'CSV UTF-8' or .xlsx."
        )
    starts = [_parsed(path, lines, mark, 4 * MOST_TITLE_ROWS) for mark in preamble[1] or _DELIMITERS]
    headed = [(start, row) for start in starts if (row := find_header(start.grid, is_header)) is not None]
    if not headed:
        # In UTF-16, a NUL is half of every ordinary letter.
        if (b"\0" in data and "\n" not in text.replace("\r", "\n")) or "\0" in text:
            raise _nul_error(path, len(data[: data.index(b"\0") + 1].splitlines()))
        return None
    start, header_row = max(headed, key=lambda pair: _fit(*pair))
    parse = _parsed(path, lines, start.delimiter)
    if "\0" in text and (row := _first_with(re.compile("\0"), parse.records)):
        raise _nul_error(path, row)
    if parse.broken:
        raise CourseError(
            f"{path}, row {len(parse.grid) + 1}: a quote is not closed where its cell ends. "
            'Close it, and double any quote inside a cell: "a ""good"" start".'
        )
    return Sheet(
        path, parse.grid, header_row, _Original(parse, preamble[0], encoding).rewritten, parse.delimiter
    )


def changed_rows(grid: Sequence[Sequence[str]], changes: Changes) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    for (row, column), text in changes.items():
        cells = rows.setdefault(row, list(grid[row]) if row < len(grid) else [])
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text
    return rows


def as_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def _fit(parse: _Parse, header_row: int) -> tuple[int, int]:
    """Under a header of one column, `A, Student` is one cell: prefer the delimiter that splits nothing."""
    width = len(parse.grid[header_row])
    return width, -sum(len(row) > width for row in parse.grid[header_row:])


def _first_with(pattern: re.Pattern[str], texts: list[str]) -> int | None:
    return next((number for number, text in enumerate(texts, 1) if pattern.search(text)), None)


def _nul_error(path: Path, row: int) -> CourseError:
    return CourseError(
        f"{path}, row {row}: it holds a NUL character, so it is damaged or is not a text sheet. "
        "Delete the character, or save the sheet as 'CSV UTF-8' or .xlsx."
    )


def _parsed(path: Path, lines: list[str], delimiter: str, most_rows: int | None = None) -> _Parse:
    # Strictness finds unclosed quotes, but would also refuse a harmless space after a closing one.
    padding = re.compile(f'"(?<=[^"{re.escape(delimiter)}]") ++(?=[{re.escape(delimiter)}\r\n]|$)')
    trimmed = (padding.sub('"', line) for line in lines)
    # The module's own limit would be reported as a broken quote.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_BYTES))
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    grid, records, start, cells = [], [], 0, 0
    try:
        for row in islice(reader, most_rows):
            grid.append(row)
            records.append("".join(lines[start : reader.line_num]))
            start, cells = reader.line_num, cells + len(row)
            if len(records[-1]) > limits.MOST_COLUMNS or cells > limits.MOST_CELLS:
                place = f"{path}, row {len(grid)}"
                limits.refuse_past(limits.MOST_COLUMNS, len(row), "columns", place)
                limits.refuse_past(limits.MOST_CELLS, cells, "cells", path)
                if most_rows is None:
                    limits.refuse_past(limits.LONGEST_CELL, max(map(len, row)), "characters in a cell", place)
    except csv.Error:
        return _Parse(delimiter, grid, records, broken=True)
    return _Parse(delimiter, grid, records, broken=False)
