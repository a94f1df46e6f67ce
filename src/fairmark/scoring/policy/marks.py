"""Reads the marks sheet: a row for each student, a column for each check that a person marks."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.sheets.matching import Directory, Identified, aliases, key
from fairmark.sheets.people import PERSONAL_HEADINGS, Person, is_blank, names_people, read_people
from fairmark.sheets.sheet import plain
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import DateOrder, Moment, may_mean_thousands, parse_moment, parse_number
from fairmark.spelling import closest

_COLUMNS = {
    "total": {"total", "override", "totaloverride"},
    "reason": {"reason", "motivo", "motiu"},
    "comment": {"comment", "comments", "feedback", "comentario", "comentarios", "comentari", "comentaris"},
    "deadline": {"deadline", "extension"},
    "handed in": {"handedin", "submitted", "submittedat"},
}
_PRIVATE = {"note", "notes"}
_REASON_FOR = re.compile(r"(.+?)[ _]reason", re.IGNORECASE)


@dataclass(frozen=True)
class Marks:
    """What a person decided about one hand-in."""

    # By check id: the points of a pending check, or those that replace a verdict.
    checks: Mapping[str, Fraction] = field(default_factory=dict)
    # Replaces the final score, after caps and penalties.
    total: Fraction | None = None
    comment: str = ""
    # By check id, or "total".
    reasons: Mapping[str, str] = field(default_factory=dict)
    # The answers to doubts, as typed in the column `use`, where semicolons part them.
    use: tuple[str, ...] = ()


class MarksSheet:
    def __init__(self, path: Path, date_order: DateOrder | None) -> None:
        self.sheet = read_sheet(path, names_people, "a column called id")
        self._date_order = date_order
        self._columns = {name: self.sheet.column(spellings) for name, spellings in _COLUMNS.items()}
        self._reason_columns = _reason_columns(self.sheet.headings)
        self._read_columns = [column for column, text in enumerate(self.sheet.headings) if not _ignored(text)]
        others = {*self._columns.values(), *self._reason_columns.values()}
        self._mark_columns = [column for column in self._read_columns if column not in others]
        self._people = list(read_people(self.sheet))
        self._directory = Directory(self._people)

    def people_of(self, owner: Identified) -> list[Person]:
        """Every row about this hand-in, by its id or a member's."""
        found = [person for alias in aliases(owner) for person in self._directory.with_id(alias)]
        return list({person.row: person for person in found + self._directory.by_ids(owner)}.values())

    def moment(self, owner: Identified, name: str) -> Moment | None:
        """The cell in the column `deadline` or `handed in`."""
        cell = self._only_cell(self.people_of(owner), self._columns[name])
        return self._moment(*cell) if cell else None

    def marks(self, owner: Identified, check_columns: Mapping[str, int]) -> Marks:
        people = self.people_of(owner)
        scores, reasons = {}, {}
        for name, column in {**check_columns, "total": self._columns["total"]}.items():
            if cell := self._only_cell(people, column):
                scores[name] = self._number(*cell)
                own_reason = self.sheet.cell(
                    cell[0], self._reason_columns.get(key(self.sheet.headings[cell[1]]))
                )
                reasons[name] = own_reason or self.sheet.cell(cell[0], self._columns["reason"])
        comments = [self.sheet.cell(person.row, self._columns["comment"]) for person in people]
        comment = "\n".join(dict.fromkeys(text for text in comments if not is_blank(text)))
        total = scores.pop("total", None)
        return Marks(
            scores, total, comment, {name: text for name, text in reasons.items() if not is_blank(text)}
        )

    def check_columns(self, check_ids: Collection[str]) -> dict[str, int]:
        """The column of each of these checks that has one."""
        found: dict[str, int] = {}
        for column in self._mark_columns:
            check = _check_named(self.sheet.headings[column], check_ids)
            if check is not None and found.setdefault(check, column) != column:
                raise self.sheet.error(self.sheet.header_row, column, f"{check} has two columns. Keep one.")
        return found

    def validate(
        self, owners: Collection[Identified], items: Mapping[str, Fraction], maximum: Fraction
    ) -> None:
        """Refuse any typed cell that would be ignored or misread."""
        columns = self.check_columns(items)
        limits = {column: items[check] for check, column in columns.items()}
        if self._columns["total"] is not None:
            limits[self._columns["total"]] = maximum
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
        for owner in owners:
            self.marks(owner, columns)

    def _validate_row(self, person: Person, limits: Mapping[int, Fraction], checks: Collection[str]) -> None:
        for column in self._typed_columns(person):
            if column in limits:
                self._validate_mark(person.row, column, limits[column])
            elif column in (self._columns["deadline"], self._columns["handed in"]):
                self._moment(person.row, column)
            elif column in self._mark_columns:
                self._validate_stray(person.row, column, checks)
            elif self.sheet.delimiter == "," and self._follows_digits(person.row, column):
                text = self.sheet.cell(person.row, column)
                fix = f"'{text}' looks like the decimals of the cell before it. Write decimals with a point."
                raise self.sheet.error(person.row, column, fix)

    def _follows_digits(self, row: int, column: int) -> bool:
        return self.sheet.cell(row, column).isdigit() and self.sheet.cell(row, column - 1).isdigit()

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
        text, points = self.sheet.cell(row, column), self._number(row, column)
        if not 0 <= points <= maximum + Fraction(1, 200):  # Reports show a maximum of 2/3 as 0.67.
            raise self.sheet.error(row, column, f"{text} is not between 0 and {float(maximum):g}.")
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
        return [column for column in self._read_columns if not is_blank(self.sheet.cell(person.row, column))]

    def _only_cell(self, people: list[Person], column: int | None) -> tuple[int, int] | None:
        rows = [person.row for person in people if not is_blank(self.sheet.cell(person.row, column))]
        if column is None or not rows:
            return None
        for row in rows[1:]:
            if self.sheet.cell(row, column) != self.sheet.cell(rows[0], column):
                fix = f"it differs from row {rows[0] + 1}, which is about the same hand-in. Keep one."
                raise self.sheet.error(row, column, fix)
        return rows[0], column

    def _number(self, row: int, column: int) -> Fraction:
        return self.sheet.parsed(row, column, parse_number)

    def _moment(self, row: int, column: int) -> Moment:
        return self.sheet.parsed(row, column, lambda text: parse_moment(text, self._date_order))


def _check_named(heading: str, check_ids: Collection[str]) -> str | None:
    """A heading is a check's id, or the end of just one: `report` for `manual::report`."""
    if heading in check_ids:
        return heading
    found = [check for check in check_ids if key(heading) in (key(check), key(check.rpartition("::")[2]))]
    return found[0] if len(found) == 1 else None


def _ignored(heading: str) -> bool:
    return plain(heading) in PERSONAL_HEADINGS | _PRIVATE or heading.startswith("#")


def _reason_columns(headings: list[str]) -> dict[str, int]:
    """By the heading that each explains."""
    known = set(map(key, headings))
    matches = [(_REASON_FOR.fullmatch(text), column) for column, text in enumerate(headings)]
    return {key(match[1]): column for match, column in matches if match and key(match[1]) in known}
