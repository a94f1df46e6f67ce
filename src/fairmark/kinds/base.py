"""The interface that a kind of check implements: pytest files, golden cases, JUnit classes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from fairmark.attempts.context import Attempt, Examination
from fairmark.languages.base import Language
from fairmark.model.checks import CheckRequest, Job, ListedCheck, Outcome
from fairmark.sandbox.backends import Backend


class Kind(ABC):
    """Made once in the judge; `prepare` and the rest run in each submission's own fork of it."""

    name: str

    def build(self, job: Job, name: str, language: Language, backend: Backend) -> None:  # noqa: B027
        """Runs before the fork, where a compiler is warm, and must not run student code."""

    def prepare(self, examination: Examination, requests: Sequence[CheckRequest] | None) -> None:  # noqa: B027
        """Get ready for these requests, or for a survey of the reference if there are none."""

    @abstractmethod
    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        """Called in a survey only. Raises CourseError for a mistake in the instructor's files."""

    @abstractmethod
    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        """The scratch folder is fresh. A Fault, raised or kept by `attempt`, overrides the outcome."""

    def second_opinion(self, request: CheckRequest, attempt: Attempt) -> Outcome | None:
        """The outcome of a plainer run that a submission could forge, if there is such a run."""
        return None
