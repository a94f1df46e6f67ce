"""What intake hands to the later stages."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from fairmark.model.files import Files
from fairmark.model.results import Student
from fairmark.model.text import Text


@dataclass(frozen=True)
class Contents:
    files: Files = field(default_factory=dict)
    # Safe for the student.
    notes: tuple[Text, ...] = ()
    # Why this hand-in cannot be graded. A person must look: it is never a zero.
    problem: Text | None = None
    # Paths that were handed in and are not among `files`, and might have held work. Junk is not listed.
    passed_over: tuple[str, ...] = ()


@dataclass(frozen=True)
class Version:
    """One of several things that a student handed in: an attempt, an upload, a second folder."""

    # Short, the same at every run, and without a semicolon: the instructor types it to choose this one.
    label: str
    load: Callable[[], Contents] = field(repr=False, compare=False)
    submitted_at: datetime | None = None
    late: bool = False
    # A later version replaces all of it, so it matters only if that one is late.
    superseded: bool = False


@dataclass(frozen=True)
class Handin:
    id: str
    # Reads the files afresh at each call, from any thread, while the download is open.
    load: Callable[[], Contents] = field(repr=False, compare=False)
    name: str = ""
    members: tuple[str, ...] = ()
    # What the LMS calls this student or group. Several values of one kind are separated by "|".
    lms_ids: Mapping[str, str] = field(default_factory=dict)
    # Without a time zone where the LMS gives none; the policy's zone then applies.
    submitted_at: datetime | None = None
    # The LMS's own flag.
    late: bool = False
    # Empty unless there are several. The first is the likeliest, and is what the fields above describe.
    versions: tuple[Version, ...] = ()
    # Those whom the roster puts behind it.
    students: tuple[Student, ...] = ()

    @property
    def section(self) -> str:
        return ", ".join(sorted({student.section for student in self.students} - {""}))


@dataclass(frozen=True)
class Download:
    layout: str
    handins: tuple[Handin, ...]
    # For the instructor only.
    warnings: tuple[str, ...]
    resources: ExitStack = field(default_factory=ExitStack, repr=False, compare=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()


class Refusal(Exception):
    """Stops the reading of one hand-in, and becomes its `problem`."""

    def __init__(self, reason: Text) -> None:
        super().__init__(str(reason))
        self.reason = reason


class UnreadableArchive(Refusal):
    """An archive that is damaged, empty, encrypted or of an unknown kind."""
