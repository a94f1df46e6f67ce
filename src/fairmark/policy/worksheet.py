"""What a roster says about each student's hand-in. Moodle's download says nothing, but its worksheet does."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial

from fairmark.sheets.people import Person, is_blank
from fairmark.sheets.sheet import Sheet, plain
from fairmark.sheets.values import DateOrder, Moment, parse_moment

_HANDED_IN = {"handedin", "lastmodifiedsubmission", "ultimamodificacionentrega", "darreramodificaciotramesa"}
_HANDED_IN |= {"ultimamodificacionenvio", "submittedat"}
_STATUS = {"status", "estado", "estatus", "estat"}
# Moodle adds this column when some student or group has an override.
_DUE = {"duedate", "fechadeentrega", "datadevenciment"}
_DRAFT = ("draft", "borrador", "esborrany")
_REOPENED = ("reopened", "reabierto", "reoberta")
# Moodle joins the parts of a status with " - ", and the extension comes last.
_EXTENSION = re.compile(r"(?:extensi[oó]n|plazo ampliado|pr[oòó]rroga)\D{0,40}?: *(.+)", re.IGNORECASE)


class Worksheet:
    def __init__(self, sheet: Sheet, people: Iterable[Person], date_order: DateOrder | None) -> None:
        self._sheet = sheet
        self._parse = partial(parse_moment, order=date_order)
        rows = [person.row for person in people if "moodle" in person.ids]
        self._time, self._deadline = sheet.column(_HANDED_IN), sheet.column({"deadline"})
        self._status, self._due = (sheet.column(_STATUS), sheet.column(_DUE)) if rows else (None, None)
        self._usual_due = [
            text for text, _ in Counter(sheet.cell(row, self._due) for row in rows).most_common(1)
        ]

    def is_draft(self, person: Person) -> bool:
        return plain(self._sheet.cell(person.row, self._status)).startswith(_DRAFT)

    def is_reopened(self, person: Person) -> bool:
        """Then the download holds the attempt before, and the time is that of the reopening."""
        return plain(self._sheet.cell(person.row, self._status)).startswith(_REOPENED)

    def handed_in(self, person: Person) -> Moment | None:
        return self._moment(person, self._time)

    def extensions(self, person: Person) -> list[Moment]:
        found = [self._moment(person, self._deadline)]
        if [self._sheet.cell(person.row, self._due)] != self._usual_due:
            found.append(self._moment(person, self._due))
        if self._status is not None and (
            granted := _EXTENSION.search(self._sheet.cell(person.row, self._status))
        ):
            found.append(self._sheet.parsed(person.row, self._status, lambda _: self._parse(granted[1])))
        return list(filter(None, found))

    def _moment(self, person: Person, column: int | None) -> Moment | None:
        if column is None or is_blank(self._sheet.cell(person.row, column)):
            return None
        return self._sheet.parsed(person.row, column, self._parse)
