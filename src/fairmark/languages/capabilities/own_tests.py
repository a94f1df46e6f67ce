"""Where a student's tests meet one version of the solution at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, cast

from fairmark.languages.base import Language
from fairmark.languages.capabilities import capability
from fairmark.languages.planted_bugs import PlantedBugs
from fairmark.model.assignment import Limits
from fairmark.model.errors import CourseError
from fairmark.model.files import Files
from fairmark.model.text import Text
from fairmark.sandbox.backends import Backend

# The name of a faulty version, or None for the correct one.
Version = str | None
Ending = Literal["passed", "skipped", "failed", "limit", "crashed", "uncompiled"]


@dataclass(frozen=True)
class StudentTest:
    file: str
    # As the sandbox gave it, so it could hold anything. Empty for the file as a whole.
    name: str = ""


@dataclass(frozen=True)
class Run:
    """All that is kept of running a test. It has no free text, which could carry the solution out."""

    ending: Ending
    # In the test's own file; 0 if unknown.
    line: int = 0
    # One of the language's well-known exceptions, or empty.
    error: str = ""

    @property
    def objects(self) -> bool:
        return self.ending not in ("passed", "skipped")


class Bench(ABC):
    """Every run starts from fresh state, and differs from any other only in the version's code."""

    # The text of each of the student's files that may hold tests.
    files: dict[str, str]

    @abstractmethod
    def tests_in(self, file: str) -> list[StudentTest] | Run:
        """The tests that a file has with the correct version, or how it failed to load."""

    @abstractmethod
    def run(self, test: StudentTest, version: Version) -> Run: ...

    @abstractmethod
    def close(self) -> None: ...


class OwnTests(ABC):
    """Made once in the judge, so it may keep what it has compiled for a whole class."""

    def __init__(self, faults: PlantedBugs, language: Language) -> None:
        self.faults = faults

    @abstractmethod
    def bench_for(self, handed_in: Files, backend: Backend) -> Callable[[Limits], Bench]:
        """Runs before the judge forks, and must not run student code. The result is called after."""

    @abstractmethod
    def none_were_run(self) -> Text:
        """Says what to hand in."""

    @abstractmethod
    def defined_in(self, source: str) -> list[str]:
        """The names that a test in this file could have."""


def line_in(claimed: object, source: str) -> int:
    return claimed if type(claimed) is int and 0 < claimed <= source.count("\n") + 1 else 0


def own_tests_in(name: str, faults: PlantedBugs, language: Language) -> OwnTests:
    if (offered := cast(type[OwnTests] | None, capability(name, OwnTests))) is None:
        raise CourseError(
            f"{faults.file}: students' own tests cannot be graded in {name}. Remove this folder."
        )
    return offered(faults, language)
