"""Writes the golden files from the reference."""

from collections.abc import Iterator
from dataclasses import replace

from fairmark.course.cases import write_expected
from fairmark.grading.generated_cases import write_recordings
from fairmark.grading.judges import Judges
from fairmark.grading.survey import reference_jobs, run_all
from fairmark.kinds.golden.kind import problems
from fairmark.model.assignment import Assignment, Output
from fairmark.model.checks import Findings
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion
from fairmark.model.text import in_english


def require_reference(assignment: Assignment) -> None:
    if not assignment.reference:
        raise CourseError(
            f"{assignment.course} is a student pack, so it has no reference. Use: fairmark check"
        )


def record(assignment: Assignment, judges: Judges) -> Iterator[tuple[str, str]]:
    """Each case's name, and what happened to its files. Nothing is written unless every case can be."""
    require_reference(assignment)
    jobs = [replace(job, recording=True) for job in reference_jobs(assignment)]
    runs = run_all(jobs, judges), run_all(jobs, judges)
    first, second = (_outputs(assignment, each) for each in runs)
    for case in assignment.cases:
        if any(problems(case, first[case.name], second[case.name])):
            raise CourseError(
                f"{assignment.file}: the reference's output for case '{case.name}' differs from run to run. "
                "Make it deterministic, or relax the comparison in that case's table."
            )
    yield from write_recordings(assignment, *runs)
    for case in assignment.cases:
        output = first[case.name]
        if output != case.expected:
            write_expected(assignment.goldens, case.name, output)
        yield (
            case.name,
            "unchanged" if output == case.expected else "new" if case.expected is None else "changed",
        )


def _outputs(assignment: Assignment, runs: list[Findings]) -> dict[str, Output]:
    for key, outcome in (entry for run in runs for entry in run.outcomes.items()):
        if outcome.status != "passed":
            folder = assignment.course / "reference" / assignment.name
            raise CourseError(
                f"{folder}: nothing was recorded. The reference fails {key}: {in_english(outcome.reason)}\n"
                f"Mend the reference, or check 'main' and the case's table in {assignment.file}."
            )
    recorded = {name: output for run in runs for name, output in run.recorded.items()}
    if absent := [case.name for case in assignment.cases if case.name not in recorded]:
        stages = [stage.name for stage in assignment.stages]
        raise CourseError(
            f"{assignment.file}: key 'cases.{absent[0]}.stage' names no stage. {suggestion('', stages)}"
        )
    return recorded
