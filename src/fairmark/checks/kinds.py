"""The interface that a kind of check implements: pytest files, golden cases, JUnit classes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from fairmark.checks.context import Attempt, Examination
from fairmark.checks.model import Listed, Order, Outcome


class Kind(ABC):
    """Made once in the judge; `prepare` and the rest run in each submission's own fork of it."""

    name: str

    def prepare(self, examination: Examination, orders: Sequence[Order] | None) -> None:  # noqa: B027
        """Get ready for these orders, or for a survey of the reference if there are none."""

    @abstractmethod
    def list_checks(self, examination: Examination) -> list[Listed]:
        """Called in a survey only. Raises CourseError for a mistake in the instructor's files."""

    @abstractmethod
    def run(self, order: Order, attempt: Attempt) -> Outcome:
        """The scratch folder is fresh. A Fault, raised or kept by `attempt`, overrides the outcome."""
