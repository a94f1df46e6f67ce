"""A check at each stage: listed on the reference, planned, requested of a judge, and run."""

from dataclasses import dataclass, field
from fractions import Fraction

from fairmark.model.assignment import Limits, Settings
from fairmark.model.results import Evidence, Status
from fairmark.model.text import Text


@dataclass(frozen=True)
class ListedCheck:
    """A check as its kind found it, before assignment.toml has had its say."""

    # The same for every submission, unlike pytest's ids, which may spell out a student's values.
    key: str
    kind: str
    # The id of the test; a parametrised one adds `parameters` or `ordinal` to it.
    test: str
    settings: Settings
    parameters: str | None = None
    ordinal: int = 0
    # Whether `settings.points` is for the whole parametrised test.
    shares_points: bool = False
    # What would be a fault in a submission, had the reference not done it too in this check.
    allowances: frozenset[str] = frozenset()
    effort: int = 1


@dataclass(frozen=True)
class CheckRequest:
    """One check to run. It holds nothing about points, so changing those runs nothing again."""

    key: str
    kind: str
    limits: Limits
    hidden: bool = False
    allowances: frozenset[str] = frozenset()
    # The option that the student must have declared.
    option: str | None = None
    # The last case of a parametrised test also runs any further cases that a submission's values give.
    last_case: bool = False
    # Roughly what it takes to run, by which checks are divided among cores. It decides no verdict.
    effort: int = 1


@dataclass(frozen=True)
class PlannedCheck:
    """A check as it is scored and reported. A manual one has no request."""

    id: str
    key: str
    title: str
    points: Fraction
    request: CheckRequest | None
    hidden: bool = False
    hint: str = ""
    group: str = ""
    stage: str | None = None
    until: str | None = None
    # The keys of the checks that earn its points once it is superseded.
    replacements: tuple[str, ...] = ()
    void: str | None = None
    # Why everyone gets its points. Like a voided check, it is not run.
    credit: str | None = None


@dataclass(frozen=True)
class Plan:
    """The checks that every submission gets. The reference fixes them."""

    checks: tuple[PlannedCheck, ...]
    # What the reference did while the tests were being imported.
    import_allowances: frozenset[str] = frozenset()
    uncounted_checks: int = 0
    uncounted_points: Fraction = Fraction(0)
    caveats: tuple[Text, ...] = ()
    # A digest of what the tests use outside the assignment's folders.
    outside: str = ""
    # Whether -k chose the checks.
    is_selection: bool = False

    @property
    def requests(self) -> tuple[CheckRequest, ...]:
        """Hidden checks run last, so that nothing a submission keeps of them can reach a visible one."""
        requests = [c.request for c in self.checks if c.request and c.void is None and c.credit is None]
        return tuple(sorted(requests, key=lambda request: request.hidden))


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: tuple[Text, ...] = ()
    evidence: Evidence | None = None
    # The test was skipped or expected to fail. If that happens to the reference, it is no check.
    skipped: bool = False
    # The part of its points that a check which did not pass has earned.
    share: Fraction = Fraction(0)
    # It failed in a way that a plain run of the test might not have.
    needs_second_opinion: bool = False
    # It failed, but passes where nothing stands between the test and the student's code.
    in_doubt: bool = False

    @property
    def is_failure(self) -> bool:
        return self.status not in ("passed", "pending", "not_graded")


@dataclass(frozen=True)
class Findings:
    """All that running a submission showed."""

    language: str | None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notes: tuple[Text, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)
    declared_stage: str | None = None
    declared_options: frozenset[str] = frozenset()
    # Why it does not compile, when the assignment demands that it does.
    gate: Outcome | None = None
    # What salvage left out, for the student.
    left_out: tuple[Text, ...] = ()
