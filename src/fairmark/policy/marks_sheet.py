"""Reads one marks sheet: a row for each student, a column for each check that a person marks."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction
from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.model.spelling import closest
from fairmark.sheets.matching import Directory, Identified, aliases, key, refuse_students_above_header
from fairmark.sheets.people import PERSONAL_HEADINGS, Person, is_blank, is_personal, names_people, read_people
from fairmark.sheets.sheet import Cell, cleaned, plain
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import may_mean_thousands, parse_number
from fairmark.spreadsheet_cells import inert

USE, HANDED_IN, ADJUST = "use", "handed in", "adjust"
_COLUMNS = {
    "total": {"total", "override", "totaloverride"},
    "reason": {"reason", "motivo", "motiu"},
    "comment": {"comment", "comments", "feedback", "comentario", "comentarios", "comentari", "comentaris"},
    "deadline": {"deadline", "extension"},
    HANDED_IN: {"handedin", "submitted", "submittedat"},
    USE: {"use"},
    ADJUST: {"adjust", "adjustment", "ajuste", "ajust"},
}
_PRIVATE = {"note", "notes"}
_REASON_FOR = re.compile(r"(.+?)[ _]reason", re.IGNORECASE)
# Halves, quarters and thirds of a point.
_USUAL_DECIMALS = {"5", "50", "25", "75", "33", "66", "67"}


class MarksSheet:
    def __init__(self, path: Path) -> None:
        self.sheet = read_sheet(path, names_people, "a column called id")
        named = {name: self.sheet.column(spellings) for name, spellings in _COLUMNS.items()}
        # By our name for each; after `validate`, by check id too.
        self.columns = {name: column for name, column in named.items() if column is not None}
        self._reason_columns = _reason_columns(self.sheet.headings)
        self._read_columns = {column for column, text in enumerate(self.sheet.headings) if not _ignored(text)}
        self._mark_columns = self._read_columns - {*self.columns.values(), *self._reason_columns.values()}
        self._people = list(read_people(self.sheet))
        self._directory = Directory(self._people)

    def people_of(self, owner: Identified) -> list[Person]:
        """Every row about this hand-in, by its id or a member's."""
        spellings = [*aliases(owner), cleaned(inert(owner.id))]
        found = [person for alias in spellings for person in self._directory.with_id(alias)]
        return list({person.row: person for person in found + self._directory.by_ids(owner)}.values())

    def cells(self, owner: Identified, name: str) -> list[Cell]:
        if name not in self.columns:
            return []
        return [Cell(self.sheet, person.row, self.columns[name]) for person in self.people_of(owner)]

    def reason(self, mark: Cell) -> str:
        columns = self._reason_columns.get(key(mark.heading)), self.columns.get("reason")
        return next(
            (text for column in columns if not is_blank(text := self.sheet.cell(mark.row, column))), ""
        )

    def check_columns(self, check_ids: Collection[str]) -> dict[str, int]:
        """The column of each of these checks that has one."""
        found: dict[str, int] = {}
        for column, heading in enumerate(self.sheet.headings):
            # A check may be called `lab` or `class`.
            is_open = column in self._mark_columns or (_ignored(heading) and not _is_reserved(heading))
            check = _check_named(heading, check_ids) if heading and is_open else None
            if check is not None and found.setdefault(check, column) != column:
                raise self.sheet.error(self.sheet.header_row, column, f"{check} has two columns. Keep one.")
        return found

    def validate(
        self, owners: Collection[Identified], items: Mapping[str, Fraction], maximum: Fraction
    ) -> None:
        """Refuse any typed cell that would be ignored or misread."""
        self.columns |= self.check_columns(items)
        self._read_columns.update(self.columns.values())
        refuse_students_above_header(self.sheet, owners)
        maxima = {**items, "total": maximum, ADJUST: maximum}
        limits = {column: maxima[name] for name, column in self.columns.items() if name in maxima}
        claimed: dict[int, str] = {}
        for owner in owners:
            for person in self.people_of(owner):
                other = claimed.setdefault(person.row, owner.id)
                if other != owner.id and self._typed_columns(person):
                    fix = f"'{person.id}' could mean {other} or {owner.id}. Rename or remove one hand-in."
                    raise self.sheet.error(person.row, None, fix)
        for person in self._people:
            if person.row in claimed:
                self._validate_row(person, limits, items)
            elif self._typed_columns(person) and not person.aside:
                raise self._stranger(person, [owner.id for owner in owners])

    def _validate_row(self, person: Person, limits: Mapping[int, Fraction], checks: Collection[str]) -> None:
        for column in self._typed_columns(person):
            if column in limits:
                self._refuse_decimal_comma(person.row, column, limits)
                self._validate_mark(person.row, column, limits[column])
            elif column in self._mark_columns:
                self._validate_stray(person.row, column, checks)

    def _refuse_decimal_comma(self, row: int, column: int, limits: Mapping[int, Fraction]) -> None:
        """Typed without quotes between commas, 1,5 is a 1 and puts a 5 in the next column."""
        sheet, after = self.sheet, column + 1
        whole, decimals = sheet.cell(row, column), sheet.cell(row, after)
        if sheet.delimiter != "," or not re.fullmatch(r"[-+]?\d+,\d{1,3}", f"{whole},{decimals}"):
            return
        if int(whole) >= limits[column] or after == self.columns.get(USE):
            return
        # A spreadsheet saves every row at full length.
        by_hand, usual = len(sheet.grid[row]) != len(sheet.headings), decimals in _USUAL_DECIMALS
        if after == self.columns.get("total"):
            spills = (by_hand or usual) and not self.reason(Cell(sheet, row, after))
        elif after in limits:
            # Rows are not lengthened when `grade` adds a column for a doubt.
            added = sum(name in self.columns for name in (USE, HANDED_IN))
            spills = usual and not 0 <= len(sheet.headings) - len(sheet.grid[row]) <= added
        elif after in self._read_columns:
            spills = True
        else:
            numbers = {text for person in self._people if (text := sheet.cell(person.row, after)).isdigit()}
            is_private = not is_personal(sheet.spellings[after])
            spills = is_private and (by_hand or numbers <= _USUAL_DECIMALS)
        if spills:
            two = "give the total a reason" if after == self.columns.get("total") else f"write {whole}.0"
            raise sheet.error(
                row,
                column,
                f"in {whole},{decimals} the {decimals} looks like the decimals, but lies under "
                f"'{sheet.headings[after]}'. For one mark, write {whole}.{decimals}; for two cells, {two}.",
            )

    def _validate_stray(self, row: int, column: int, checks: Collection[str]) -> None:
        """Words under an unknown heading are harmless; a mark or a time there would be lost."""
        text = self.sheet.cell(row, column)
        heading = self.sheet.headings[column]
        cases = (check for check in checks if f"::{key(heading)}[" in key(check))
        near = next(cases, None) or closest(heading, [*checks, *_COLUMNS])
        if near or re.search(r"\d", text):
            advice = f"Did you mean '{near}'?" if near else "Head it with a check's id."
            fix = f"'{text}' is under no check. {advice} A heading that starts with # is ignored."
            raise self.sheet.error(row, column, fix)

    def _validate_mark(self, row: int, column: int, maximum: Fraction) -> None:
        text, points = self.sheet.cell(row, column), self.sheet.parsed(row, column, parse_number)
        least = -maximum if column == self.columns.get(ADJUST) else 0
        if not least <= points <= maximum + Fraction(1, 200):  # Reports show a maximum of 2/3 as 0.67.
            fix = f"{text} is not between {float(least):g} and {float(maximum):g}."
            raise self.sheet.error(row, column, fix)
        if may_mean_thousands(text) and points * 1000 <= maximum and self.sheet.delimiter:
            raise self.sheet.error(
                row, column, f"{text} can be read in two ways. Use no thousands separator."
            )

    def _stranger(self, person: Person, ids: list[str]) -> CourseError:
        if not person.id:
            return self.sheet.error(
                person.row, None, "it has marks but no id. Give it one, or clear the row."
            )
        near = closest(person.id, ids)
        advice = f"Did you mean '{near}'?" if near else "Correct the id, or add the student to the roster."
        fix = f"no student has the id '{person.id}'. {advice} A row whose id starts with # is ignored."
        return self.sheet.error(person.row, None, fix)

    def _typed_columns(self, person: Person) -> list[int]:
        cells = self.sheet.filled(person.row)
        return [
            column for column, text in cells.items() if column in self._read_columns and not is_blank(text)
        ]


def _check_named(heading: str, check_ids: Collection[str]) -> str | None:
    """A heading is a check's id, or the end of just one: `report` for `manual::report`."""
    if heading in check_ids:
        return heading
    found = [check for check in check_ids if key(heading) in (key(check), key(check.rpartition("::")[2]))]
    return found[0] if len(found) == 1 else None


def _is_reserved(heading: str) -> bool:
    return plain(heading) in PERSONAL_HEADINGS | _PRIVATE or heading.startswith("#")


def _ignored(heading: str) -> bool:
    return _is_reserved(heading) or is_personal(plain(heading))


def _reason_columns(headings: list[str]) -> dict[str, int]:
    """By the heading that each explains."""
    known = set(map(key, headings))
    matches = [(_REASON_FOR.fullmatch(text), column) for column, text in enumerate(headings)]
    return {key(match[1]): column for match, column in matches if match and key(match[1]) in known}
