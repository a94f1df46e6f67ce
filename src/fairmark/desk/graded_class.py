"""A class as `grade` left it. Memory holds a few words about each student, and the rest stays on the disk."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fairmark.markers.desk_folder import DeskFolder
from fairmark.markers.sections import in_section, no_such_section
from fairmark.model.errors import CourseError
from fairmark.model.results import Doubt, SubmissionResult
from fairmark.reports.draft import RECORD
from fairmark.reports.record import read_at, read_results
from fairmark.sheets.matching import aliases


class _Check(msgspec.Struct):
    id: str
    status: str
    in_doubt: bool = False
    by_a_person: bool = False


class _Cause(msgspec.Struct):
    title: str
    checks: tuple[str, ...]
    key: str = ""


class _Outline(msgspec.Struct):
    """The fields of a result that the list of the class needs."""

    id: str
    state: str
    name: str = ""
    section: str = ""
    members: tuple[str, ...] = ()
    lms_ids: dict[str, str] = {}
    fingerprint: str = ""
    doubts: tuple[Doubt, ...] = ()
    checks: tuple[_Check, ...] = ()
    causes: tuple[_Cause, ...] = ()


@dataclass(frozen=True, slots=True)
class Student:
    # What the page calls them. It tells nothing of who they are.
    handle: str
    id: str
    name: str
    # All the ids that the markers' files may use for them.
    names: tuple[str, ...]
    work: str
    is_missing: bool
    doubts: tuple[Doubt, ...]
    # The checks that waited for a person when the class was graded.
    pending: tuple[str, ...]
    # Those, and the ones that a person had marked. Code that does not compile may need none.
    wanted: tuple[str, ...]
    position: int


def cause_handle(key: str, title: str, checks: tuple[str, ...]) -> str:
    """The same for all who share the cause."""
    return _handle(key or ascii((title, sorted(checks))))


class GradedClass:
    def __init__(self, out: Path, section: str | None = None) -> None:
        self.folder = DeskFolder(out)
        self._record = out / RECORD
        self.stamp = self.stamp_now()
        self.setup = self.folder.setup()
        self.header = read_results(self._record)[0]
        self.students: dict[str, Student] = {}
        self.by_cause: dict[str, list[Student]] = defaultdict(list)
        sections, disputes = set(), set(self.setup.disputes)
        for position, found in self._outlines():
            sections.add(found.section)
            if in_section(found.section, section):
                student = self._student(found, position, disputes)
                self.students[student.handle] = student
                for shared in {cause_handle(cause.key, cause.title, cause.checks) for cause in found.causes}:
                    self.by_cause[shared].append(student)
        if section is not None and not self.students:
            raise no_such_section(out, section, sections)
        self.by_name = {name: student for student in self.students.values() for name in student.names}
        # With names hidden, the order of the alphabet would give them away.
        self.numbers = {handle: number for number, handle in enumerate(sorted(self.students), 1)}

    def _student(self, found: _Outline, position: int, disputes: set[str]) -> Student:
        def is_wanted(check: _Check) -> bool:
            if check.id in self.setup.criteria and self.setup.criteria[check.id].is_manual:
                return check.by_a_person or check.status in ("pending", "not_graded")
            return check.by_a_person or (check.status == "pending" and not check.in_doubt)

        return Student(
            handle=_handle(f"{self.header.assignment} {found.id}"),
            id=found.id,
            name=found.name,
            names=tuple(dict.fromkeys(filter(None, aliases(found)))),
            work=found.fingerprint,
            is_missing=found.state == "missing",
            doubts=tuple(doubt for doubt in found.doubts if doubt.question not in disputes),
            pending=tuple(sys.intern(check.id) for check in found.checks if check.status == "pending"),
            wanted=tuple(sys.intern(check.id) for check in found.checks if is_wanted(check)),
            position=position,
        )

    def stamp_now(self) -> tuple[int, ...]:
        """It changes when the class is graded again."""
        paths = self._record, self.folder.path / "desk.json"
        return tuple(path.stat().st_mtime_ns if path.exists() else 0 for path in paths)

    def result(self, student: Student) -> SubmissionResult:
        return read_at(self._record, student.position)

    def _outlines(self) -> Iterator[tuple[int, _Outline]]:
        decode = msgspec.json.Decoder(_Outline).decode
        with self._record.open("rb") as stream:
            position = len(stream.readline())
            for line in stream:
                if line.rstrip() == b"]}":
                    return
                try:
                    yield position, decode(line.rstrip(b",\r\n"))
                except msgspec.DecodeError:
                    break
                position += len(line)
        raise CourseError(f"{self._record} is not as `fairmark grade` wrote it. Grade the class again.")


def _handle(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
