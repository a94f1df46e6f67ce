"""An assignment, as read from its folders."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from fairmark.model.files import Files

LANGUAGES = {"python": ".py", "java": ".java"}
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
    limits: dict[str, float] = field(default_factory=dict)

    def under(self, later: "Settings") -> "Settings":
        changes: dict[str, Any] = {key: value for key, value in vars(later).items() if value is not None}
        return replace(self, **{**changes, "limits": {**self.limits, **later.limits}})


@dataclass(frozen=True)
class Comparison:
    """How a golden case's output is compared."""

    ignore_trailing_space: bool = False
    ignore_colour: bool = False
    ignore_line_order: bool = False
    strict_line_ends: bool = False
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
class Assignment:
    name: str
    course: Path
    title: str
    main: tuple[str, ...] = ("main",)
    languages: tuple[str, ...] = ("python",)
    modules: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    locale: str = "en"
    limits: Limits = Limits()
    must_compile: bool = False
    salvage: Salvage = Salvage()
    cap: Fraction | None = None
    # The first is the one in force.
    profiles: tuple[str, ...] = ()
    tests_in_sandbox: bool = False
    classpath: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    stages: tuple[Stage, ...] = ()
    cases: tuple[Case, ...] = ()
    # The generated checks' cases, by their path in expected_output/NAME.
    recordings: Files = field(default_factory=dict)
    # Settings for the checks whose ids match each pattern, in the order written.
    overrides: dict[str, Settings] = field(default_factory=dict)
    manual: dict[str, Settings] = field(default_factory=dict)
    policy: Mapping[str, object] = field(default_factory=dict)
    provided: Files = field(default_factory=dict)
    drivers: Files = field(default_factory=dict)
    # Empty in a student pack, which has the paths and the list of checks instead.
    reference: Files = field(default_factory=dict)
    reference_paths: tuple[str, ...] = ()
    pack: Mapping[str, Any] | None = None

    @property
    def graders(self) -> Path:
        return self.course / "graders" / self.name

    @property
    def file(self) -> Path:
        return self.graders / "assignment.toml"

    @property
    def goldens(self) -> Path:
        return self.course / "expected_output" / self.name

    @property
    def profile(self) -> str | None:
        return self.profiles[0] if self.profiles else None

    def reference_at(self, stage: str | None) -> Files:
        overlay = next((known.overlay for known in self.stages if known.name == stage), {})
        return {**self.reference, **overlay}
