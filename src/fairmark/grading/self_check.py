"""Checks one submission for its student."""

from dataclasses import replace
from pathlib import Path

from fairmark.course.model import Assignment
from fairmark.errors import MachineError
from fairmark.grading.cache import Cache
from fairmark.grading.judges import Judges
from fairmark.grading.marker import Marker
from fairmark.grading.selection import select
from fairmark.grading.survey import plan_for
from fairmark.intake import single_handin
from fairmark.intake.model import Contents
from fairmark.reports.findings import findings
from fairmark.results import Header, SubmissionResult
from fairmark.scoring.totals import Scorer

_COURSE_FOLDERS = ("graders", "reference", "fixtures", "expected_output", "submissions", "marks")


def check_one(
    assignment: Assignment, path: Path, judges: Judges, expression: str | None, out: Path | None
) -> tuple[Header, SubmissionResult]:
    plan = select(plan_for(assignment, judges, Cache()), expression)
    scorer = Scorer(assignment, plan)
    handin = single_handin(path, expected_files=assignment.reference_paths)
    # A student may keep the course, or the report, inside the folder that is checked.
    foreign = [assignment.course / folder for folder in _COURSE_FOLDERS] + ([out.resolve()] if out else [])
    root = path.resolve()
    prefixes = tuple(
        f"{folder.relative_to(root).as_posix()}/" for folder in foreign if folder.is_relative_to(root)
    )

    def load() -> Contents:
        contents = handin.load()
        return replace(
            contents, files={n: data for n, data in contents.files.items() if not n.startswith(prefixes)}
        )

    marked = Marker(assignment, plan, scorer, judges, Cache(enabled=False)).mark(replace(handin, load=load))
    if marked.problem.startswith("fairmark has a bug"):
        raise MachineError(marked.problem)
    return scorer.header(judges.sandbox), marked.result


def exit_status(result: SubmissionResult) -> int:
    return MachineError.exit_status if result.state == "not_graded" else int(bool(findings(result)))
