"""A table with one header row, whatever file it came from."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, pairwise
from pathlib import Path
from typing import TypeAlias, TypeVar

from fairmark.model.errors import CourseError
from fairmark.sheets.limits import MOST_FILLED_ROWS, refuse_past
from fairmark.spreadsheet_cells import unguarded

Grid: TypeAlias = Sequence[Sequence[str]]
# How much a row looks like the header; 0 or False if it cannot be.
HeaderTest: TypeAlias = Callable[[Sequence[str]], int]
# New text by (row, column), both from 0; either may lie past the end.
Changes: TypeAlias = Mapping[tuple[int, int], str]

_Value = TypeVar("_Value")

MOST_TITLE_ROWS = 50
_LONGEST_HEADING = 1000
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
# The two ways to keep a spreadsheet from reading text as a number.
_GUARDED = re.compile(r"""="(.*)"|'(\d.*)""", re.DOTALL)


class CannotRewrite(Exception):
    """Saving the sheet would lose something. The message completes "not changed, because"."""


def cleaned(cell: str) -> str:
    if not cell or (cell.isascii() and cell.isalnum()):
        return cell
    text = unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).replace("\u00a0", " ").strip()
    guarded = _GUARDED.fullmatch(text)
    return re.sub(
        "\r{0,3}\n|\r", "\n", (guarded[1] or guarded[2] or "") if guarded else unguarded(text).strip()
    )


def plain(heading: str) -> str:
    """The same for `Correo electrónico`, `correo_electronico` and `CORREO ELECTRONICO*`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))


def find_header(grid: Grid, is_header: HeaderTest) -> int | None:
    """The first row that looks most like the header. A title or a cell of data may look a little like it."""
    scores = [
        is_header([cleaned(cell) for cell in row if 0 < len(cell) < _LONGEST_HEADING])
        for row in grid[:MOST_TITLE_ROWS]
    ]
    return scores.index(max(scores)) if any(scores) else None


@dataclass(frozen=True)
class Sheet:
    path: Path
    # Every row as it was saved, titles and blank rows included.
    grid: Grid
    header_row: int
    # The bytes of the file with these cells changed. May raise CannotRewrite.
    rewritten: Callable[[Changes], bytes]
    # Empty for a workbook.
    delimiter: str = ""

    def __post_init__(self) -> None:
        refuse_past(MOST_FILLED_ROWS, sum(map(any, self.grid)), "filled rows", self.path)

    @cached_property
    def headings(self) -> list[str]:
        return [cleaned(cell) for cell in self.grid[self.header_row]]

    @cached_property
    def spellings(self) -> list[str]:
        return list(map(plain, self.headings))

    def column(self, spellings: Collection[str]) -> int | None:
        """The one column whose heading is among these `plain` spellings."""
        found = [number for number, spelling in enumerate(self.spellings) if spelling in spellings]
        if len(found) > 1:
            first, second = (self.headings[number] for number in found[:2])
            raise self.error(self.header_row, None, f"the columns '{first}' and '{second}' clash. Keep one.")
        return found[0] if found else None

    def rows(self) -> Iterator[int]:
        """The rows that hold data: not blank, and not the header again."""
        for row in compress(count(self.header_row + 1), map(any, self.grid[self.header_row + 1 :])):
            cells = self.filled(row)
            if any(c.isalnum() for text in cells.values() for c in text) and not self.repeats_header(cells):
                self._refuse_overflow(row)
                yield row

    def filled(self, row: int) -> dict[int, str]:
        """The cells that are not empty, by column."""
        cells = self.grid[row]
        return {column: text for column in compress(count(), cells) if (text := cleaned(cells[column]))}

    def repeats_header(self, cells: Mapping[int, str]) -> bool:
        """It may lack the columns that were added later."""
        same = all([plain(text)] == self.spellings[column : column + 1] for column, text in cells.items())
        return same and len(cells) >= min(2, sum(map(bool, self.headings)))

    def cell(self, row: int, column: int | None) -> str:
        return cleaned(self.grid[row][column]) if column is not None and column < len(self.grid[row]) else ""

    def parsed(self, row: int, column: int, parse: Callable[[str], _Value]) -> _Value:
        try:
            return parse(self.cell(row, column))
        except ValueError as error:
            raise self.error(row, column, str(error)) from None

    def error(self, row: int, column: int | None, fix: str) -> CourseError:
        return CourseError(f"{self.place(row, column)}: {fix}")

    def place(self, row: int, column: int | None) -> str:
        heading = f", column '{self.headings[column]}'" if column is not None else ""
        return f"{self.path}, row {row + 1}{heading}"

    def _refuse_overflow(self, row: int) -> None:
        for column in compress(count(len(self.headings)), self.grid[row][len(self.headings) :]):
            if cell := self.cell(row, column):
                fix = f" Put quotes round any cell that holds '{self.delimiter}'." if self.delimiter else ""
                if (
                    self.delimiter == ","
                    and cell.isdigit()
                    and (whole := self.cell(row, column - 1)).isdigit()
                ):
                    fix = f" If {whole},{cell} is one number, use a point."
                raise self.error(row, None, f"'{cell}' lies past the last heading.{fix}")
        # 1,5 without quotes moves the later cells along, and only an extra empty one shows it.
        if self.delimiter == "," and len(self.grid[row]) > len(self.headings):
            cells = [self.cell(row, column) for column in range(len(self.headings))]
            for whole, decimals in pairwise(cells[1:]):
                if whole.isdigit() and decimals.isdigit():
                    fix = f"it has more cells than the header. If {whole},{decimals} is one, use a point."
                    raise self.error(row, None, fix)


@dataclass(frozen=True)
class Cell:
    sheet: Sheet
    row: int
    column: int

    @property
    def text(self) -> str:
        return self.sheet.cell(self.row, self.column)

    @property
    def heading(self) -> str:
        return self.sheet.headings[self.column]

    @property
    def place(self) -> str:
        return self.sheet.place(self.row, self.column)

    def parsed(self, parse: Callable[[str], _Value]) -> _Value:
        return self.sheet.parsed(self.row, self.column, parse)

    def error(self, fix: str) -> CourseError:
        return self.sheet.error(self.row, self.column, fix)
