"""The record that results.json stores and every other output renders.

Every string in it may come from a student: treat it as data. Bad bytes are stored as `text.from_bytes` says.
"""

from dataclasses import dataclass, field
from typing import Literal

from fairmark.model.text import Text

FORMAT = 1

Status = Literal[
    "passed",
    "failed",
    "crashed",
    "timeout",
    "memory_limit",
    "output_limit",
    "blocked",
    "pending",
    "not_graded",
]
State = Literal["graded", "provisional", "missing", "not_graded"]
AdjustmentKind = Literal["cap", "gate", "salvage", "late", "adjust", "override"]
# What `[feedback] show` lets a student see of a cause.
Feedback = Literal["line", "mend", "off"]
CauseKind = Literal[
    # Code that does not compile or load, so that the checks could not start.
    "blocked",
    # A name that the code or the tests use, and nothing defines.
    "missing",
    "exception",
    # A limit on time, memory or output.
    "limit",
    # The code ran to its end, and did something else than it should.
    "wrong",
    # Only in a student's copy: hidden checks, of which nothing more may be said.
    "hidden",
    # No run is to blame, but a stage that was not reached or a person's mark.
    "rule",
]
MendOrigin = Literal["operator", "reference", "classmate"]


@dataclass(frozen=True)
class Frame:
    """A line of the student's own code; `file` is a key of the submission's `sources`."""

    file: str
    line: int
    function: str = ""
    source: str = ""


@dataclass(frozen=True)
class Call:
    """One thing that the test did to the student's code, such as `board1.hit(Coordinate(2, 3))`."""

    text: str
    result: str = ""
    raised: bool = False


@dataclass(frozen=True)
class Difference:
    """Expected beside actual. What the comparison ignores has been removed from both."""

    subject: Literal["value", "text", "stdout", "stderr", "exit_status", "file"]
    expected: str
    actual: str
    file: str = ""
    # Lines, from 0, that differ from the same line of `expected` only within a tolerance.
    accepted_lines: tuple[int, ...] = ()
    # Long texts are cut to the region of the first difference; this is the number of its first line.
    first_line: int = 1


@dataclass(frozen=True)
class Step:
    """One turn of a dialogue. The opening step has sent nothing."""

    sent: str | None
    received: str
    wrong: bool = False


@dataclass(frozen=True)
class Evidence:
    """Why a check did not pass. Of a hidden check, none of this may reach a student."""

    assertion: str = ""
    calls: tuple[Call, ...] = ()
    earlier_calls: int = 0
    differences: tuple[Difference, ...] = ()
    # Outermost first.
    frames: tuple[Frame, ...] = ()
    # Preformatted text, such as a compiler's message.
    detail: str = ""
    command: str = ""
    stdin: str = ""
    stdout: str = ""
    stderr: str = ""
    # The differences belong to the wrong step.
    steps: tuple[Step, ...] = ()
    earlier_steps: int = 0
    # Code or input that the student can paste to see the fault.
    reproduction: str = ""


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    status: Status
    score: float
    max_score: float
    hidden: bool = False
    # `reason` in English. Of a hidden check, neither may reach a student.
    message: str = ""
    reason: tuple[Text, ...] = ()
    hint: str = ""
    group: str = ""
    # Extra credit: it is not part of the maximum, and leaving it out is no failure.
    optional: bool = False
    # It waited for a person, who has marked it.
    by_a_person: bool = False
    # How scoring treated the check (voided, superseded, marked by a person); always safe for the student.
    remarks: tuple[Text, ...] = ()
    evidence: Evidence | None = None
    # Points that it may yet earn, once a person has looked at it or at a check that it depends on.
    pending_points: float = 0
    # It waits for the answer to a doubt, and not for a mark of its own.
    in_doubt: bool = False
    # The instructor took it out of the marks. Its status is "passed", though it was not run.
    voided: bool = False
    # Its points come from the marks sheet or from a marker.
    typed: bool = False


@dataclass(frozen=True)
class Adjustment:
    """A cap, penalty or override: `points` is what it adds to the score, so a penalty is negative."""

    kind: AdjustmentKind
    points: float
    reason: str
    sentence: Text | None = None


@dataclass(frozen=True)
class Answer:
    """What the instructor types to settle a doubt, and the score that follows, where that is known."""

    answer: str
    score: float | None = None


@dataclass(frozen=True)
class Doubt:
    """A question that holds a mark until the instructor answers it. For the instructor only."""

    question: str
    answers: tuple[Answer, ...] = ()
    # The column of the marks sheet that takes the answer. None if only grading again settles it.
    column: str | None = "use"


@dataclass(frozen=True)
class Replacement:
    """Puts `text` in place of the lines from `line` to `through`.

    `through = line - 1` inserts, and an empty `text` deletes. `file` is a key of the submission's `sources`.
    """

    file: str
    line: int
    through: int
    text: str


@dataclass(frozen=True)
class Cause:
    """One thing to fix, with every check that lost points by it."""

    # `sentence` in English. It never gives away the mend.
    title: str
    # The best example first, and those in `brought_down` last.
    checks: tuple[str, ...]
    points: float
    file: str | None = None
    line: int | None = None
    # With `mend` applied, the checks passed and no other broke. A student's copy may lack the mend itself.
    proven: bool = False
    mend: tuple[Replacement, ...] = ()
    kind: CauseKind = "wrong"
    sentence: Text | None = None
    # Where the fault lies. It may be known where the line is not.
    function: str = ""
    # A beginner's name for the slip, such as "The value is printed, and not returned."
    slip: Text | None = None
    # The checks that lost points only by a rule: a later stage, or a group that needs the failed ones.
    brought_down: tuple[str, ...] = ()
    # Equal for students who share the cause. For the instructor only.
    key: str = ""
    # The heart of the mend, where that is short: the student has `written` for `meant`. Shown with the mend.
    written: str = ""
    meant: str = ""
    origin: MendOrigin | None = None


@dataclass(frozen=True)
class Student:
    """One row of the roster."""

    id: str
    name: str = ""
    section: str = ""
    # Every id that lasts from one assignment to the next.
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class LineComment:
    """From a marker, for the student."""

    at: Frame
    text: str


@dataclass(frozen=True)
class SubmissionResult:
    id: str
    members: tuple[str, ...] = ()
    language: str | None = None
    state: State = "graded"
    raw_score: float | None = None
    adjustments: tuple[Adjustment, ...] = ()
    pending_points: float = 0
    score: float | None = None
    max_score: float = 0
    checks: tuple[CheckResult, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # The most costly first. Every check that lost points is in exactly one.
    causes: tuple[Cause, ...] = ()
    feedback: Feedback = "line"
    # Before rounding, as fractions such as "4/3", for exports on another scale.
    exact_score: str | None = None
    exact_max_score: str | None = None
    stage: str | None = None
    profile: str | None = None
    name: str = ""
    # What the LMS calls this student or group, such as {"moodle": "1001"}.
    lms_ids: dict[str, str] = field(default_factory=dict)
    # Those whom the roster puts behind this hand-in.
    students: tuple[Student, ...] = ()
    section: str = ""
    submitted_at: str | None = None
    late: bool = False
    # The exact scores with one late day forgiven, with two, and so on.
    with_late_days: tuple[str, ...] = ()
    comment: str = ""
    line_comments: tuple[LineComment, ...] = ()
    # A hash of the files handed in, by which a regrade tells that they changed.
    fingerprint: str = ""
    # A hash of all else that decided the mark, by which `--only` tells that it is out of date.
    rules: str = ""
    # About the hand-in as a whole; always safe for the student.
    notes: tuple[Text, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class GroupSummary:
    name: str
    title: str
    max_score: float
    all_or_nothing: bool = False
    optional: bool = False


@dataclass(frozen=True)
class Header:
    """What results.json holds besides `submissions`."""

    format: int
    assignment: str
    sandbox: str
    title: str = ""
    # The language of student pages: en, es or ca.
    locale: str = "en"
    groups: tuple[GroupSummary, ...] = ()
    # Hidden checks that a self-check left out, and their points.
    uncounted_checks: int = 0
    uncounted_points: float = 0
    # Guarantees that this run gave up, such as tests that share a process with the student's code.
    caveats: tuple[Text, ...] = ()
    # For the instructor only: files that belong to nobody, rival hand-ins, and the like.
    warnings: tuple[str, ...] = ()
    # Whether `-k`, or a pack without its hidden checks, left some out.
    is_partial: bool = False
    # Whether it was `-k`.
    is_selection: bool = False
    # By the names that a submission's `stage` holds.
    stage_titles: dict[str, str] = field(default_factory=dict)
