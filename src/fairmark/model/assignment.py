"""An assignment, as read from its folders."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from fairmark.model.files import Files
from fairmark.model.rubric_items import RubricItem

T = TypeVar("T")
Feedback = Literal["line", "mend", "off"]
# The folder, in expected_output/NAME, of the generated checks' cases.
RECORDINGS = "generated"
LIMIT_KEYS = ("seconds", "wall_seconds", "memory_mb", "output_kb", "disk_mb", "processes")


@dataclass(frozen=True)
class Limits:
    """What student code may use in one check."""

    seconds: float = 2
    wall_seconds: float | None = None
    memory_mb: float = 512
    output_kb: float = 1024
    disk_mb: float = 64
    processes: float = 64

    @property
    def idle_seconds(self) -> float:
        """How long the code may sleep or block."""
        return self.wall_seconds or 2 * self.seconds + 2

    def changed(self, changes: Mapping[str, float]) -> "Limits":
        return replace(self, **changes) if changes else self


@dataclass(frozen=True)
class Settings:
    """What an author says about a check, by marker or by table. None leaves a setting as it was."""

    title: str | None = None
    points: Fraction | None = None
    hidden: bool | None = None
    hint: str | None = None
    group: str | None = None
    profile: str | None = None
    stage: str | None = None
    until: str | None = None
    replaced_by: tuple[str, ...] | None = None
    void: str | None = None
    # Why everyone gets its points.
    credit: str | None = None
    # Of a manual check only.
    items: tuple[RubricItem, ...] | None = None
    limits: dict[str, float] = field(default_factory=dict)

    @property
    def is_run(self) -> bool:
        return self.void is None and self.credit is None

    def under(self, later: "Settings") -> "Settings":
        changes: dict[str, Any] = {key: value for key, value in vars(later).items() if value is not None}
        return replace(self, **{**changes, "limits": {**self.limits, **later.limits}})


@dataclass(frozen=True)
class Comparison:
    """How a golden case's output is compared."""

    ignore_trailing_space: bool = False
    ignore_colour: bool = False
    ignore_line_order: bool = False
    ignore_prompts: bool = False
    ignore_case: bool = False
    ignore_spacing: bool = False
    strict_line_ends: bool = False
    # "lines" gives points in proportion to the lines that are right.
    partial: str = "none"
    float_tolerance: Fraction | None = None
    stderr: str = "exact"
    exit_status: str = "exact"


@dataclass(frozen=True)
class Output:
    """All that one run of a program leaves behind."""

    stdout: bytes = b""
    stderr: bytes = b""
    exit_status: int = 0
    files: Files = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    name: str
    settings: Settings
    comparison: Comparison
    stdin: bytes = b""
    args: tuple[str, ...] = ()
    main: tuple[str, ...] = ()
    driver: str | None = None
    inputs: Files = field(default_factory=dict)
    outputs: tuple[str, ...] = ()
    # None until it is recorded.
    expected: Output | None = None

    @property
    def id(self) -> str:
        return f"golden::{self.name}"


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    weight: Fraction | None = None
    all_or_nothing: bool = False
    checks: tuple[str, ...] = ()
    optional: bool = False
    declared: bool = False
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stage:
    name: str
    title: str
    overlay: Files = field(default_factory=dict)


@dataclass(frozen=True)
class Salvage:
    """Whether the sound parts of a module that does not load are graded, and what that costs."""

    enabled: bool = True
    penalty: Fraction = Fraction(0)


@dataclass(frozen=True)
class Folders:
    """Where an assignment lies."""

    name: str
    course: Path

    @cached_property
    def graders(self) -> Path:
        return self.course / "graders" / self.name

    @property
    def file(self) -> Path:
        return self.graders / "assignment.toml"

    @property
    def goldens(self) -> Path:
        return self.course / "expected_output" / self.name


@dataclass(frozen=True, kw_only=True)
class Execution:
    """How a submission is built and run."""

    languages: tuple[str, ...] = ()
    main: tuple[str, ...] = ("main",)
    modules: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    classpath: tuple[str, ...] = ()
    limits: Limits = Limits()
    must_compile: bool = False
    salvage: Salvage = Salvage()
    tests_in_sandbox: bool = False


@dataclass(frozen=True, kw_only=True)
class Rubric:
    """What the checks are worth, and which of them count."""

    cap: Fraction | None = None
    # The first is the one in force.
    profiles: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    stages: tuple[Stage, ...] = ()
    # Settings for the checks whose ids match each pattern, in the order written.
    overrides: dict[str, Settings] = field(default_factory=dict)
    manual: dict[str, Settings] = field(default_factory=dict)

    @property
    def profile(self) -> str | None:
        return self.profiles[0] if self.profiles else None

    @property
    def options(self) -> frozenset[str]:
        """The groups that are graded only for a student who declares them."""
        return frozenset(group.name for group in self.groups if group.declared)


@dataclass(frozen=True, kw_only=True)
class Materials:
    """The instructor's files, apart from the tests."""

    cases: tuple[Case, ...] = ()
    # The generated checks' cases, by their path in expected_output/NAME.
    recordings: Files = field(default_factory=dict)
    provided: Files = field(default_factory=dict)
    drivers: Files = field(default_factory=dict)
    # Empty in a student pack, which has only the paths.
    reference: Files = field(default_factory=dict)
    reference_paths: tuple[str, ...] = ()
    reference_language: str = ""


@dataclass(frozen=True)
class Assignment(Folders, Execution, Rubric, Materials):
    """A function that needs only one of the four parts asks for that type."""

    title: str
    _: KW_ONLY
    locale: str = "en"
    # How much of the cause of a lost point a student is shown.
    feedback: Feedback = "line"
    # The [policy] table as it was typed. Only a class's grading reads it.
    policy: Mapping[str, object] = field(default_factory=dict)
    # What a student pack has in place of the reference.
    pack: Mapping[str, Any] | None = None
    # What each language and kind read from assignment.toml for itself.
    extensions: tuple[object, ...] = ()

    def extension(self, kind: type[T]) -> T:
        return next((each for each in self.extensions if isinstance(each, kind)), None) or kind()

    @property
    def sheets(self) -> list[str]:
        """What in the policy may be the path of a roster or marks sheet, from the grader's folder."""
        return [value for value in self.policy.values() if isinstance(value, str)]

    def reference_at(self, stage: str | None) -> Files:
        overlay = next((known.overlay for known in self.stages if known.name == stage), {})
        return {**self.reference, **overlay}
