"""The submission and the check that are being run, for code that a test calls."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Concatenate, TypeVar

from fairmark.attempts.transcript import Transcript
from fairmark.languages.base import Build, Runtime
from fairmark.languages.host import Host
from fairmark.model.assignment import Assignment, Limits
from fairmark.model.errors import CourseError
from fairmark.model.faults import Fault
from fairmark.model.files import Files
from fairmark.model.results import Step

T = TypeVar("T")
# A question about the submission as a whole. It is a function at the top of a module, so that it can be kept.
Inquiry = Callable[Concatenate["Examination", ...], T]


class Observer:
    """Told of each way in which a check learns something about the submission."""

    def host_started(self, attempt: "Attempt", host: Host) -> None:
        pass

    def inquired(
        self, attempt: "Attempt", inquiry: Inquiry[Any], args: tuple[Any, ...], answer: object
    ) -> None:
        pass

    def learnt_otherwise(self) -> None:
        pass


@dataclass(frozen=True)
class Examination:
    """One submission, in its own fork of the judge."""

    assignment: Assignment
    language: str
    build: Build
    runtime: Runtime
    declared_options: frozenset[str]
    # What the reference did while the tests were imported.
    import_allowances: set[str] = field(default_factory=set)
    # What the reference does is allowed from then on, and what goes wrong with it is the instructor's error.
    is_reference: bool = False
    observers: tuple[Observer, ...] = ()


class Attempt:
    """One run of one check, or the import of the tests. It keeps the first fault, even a caught one."""

    def __init__(
        self, examination: Examination, limits: Limits, allowances: set[str], hidden: bool = True
    ) -> None:
        self.examination = examination
        self.hidden = hidden
        self.limits = limits
        self.allowances = allowances
        self.fault: Fault | None = None
        # While tests are imported, a fault spoils only the value that was asked for.
        self.importing = False
        self.transcript = Transcript(examination.language)
        # The running test's file, and its first line counted from 0.
        self.locate_test: Callable[[], tuple[object, int | None, str]] | None = None
        self.hosts: list[Host] = []
        # What the latest program run was given, and the steps of the latest dialogue.
        self.command = ""
        self.stdin = ""
        self.steps: list[Step] = []

    @property
    def language(self) -> str:
        return self.examination.language

    @property
    def files(self) -> Files:
        return self.examination.build.files

    def allows(self, deed: str) -> bool:
        """Whether the reference does this too in this check."""
        if self.examination.is_reference:
            self.allowances.add(deed)
        return deed in self.allowances

    def start_host(self) -> Host:
        if self.fault and not self.importing:
            raise self.fault
        self.hosts.append(self._telling_of_faults(self.examination.runtime.start, self.limits))
        for observer in self.examination.observers:
            observer.host_started(self, self.hosts[-1])
        return self.hosts[-1]

    def inquire(self, inquiry: Inquiry[T], *args: object) -> T:
        """What a verdict may depend on is learnt from a host, by this, or after `learn_otherwise`."""
        answer = self._telling_of_faults(inquiry, self.examination, *args)
        for observer in self.examination.observers:
            observer.inquired(self, inquiry, args, answer)
        return answer

    def learn_otherwise(self) -> Examination:
        """The check is about to learn what cannot be asked again, as by reading the sources."""
        for observer in self.examination.observers:
            observer.learnt_otherwise()
        return self.examination

    def _telling_of_faults(self, ask: Callable[..., T], *args: object) -> T:
        """The import of the tests goes on after a fault, and would seem not to have asked."""
        try:
            return ask(*args)
        except Fault:
            self.learn_otherwise()
            raise

    def keep(self, fault: Fault) -> Fault:
        """Remember `fault` as the check's verdict, and return it for the caller to raise."""
        if not self.importing:
            self.fault = self.fault or fault
        return fault

    def finish(self) -> None:
        for host in reversed(self.hosts):
            if late := host.close():
                self.fault = self.fault or late


_running: list[Attempt] = []


def current() -> Attempt:
    if not _running:
        raise CourseError("This works only in a test that fairmark runs. Run it with: fairmark verify")
    return _running[-1]


@contextmanager
def attempting(
    examination: Examination, limits: Limits, allowances: set[str], hidden: bool = True
) -> Iterator[Attempt]:
    """`hidden`: the student's code may learn in it what no visible check may quote."""
    examination.runtime.begin_check(hidden)
    examination.runtime.sandbox.scratch.reset(examination.build.files)
    attempt = Attempt(examination, limits, allowances, hidden)
    _running.append(attempt)
    try:
        yield attempt
    except Fault as fault:
        attempt.fault = attempt.fault or fault
    finally:
        _running.pop()
        attempt.finish()


@contextmanager
def examining(examination: Examination) -> Iterator[None]:
    scratch = examination.runtime.sandbox.scratch
    try:
        scratch.start_in(examination.build.start)
        scratch.reset(examination.build.files)
        yield
    finally:
        # Windows cannot remove a folder that a process is in.
        os.chdir(scratch.root.anchor)
