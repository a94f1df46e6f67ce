"""Runs the reference as a student's submission: to see which files checks read, and to prove a pack."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fairmark.course.loading import load_assignment
from fairmark.grading.cache import Cache
from fairmark.grading.judges import Judges, LocalJudges
from fairmark.grading.survey import plan_for, reference_jobs, run_all
from fairmark.judge.jobs import TrialJob
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, write_tree
from fairmark.model.text import in_english
from fairmark.sandbox.backends import Backend

_MOST_NAMED = 5


@dataclass(frozen=True)
class Trial:
    failures: list[str]
    # Paths in the instructor's course.
    opened: set[str]


def run_trial(assignment: Assignment, plan: Plan, judges: Judges) -> Trial:
    checks = {check.key: check for check in plan.checks}
    jobs = [
        TrialJob(job.files, requests, plan.import_allowances, lists_opened=True)
        for job in reference_jobs(assignment)
        if (requests := tuple(r for r in plan.requests if checks[r.key].stage in job.stages))
    ]
    runs = run_all(jobs, judges) if jobs else []
    failures = [
        f"  {checks[key].id}: {in_english(outcome.reason)}"
        for run in runs
        for key, outcome in run.outcomes.items()
        if outcome.status not in ("passed", "pending")
    ]
    paths = [Path(path) for run in runs for path in run.opened]
    own = [path for path in paths if path.is_relative_to(assignment.course) and path.is_file()]
    return Trial(failures, {path.relative_to(assignment.course).as_posix() for path in own})


def prove(assignment: Assignment, pack: Files, backend: Backend, jobs: int, left_out: Iterable[str]) -> None:
    """Refuse a pack in which the reference would not pass every check."""
    with tempfile.TemporaryDirectory(prefix="fairmark-pack-") as folder:
        write_tree(Path(folder), pack)
        try:
            packed = load_assignment(Path(folder).resolve(), assignment.name)
            with LocalJudges(packed, backend, jobs) as judges:
                failures = run_trial(assignment, plan_for(packed, judges, Cache(False)), judges).failures
        except CourseError as error:
            failures = [f"  {error}"]
    if failures:
        raise CourseError(
            "\n".join(
                [
                    f"{assignment.graders}: the reference fails these checks inside the pack:",
                    *failures[:_MOST_NAMED],
                    f"These files were left out: {', '.join(left_out) or 'none'}. If visible tests need one, "
                    f'list it in {assignment.file.name}, under [pack], as include = ["FILE"].',
                ]
            )
        )
