"""CSV and its relatives. A rewrite keeps the dialect, and the very bytes of the rows that it leaves alone."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.sheets.decoding import decode
from fairmark.sheets.sheet import Changes, HeaderTest, Sheet, find_header

BOM = "\ufeff"
_DELIMITERS = ",;\t|"
_LINE_END = re.compile("\r+\n|\n|\r")
_LINE = re.compile("[^\r\n]*(?:\r+\n|\n|\r)|[^\r\n]+")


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
        # Without the mark, Excel takes UTF-8 for the legacy encoding.
        marked = BOM + text.removeprefix(BOM)
        if self.encoding == "utf-8" and not text.isascii() and "".join(self.parse.records).isascii():
            return marked.encode()
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            return marked.encode()


def read_delimited(path: Path, data: bytes, is_header: HeaderTest) -> Sheet | None:
    text, encoding = decode(data, path)
    preamble = re.match(f'{BOM}*(?:"?sep=(.)"?[,;\t]*(?:\r+\n|\n|\r))?', text, re.IGNORECASE)
    assert preamble is not None
    parses = [_parsed(text[preamble.end() :], delimiter) for delimiter in preamble[1] or _DELIMITERS]
    headed = [(parse, row) for parse in parses if (row := find_header(parse.grid, is_header)) is not None]
    if not headed:
        return None
    parse, header_row = max(headed, key=lambda pair: _fit(*pair))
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


def _parsed(text: str, delimiter: str) -> _Parse:
    lines = _LINE.findall(text)
    # Strictness finds unclosed quotes, but would also refuse a harmless space after a closing one.
    padding = re.compile(f'(?<=[^"{re.escape(delimiter)}])" +(?=[{re.escape(delimiter)}\r\n]|$)')
    trimmed = (padding.sub('"', line) for line in lines)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    grid, records, start = [], [], 0
    try:
        for row in reader:
            grid.append(row)
            records.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error:
        return _Parse(delimiter, grid, records, broken=True)
    return _Parse(delimiter, grid, records, broken=False)
