"""Writes what each kind of check records from the reference."""

from collections.abc import Iterator

from fairmark.grading.judges import Judges
from fairmark.grading.survey import reference_jobs, run_all
from fairmark.judge.jobs import RecordJob, RecordResult
from fairmark.kinds.registry import recording_kinds
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.text import in_english


def require_reference(assignment: Assignment) -> None:
    if not assignment.reference:
        raise CourseError(
            f"{assignment.course} is a student pack, so it has no reference. Use: fairmark check"
        )


def record(assignment: Assignment, judges: Judges) -> Iterator[tuple[str, str]]:
    """Each recording's name, and what happened to it. Nothing is written unless all of them can be."""
    require_reference(assignment)
    jobs = [RecordJob(job.files, job.stages) for job in reference_jobs(assignment)]
    first, second = run_all(jobs, judges), run_all(jobs, judges)
    for key, outcome in (entry for run in (*first, *second) for entry in run.outcomes.items()):
        if outcome.status != "passed":
            folder = assignment.course / "reference" / assignment.name
            raise CourseError(
                f"{folder}: nothing was recorded. The reference fails {key}: {in_english(outcome.reason)}\n"
                f"Mend the reference, or check 'main' and the case's table in {assignment.file}."
            )
    for kind in recording_kinds():
        kind.require_alike(assignment, _made(first, kind.name), _made(second, kind.name))
    for kind in recording_kinds():
        yield from kind.write(assignment, _made(first, kind.name))


def record_again(
    assignment: Assignment, judges: Judges, kind: str, stages: frozenset[str | None]
) -> dict[str, object]:
    jobs = [RecordJob(job.files, job.stages) for job in reference_jobs(assignment) if job.stages & stages]
    return _made(run_all(jobs, judges), kind)


def _made(runs: list[RecordResult], kind: str) -> dict[str, object]:
    return {key: made for run in runs for key, made in run.recordings.get(kind, {}).items()}
