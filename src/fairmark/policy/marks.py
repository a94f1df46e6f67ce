"""What people decided about each hand-in, gathered from all the marks sheets."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime, tzinfo
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from fairmark.markers.journal import Journal
from fairmark.model.marks import MarkersComment, Marks
from fairmark.policy.desk_marks import DeskCell, DeskMarks, Merged
from fairmark.policy.marks_sheet import ADJUST, HANDED_IN, USE, MarksSheet
from fairmark.sheets.matching import MERGED_IDS, Identified
from fairmark.sheets.people import is_blank
from fairmark.sheets.sheet import Cell, plain
from fairmark.sheets.values import DateOrder, Moment, parse_moment, parse_number

ON_TIME: Literal["on time"] = "on time"

_Value = TypeVar("_Value")


class MarksSheets:
    def __init__(
        self,
        paths: Iterable[Path] = (),
        date_order: DateOrder | None = None,
        zone: tzinfo | None = None,
        journal: Journal | None = None,
    ) -> None:
        self.desk = DeskMarks(journal or Journal(""))
        self._sheets = [MarksSheet(path) for path in paths]
        self._parse_moment = partial(parse_moment, order=date_order, zone=zone)

    def validate(
        self, owners: Collection[Identified], items: Mapping[str, Fraction], maximum: Fraction
    ) -> None:
        for sheet in self._sheets:
            sheet.validate(owners, items, maximum)
        for owner in owners:
            self.marks(owner, items)
            self.deadline(owner)
            self.arrival(owner)

    def has_column(self, name: str) -> bool:
        return any(name in sheet.columns for sheet in self._sheets)

    def cells(self, owner: Identified, name: str) -> list[Cell]:
        """In the column of this check, or with this name of ours. Blank ones too."""
        return [cell for sheet in self._sheets for cell in sheet.cells(owner, name)]

    def typed(self, owner: Identified, name: str) -> list[Cell | DeskCell]:
        """With the answers that were given at the desk."""
        cells = self._in_sheets(owner, name)
        answers = [answer for cell in cells for answer in answers_in(cell.text)]
        return [*cells, *(self.desk.answers(owner, name, answers) if name in (USE, HANDED_IN) else ())]

    def _in_sheets(self, owner: Identified, name: str) -> list[Cell]:
        cells = self.cells(owner, name)
        # A folder may be called `none`.
        return [cell for cell in cells if (answers_in(cell.text) if name == USE else not is_blank(cell.text))]

    def deadline(self, owner: Identified) -> Moment | None:
        return self._agreed(owner, "deadline", self._parse_moment)

    def arrival(self, owner: Identified) -> Moment | Literal["on time"] | None:
        found = self._agreed(owner, HANDED_IN, self._parse_arrival)
        for cell in self.typed(owner, HANDED_IN):
            given = cell.parsed(self._parse_arrival)
            # The sheet may give only the day, which is why the desk asked.
            if isinstance(found, datetime | str) and given != found:
                raise cell.error(f"'{cell.text}' differs from the marks sheet's '{HANDED_IN}'. Keep one.")
            found = given
        return found

    def answers(self, owner: Identified) -> tuple[str, ...]:
        self._agreed(owner, USE, lambda text: set(answers_in(text)))
        return tuple(dict.fromkeys(one for cell in self.typed(owner, USE) for one in answers_in(cell.text)))

    def marks(self, owner: Identified, check_ids: Iterable[str]) -> Marks:
        present = [name for name in (*check_ids, "total", ADJUST) if self.has_column(name)]
        scores = {
            name: points
            for name in present
            if (points := self._agreed(owner, name, parse_number)) is not None
        }
        reasons = {
            name: reason
            for name in scores
            for sheet in reversed(self._sheets)
            for cell in reversed(sheet.cells(owner, name))
            if not is_blank(cell.text) and (reason := sheet.reason(cell))
        }
        comment = "\n".join(dict.fromkeys(cell.text for cell in self.typed(owner, "comment")))
        total, adjust = scores.pop("total", None), scores.pop(ADJUST, None)
        if adjust and total is not None:
            fix = f"{owner.id} also has a total, which replaces everything else. Keep one."
            raise self.typed(owner, ADJUST)[0].error(fix)
        merged = Merged(scores, reasons, list(self.answers(owner)))
        in_sheets = [answer for cell in self._in_sheets(owner, USE) for answer in answers_in(cell.text)]
        self.desk.merge(owner, merged, in_sheets)
        return Marks(
            scores,
            total,
            comment,
            reasons,
            tuple(merged.use),
            adjust,
            merged.made_for,
            tuple(merged.disputes),
            tuple(MarkersComment(c.text, c.file, c.line, c.source, c.work) for c in merged.comments),
        )

    def _parse_arrival(self, text: str) -> Moment | Literal["on time"]:
        return ON_TIME if plain(text) in ("ontime", "atiempo", "atemps") else self._parse_moment(text)

    def _agreed(self, owner: Identified, name: str, parse: Callable[[str], _Value]) -> _Value | None:
        cells = self._in_sheets(owner, name)
        values = [cell.parsed(parse) for cell in cells]
        for cell, value in zip(cells, values, strict=True):
            if value != values[0]:
                first = cells[0]
                place = f"row {first.row + 1}" if first.sheet is cell.sheet else first.place
                apart = " To mark each member's own hand-in, write 'alone' under 'use'."
                raise cell.error(
                    f"'{cell.text}' differs from {place}, which says '{first.text}' for {owner.id}. Keep one."
                    + apart * (MERGED_IDS in owner.lms_ids)
                )
        return values[0] if values else None


def answers_in(text: str) -> tuple[str, ...]:
    return tuple(answer for part in text.split(";") if (answer := part.strip()).strip("?"))
