"""Where a student's tests meet one version of the solution at a time: the interface for each language."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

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


def line_in(claimed: object, source: str) -> int:
    return claimed if type(claimed) is int and 0 < claimed <= source.count("\n") + 1 else 0
