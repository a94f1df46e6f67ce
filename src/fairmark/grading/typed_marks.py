"""Remembers the work for which each mark was typed, so that a mark does not pass to other work unseen."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole
from fairmark.model.marks import Marks
from fairmark.scoring import doubts

# By student, and then by cell: what was typed, and the fingerprint of the work.
_Ledger = dict[str, dict[str, tuple[str, str]]]


class TypedMarks:
    """It is stored beside the marks sheet, since an output folder may be deleted and made again."""

    def __init__(self, sheet: Path, last_graded: Callable[[str], str | None]) -> None:
        """`last_graded` gives the fingerprint of a student's work in the output folder."""
        self._path = sheet.with_name(f".{sheet.stem}.typed-for.json")
        self._last_graded = last_graded
        self._stored: _Ledger = {}
        if self._path.is_file():
            try:
                self._stored = msgspec.json.decode(self._path.read_bytes(), type=_Ledger)
            except msgspec.DecodeError:
                raise CourseError(
                    f"{self._path} is damaged. It records the work for which each mark in {sheet.name} was "
                    "typed. Restore it, or delete it if every typed mark is meant for the work as it is now."
                ) from None
        self._ledger = dict(self._stored)

    def outdated(self, student: str, marks: Marks, work: str) -> list[str]:
        """The cells that were typed for other work than this."""
        known, last = self._stored.get(student, {}), self._last_graded(student)
        confirmed = doubts.is_answered(doubts.about_work(doubts.KEEP, work), marks.use)
        cells = {}
        # The desk notes the work with each of its own entries.
        for cell, value in (entry for entry in _cells(marks) if entry[0] not in marks.made_for):
            before, typed_for = known.get(cell, ("", ""))
            # A new value was typed with the last report in view.
            typed_for = typed_for if before == value else work if last is None else last
            cells[cell] = value, work if confirmed else typed_for
        self._ledger[student] = cells
        made_for = {cell: typed_for for cell, (_, typed_for) in cells.items()}
        if not confirmed:
            made_for |= {cell: marks.made_for[cell] for cell, _ in _cells(marks) if cell in marks.made_for}
        return [cell for cell, typed_for in made_for.items() if typed_for != work]

    def save(self) -> list[str]:
        """Returns warnings."""
        ledger = {student: cells for student, cells in self._ledger.items() if cells}
        try:
            if ledger != self._stored:
                write_whole(self._path, msgspec.json.encode(ledger, order="sorted"))
        except OSError as error:
            return [f"{self._path} cannot be written: {error.strerror}."]
        return []


def without(marks: Marks, cells: Collection[str]) -> Marks:
    return replace(
        marks,
        checks={check: mark for check, mark in marks.checks.items() if check not in cells},
        total=None if "total" in cells else marks.total,
        use=tuple(answer for answer in marks.use if f"use {answer}" not in cells),
    )


def _cells(marks: Marks) -> Iterator[tuple[str, str]]:
    yield from ((check, str(mark)) for check, mark in marks.checks.items())
    if marks.total is not None:
        yield "total", str(marks.total)
    for answer in marks.use:
        if not doubts.is_about_work(answer):
            yield f"use {answer}", answer
