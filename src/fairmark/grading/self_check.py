"""Checks one submission for its student."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from fairmark.grading.cache import Cache, grader_digest
from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.judges import Judges
from fairmark.grading.marker import Marker
from fairmark.grading.selection import select
from fairmark.grading.survey import plan_for
from fairmark.intake import single_handin
from fairmark.judge.jobs import Waiting
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.errors import InternalError, MachineError
from fairmark.model.files import Files
from fairmark.model.handins import Handin
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.findings import findings
from fairmark.scoring.totals import Scorer, rounded

_COURSE_FOLDERS = ("graders", "reference", "fixtures", "expected_output", "submissions", "marks")


@dataclass(frozen=True)
class Checked:
    header: Header
    result: SubmissionResult
    # As they were handed in, with any wrapper folders.
    files: Files
    # Why it was not graded.
    problem: str
    handin: Handin
    plan: Plan


@dataclass(frozen=True)
class Minimum:
    """The score at which `check` succeeds."""

    amount: Fraction
    is_percentage: bool

    def points(self, result: SubmissionResult) -> float:
        """A percentage is of what the checks can give without a person."""
        if not self.is_percentage:
            return float(self.amount)
        automatic = sum(c.max_score for c in result.checks if c.status != "pending" and not c.optional)
        # Checks that passed may wait too, for a pending one in their group.
        pending = sum(c.max_score for c in result.checks if c.status == "pending")
        automatic -= max(0, result.pending_points - pending)
        most = min(automatic, result.max_score) if result.pending_points else result.max_score
        return rounded(Fraction(str(most)) * self.amount / 100)


class SelfCheck:
    def __init__(
        self,
        assignment: Assignment,
        judges: Judges,
        expression: str | None = None,
        cores: int = 1,
        is_practice: bool = False,
    ) -> None:
        """`is_practice`: no mark is taken from it, so it may use the passes of earlier runs."""
        grader = grader_digest(assignment)
        plan = select(plan_for(assignment, judges, Cache(), grader), expression)
        scorer = Scorer(assignment, plan)
        self._assignment = assignment
        self._plan = plan
        self._header = scorer.header(judges.sandbox)
        self._marker = Marker(
            assignment,
            scorer,
            CachedFindings(
                plan, judges, Cache(enabled=False), grader, Waiting(cores, grader if is_practice else None)
            ),
        )

    def run(self, path: Path, out: Path | None = None) -> Checked:
        handin = single_handin(path, expected_files=self._assignment.reference_paths)
        contents, foreign = handin.load(), self._foreign_folders(path.resolve(), out)
        files = {name: data for name, data in contents.files.items() if not name.startswith(foreign)}
        handin = replace(handin, load=lambda: replace(contents, files=files))
        marked = self._marker.mark(handin)
        if isinstance(marked.error, InternalError):
            raise marked.error
        return Checked(self._header, marked.result, files, marked.problem, handin, self._plan)

    def _foreign_folders(self, root: Path, out: Path | None) -> tuple[str, ...]:
        """The course, or the report, may lie in the folder that is checked. Intake drops a pack itself."""
        course = [] if self._assignment.pack else [self._assignment.course / f for f in _COURSE_FOLDERS]
        folders = course + ([out.resolve()] if out else [])
        return tuple(f"{f.relative_to(root).as_posix()}/" for f in folders if f.is_relative_to(root))


def exit_status(result: SubmissionResult, minimum: Minimum | None = None) -> int:
    if result.score is None:
        return MachineError.exit_status
    return int(result.score < minimum.points(result) if minimum else bool(findings(result)))
