"""The submission and the check that are being run, for code that a test calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fairmark.attempts.transcript import Transcript
from fairmark.languages.base import Build, Runtime
from fairmark.languages.host import Host
from fairmark.model.assignment import Assignment, Limits, Output
from fairmark.model.errors import CourseError
from fairmark.model.faults import Fault
from fairmark.model.files import Files
from fairmark.model.results import Step

if TYPE_CHECKING:
    from fairmark.boundary.proxies.registry import ProxyRegistry
    from fairmark.boundary.session import Session
    from fairmark.kinds.generated.declaring import Generated
    from fairmark.kinds.generated.oracle import Oracle
    from fairmark.sandbox.backends import Backend


@dataclass
class Examination:
    """One submission, in its own fork of the judge."""

    assignment: Assignment
    language: str
    build: Build
    runtime: Runtime
    is_reference: bool
    recording: bool = False
    verdict_only: bool = False
    declared_options: frozenset[str] = frozenset()
    import_allowances: set[str] = field(default_factory=set)
    recorded: dict[str, Output] = field(default_factory=dict)
    stand_ins: "ProxyRegistry | None" = None
    # For generated checks: the stage that is being recorded and its files.
    stage: str | None = None
    recordings: dict[str, bytes] = field(default_factory=dict)
    # Where the reference may be started to shrink a case. None if there is no reference, or no student.
    backend: "Backend | None" = None
    oracles: dict[object, "Oracle"] = field(default_factory=dict)


class Attempt:
    """One run of one check, or the import of the tests. It keeps the first fault, even a caught one."""

    def __init__(self, examination: Examination, limits: Limits, allowances: set[str]) -> None:
        self.examination = examination
        self.limits = limits
        self.allowances = allowances
        self.fault: Fault | None = None
        # While tests are imported, a fault spoils only the value that was asked for.
        self.importing = False
        self.transcript = Transcript(examination.language)
        self.session: Session | None = None
        # The running test's file, and its first line counted from 0.
        self.locate_test: Callable[[], tuple[object, int | None, str]] | None = None
        self.hosts: list[Host] = []
        # What the latest program run was given, and the steps of the latest dialogue.
        self.command = ""
        self.stdin = ""
        self.steps: list[Step] = []
        self.generated: Generated | None = None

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
        self.hosts.append(self.examination.runtime.start(self.limits))
        return self.hosts[-1]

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
def attempting(examination: Examination, limits: Limits, allowances: set[str]) -> Iterator[Attempt]:
    examination.runtime.sandbox.scratch.reset(examination.build.files)
    attempt = Attempt(examination, limits, allowances)
    _running.append(attempt)
    try:
        yield attempt
    except Fault as fault:
        attempt.fault = attempt.fault or fault
    finally:
        _running.pop()
        attempt.finish()
