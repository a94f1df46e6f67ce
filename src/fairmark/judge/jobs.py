"""What a judge can be asked to do, and what each job gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from fairmark.languages.reading import Reading

from fairmark.model.checks import CheckRequest, Findings, ListedCheck, Outcome
from fairmark.model.files import Files

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    files: Files
    # How a student's files are to be taken. The course's own have none, and may be in any language.
    reading: Reading | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class SurveyResult:
    listed: tuple[ListedCheck, ...]
    outcomes: dict[str, Outcome]
    import_allowances: frozenset[str]
    gate: Outcome | None = None
    # The files and folders outside the assignment's own that its tests use.
    outside: tuple[str, ...] = ()


@dataclass(frozen=True)
class SurveyJob(Job[SurveyResult]):
    """List every check on the reference, and run those of these stages."""

    stages: frozenset[str | None]
    # Several judges may run one of this many shares each.
    share: int = 0
    shares: int = 1


@dataclass(frozen=True)
class RecordResult:
    outcomes: dict[str, Outcome]
    # By the kind's name, and then by the check's key.
    recordings: dict[str, dict[str, object]]


@dataclass(frozen=True)
class RecordJob(Job[RecordResult]):
    """Take the reference's answers to the checks of these stages."""

    stages: frozenset[str | None]


@dataclass(frozen=True)
class GradeResult:
    findings: Findings
    # The absolute paths that the tests opened, if the job asked.
    opened: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Waiting:
    """A student waits for this job."""

    cores: int
    # The digest of the grader, if its known passes are to be kept for the student's next run.
    grader: str | None


@dataclass(frozen=True)
class GradeJob(Job[GradeResult]):
    """Run a student's checks, and explain each failure. Without a reading, there is nothing to run."""

    requests: tuple[CheckRequest, ...]
    import_allowances: frozenset[str]
    lists_opened: bool = False
    waiting: Waiting | None = None


@dataclass(frozen=True)
class TrialResult:
    outcomes: dict[str, Outcome]
    opened: frozenset[str] = frozenset()


@dataclass(frozen=True)
class TrialJob(Job[TrialResult]):
    """Find out which checks pass. No student reads the result, so nothing is spent on explaining it."""

    requests: tuple[CheckRequest, ...]
    import_allowances: frozenset[str]
    # The first check that fails is the last to run.
    until_failure: bool = False
    lists_opened: bool = False
