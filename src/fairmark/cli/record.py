"""`fairmark record`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment
from fairmark.course.sandboxing import backend_for
from fairmark.grading.judges import LocalJudges
from fairmark.grading.recording import record
from fairmark.kinds.registry import recording_kinds
from fairmark.reports.terminal import print_line


@click.command()
@click.argument("name")
@options.course_option
def command(name: str, course: Path | None) -> None:
    """Write the golden files and the generated cases from the reference."""
    assignment = load_assignment(options.open_course(course), name)
    if not any(kind.is_used(assignment) for kind in recording_kinds()):
        print_line(f"There is nothing to record. Put each case's stdin in fixtures/{name}/CASE.in.")
        return
    with LocalJudges(assignment, backend_for(assignment.course)[0], options.job_count(None)) as judges:
        for case, change in record(assignment, judges):
            print_line(f"  {case}: {change}", "dim" if change == "unchanged" else "")
    print_line(f"The golden files are in {assignment.goldens}. Read them: students will be held to them.")
