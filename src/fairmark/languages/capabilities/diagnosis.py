"""For `doctor`: what this machine has and lacks for a language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from fairmark.model.assignment import Assignment
from fairmark.model.errors import FairmarkError

# Whether it works, and the line to print.
Finding = tuple[bool, str]


class Diagnosis(ABC):
    @abstractmethod
    def findings(self, assignments: Sequence[Assignment]) -> Iterator[Finding]:
        """`assignments` are those of the course that use the language."""


def finding(label: str, find: Callable[[], object]) -> Finding:
    """What `find` returns, or the remedy that it raises."""
    try:
        return True, f"{label}: {find()}"
    except FairmarkError as error:
        return False, f"{label}: {error}"
