"""Keeps the generated checks' recordings in step with the tests and the reference."""

from collections.abc import Iterator
from dataclasses import replace

from fairmark.grading.judges import Judges
from fairmark.grading.survey import reference_jobs, run_all
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Findings
from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole


def write_recordings(
    assignment: Assignment, first: list[Findings], second: list[Findings]
) -> Iterator[tuple[str, str]]:
    """Each file's path, and what happened to it."""
    made, again = _made(first), _made(second)
    if unsteady := [path for path in made if made[path] != again.get(path)]:
        raise CourseError(
            f"{assignment.goldens / unsteady[0]}: nothing was recorded, since these cases or their answers "
            "differ from run to run. Make the strategies, the test and the reference deterministic."
        )
    for path, change in _changes(assignment, made).items():
        if change == "removed":
            (assignment.goldens / path).unlink()
        elif change != "unchanged":
            write_whole(assignment.goldens / path, made[path])
        yield path, change


def freshness(assignment: Assignment, judges: Judges) -> tuple[str, bool, bool]:
    """For a reference that gives the recorded answers: a claim, whether it holds, and whether it warns."""
    from fairmark.kinds.generated.recordings import parse

    stored = {path: parse(data) for path, data in assignment.recordings.items()}
    stages = {recording.stage for recording in stored.values() if recording}
    jobs = [replace(job, recording=True) for job in reference_jobs(assignment) if job.stages & stages]
    made = _made(run_all(jobs, judges))
    stale = [path for path, change in _changes(assignment, made).items() if change != "unchanged"]
    if not stale:
        return "The generated cases are current.", True, False
    fix = f"Run: fairmark record {assignment.name}"
    pairs = [(stored.get(path), parse(made.get(path, b""))) for path in stale]
    if all(old and new and old.hypothesis != new.hypothesis for old, new in pairs):
        claim = "This version of Hypothesis draws other cases than the recorded ones, which still hold"
        return f"{claim}: {', '.join(stale)}. Did a strategy change too? {fix}", True, True
    return (
        f"These generated cases are not the ones that the tests describe: {', '.join(stale)}. {fix}",
        False,
        False,
    )


def _made(runs: list[Findings]) -> dict[str, bytes]:
    return {path: data for run in runs for path, data in run.recordings.items()}


def _changes(assignment: Assignment, made: dict[str, bytes]) -> dict[str, str]:
    changes = {path: "removed" for path in assignment.recordings if path.endswith(".jsonl")}
    for path, data in made.items():
        from fairmark.kinds.generated.recordings import parse

        old, new = parse(assignment.recordings.get(path, b"")), parse(data)
        is_alike = old and new and old.is_like(new)
        changes[path] = "unchanged" if is_alike else "changed" if path in changes else "new"
    return changes
