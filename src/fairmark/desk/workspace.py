"""One marker's sitting: the class, the markers' files, and the only way to write to them."""

import re
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import filelock

from fairmark.desk.graded_class import GradedClass, Student
from fairmark.markers import marker_file
from fairmark.markers.entries import Action, Edit
from fairmark.markers.journal import Journal
from fairmark.markers.opinions import Opinion, Opinions
from fairmark.model.errors import CourseError
from fairmark.model.text import storable
from fairmark.scoring import doubts

_LONGEST_NAME = 60
_SECONDS_FOR_THE_LOCK = 10


class BadRequest(Exception):
    """Its message names the value. Nothing was changed."""


class EditConflict(Exception):
    """What the page showed has since been changed elsewhere. Nothing was changed."""


class Workspace:
    def __init__(self, out: Path, marker: str, section: str | None = None) -> None:
        self.marker = " ".join(storable(marker).split())
        self.section = section
        stem = re.sub(r"[^\w-]+", "-", self.marker).strip("-").lower()
        if not stem or len(self.marker) > _LONGEST_NAME or ";" in marker:
            raise CourseError(f"--as '{marker}' cannot name a marker. Give a short name, such as: --as ann")
        self._out, self._stem = out, stem
        self._threads = threading.Lock()
        self._open()

    def _open(self) -> None:
        graded = GradedClass(self._out, self.section)
        folders = graded.folder.marks_folders(graded.setup)
        self.graded, self.journal = graded, Journal(graded.header.assignment, folders)
        parts = graded.header.assignment, self._stem, graded.setup.pack
        self.path = folders[0] / (".".join(filter(None, parts)) + marker_file.ENDING)
        self._sitting = secrets.token_hex(4)
        self._checked = (0, 0)
        self._refresh()

    def _refresh(self) -> None:
        """A mistake in anyone's file stops the desk as it would stop `grade`."""
        self.journal.refresh()
        self.opinions = Opinions(self.journal, self.graded.setup.criteria)
        edition, count = self._checked
        new = self.journal.actions[count if edition == self.journal.edition else 0 :]
        for name in {edit.student for action in new for edit in action.edits} & self.graded.by_name.keys():
            for _, check in self.journal.topics([name], "mark"):
                self.opinions.on_check([name], check)
        self._checked = self.journal.edition, len(self.journal.actions)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Within it, everything is as the disk has it, and no other request runs."""
        with self._threads:
            if self.graded.stamp != self.graded.stamp_now():
                self._open()
            self._refresh()
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """It keeps out other desks on the same folder too."""
        lock = filelock.FileLock(self.graded.folder.path / ".lock", timeout=_SECONDS_FOR_THE_LOCK)
        with lock, self.current():
            yield

    @property
    def edition(self) -> str:
        """While it stays the same, a count of actions says how much a page has seen."""
        return f"{self._sitting}-{self.journal.edition}"

    def student(self, handle: str) -> Student:
        if handle not in self.graded.students:
            raise BadRequest(f"There is no student '{handle}' at this desk.")
        return self.graded.students[handle]

    def on_check(self, student: Student, check: str) -> list[Opinion]:
        in_sheet: Fraction | None = self.graded.setup.in_sheet.get(student.id, {}).get(check)
        return self.opinions.on_check(student.names, check, in_sheet)

    def is_for_earlier_work(self, student: Student, opinion: Opinion) -> bool:
        if not opinion.mark or opinion.mark.work == student.work:
            return False
        answers = (r.answer for found in self.opinions.replies(student.names).values() for _, r in found)
        is_kept = doubts.is_answered(doubts.about_work(doubts.KEEP, student.work), answers)
        return not is_kept and (bool(student.doubts) or opinion.mark.check in student.pending)

    def last_action(self) -> Action | None:
        """This marker's latest that can be undone."""
        own = (action for action in reversed(self.journal.actions) if action.by == self.marker)
        live = (action for action in own if action.edits and action.id not in self.journal.undone)
        return next((action for action in live if self._is_from_here(action)), None)

    def _is_from_here(self, action: Action) -> bool:
        """A pack holds only a part of what was done before it."""
        edit = action.edits[0]
        found = self.journal.history([edit.student], edit.topic)
        return any(entry.action is action and entry.path.parent == self.path.parent for entry in found)

    def save(self, edits: Sequence[Edit] = (), why: str = "", undoes: str = "") -> None:
        now = datetime.now(UTC).replace(microsecond=0)
        action = Action(secrets.token_hex(6), now, self.marker, why, tuple(edits), undoes)
        marker_file.append(self.path, self.journal.assignment, action)
        self._refresh()
