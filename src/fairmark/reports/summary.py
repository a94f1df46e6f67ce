"""What is remembered of each student once their pages are written, and the class's figures."""

import statistics
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fairmark.model.results import Doubt, State, SubmissionResult
from fairmark.reports.findings import findings
from fairmark.reports.outcomes import FAULTS, Outcome, outcome
from fairmark.reports.shared_causes import signature

# One letter a check keeps a row small; class.js reads the same letters.
LETTERS: dict[Outcome, str] = {
    "passed": "p",
    "failed": "f",
    "crashed": "c",
    "limit": "l",
    "blocked": "b",
    "pending": "w",
    "neutral": "n",
}
_FAULT_LETTERS = [LETTERS[kind] for kind in FAULTS]
_BINS = 10
_NEARLY_EVERYONE = 0.8
_FEWEST_TO_JUDGE = 4


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    name: str
    members: tuple[str, ...]
    section: str
    page: str
    position: int
    state: State
    score: float | None
    max_score: float
    raw_score: float | None
    adjusted_by: float
    pending_points: float
    language: str | None
    stage: str | None
    late: bool
    doubts: tuple[Doubt, ...]
    letters: str
    signatures: Sequence[int]

    @property
    def failures(self) -> int:
        return sum(map(self.letters.count, _FAULT_LETTERS))


@dataclass(frozen=True)
class CheckTally:
    id: str
    title: str
    hidden: bool
    group: str
    passed: int
    failed: int
    waiting: int

    @property
    def failing_share(self) -> float:
        return self.failed / (self.passed + self.failed + self.waiting or 1)

    @property
    def nearly_everyone_fails(self) -> bool:
        return self.passed + self.failed >= _FEWEST_TO_JUDGE and self.failing_share >= _NEARLY_EVERYONE


@dataclass(frozen=True)
class ClassSummary:
    rows: tuple[Row, ...]
    checks: tuple[CheckTally, ...]
    states: Counter[State]
    max_score: float
    mean: float | None
    median: float | None
    # Students in each tenth of the maximum; the last holds full marks and above.
    histogram: tuple[int, ...]

    @property
    def suspect_checks(self) -> list[CheckTally]:
        return [check for check in self.checks if check.nearly_everyone_fails]

    @property
    def doubts(self) -> list[tuple[Doubt, list[Row]]]:
        """Each question once, with the students whose marks it holds."""
        found: dict[Doubt, list[Row]] = {}
        for row in self.rows:
            for doubt in row.doubts:
                found.setdefault(doubt, []).append(row)
        return list(found.items())

    @property
    def bands(self) -> list[tuple[str, int]]:
        """Each group that heads the heat map, and how many columns it spans."""
        return [(name, len(list(run))) for name, run in groupby(check.group for check in self.checks)]


def tenth(score: float, max_score: float) -> int:
    return max(0, min(_BINS - 1, int(score / max_score * _BINS + 1e-9))) if max_score else 0


class Roll:
    """The class so far, at one byte for each check of each student, and eight for each cause."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._columns: dict[str, int] = {}
        self._checks: list[tuple[str, str, bool, str]] = []

    def add(self, result: SubmissionResult, page: str, position: int) -> None:
        for check in result.checks:
            if check.id not in self._columns:
                self._columns[check.id] = len(self._checks)
                self._checks.append((check.id, check.title, check.hidden, check.group))
        letters = [LETTERS["neutral"]] * len(self._checks)
        for check in result.checks if result.score is not None else ():
            letters[self._columns[check.id]] = LETTERS[outcome(check)]
        signatures = array("Q", [signature(one) for one in findings(result) if one.cause.kind != "rule"])
        self._rows.append(
            Row(
                id=result.id,
                name=result.name,
                members=result.members,
                section=result.section,
                page=page,
                position=position,
                state=result.state,
                score=result.score,
                max_score=result.max_score,
                raw_score=result.raw_score,
                adjusted_by=sum(adjustment.points for adjustment in result.adjustments),
                pending_points=result.pending_points,
                language=result.language,
                stage=result.stage,
                late=result.late,
                doubts=result.doubts,
                letters="".join(letters),
                signatures=signatures,
            )
        )

    def summary(self) -> ClassSummary:
        scores = [row.score for row in self._rows if row.score is not None]
        max_score = max((row.max_score for row in self._rows), default=0)
        tenths = Counter(tenth(score, max_score) for score in scores)
        return ClassSummary(
            rows=tuple(self._rows),
            checks=tuple(map(self._tally, range(len(self._checks)))),
            states=Counter(row.state for row in self._rows),
            max_score=max_score,
            mean=statistics.fmean(scores) if scores else None,
            median=statistics.median(scores) if scores else None,
            histogram=tuple(tenths[index] for index in range(_BINS)),
        )

    def _tally(self, column: int) -> CheckTally:
        letters = "".join([row.letters[column : column + 1] for row in self._rows])
        failed = sum(map(letters.count, _FAULT_LETTERS))
        passed, waiting = letters.count(LETTERS["passed"]), letters.count(LETTERS["pending"])
        return CheckTally(*self._checks[column], passed, failed, waiting)
