"""Options and set-up that several commands share."""

import os
import sys
from pathlib import Path

import click

from fairmark.course.location import bundled_course, find_course

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)

course_option = click.option(
    "--course", type=FOLDER, help="The course. Default: the one that you are in, else the bundled one."
)
profile_option = click.option("--profile", help="One of the assignment's profiles. Default: its first.")
explain_option = click.option("--no-explain", is_flag=True, help="Do not search for the lines to fix.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1), help="How many submissions to run at once. Default: one per core."
)
keyword_option = click.option(
    "-k", "expression", help="Run only the checks whose id or title has these words."
)


def open_course(given: Path | None) -> Path:
    """Find the course, and say which one it is."""
    course = find_course(given)
    announce(course)
    return course


def announce(course: Path, errors: bool = False) -> None:
    line = f"Course: {course}" + " (bundled)" * (course == bundled_course())
    encoding = (sys.stderr if errors else sys.stdout).encoding or "ascii"
    click.echo(line.encode(encoding, "backslashreplace").decode(encoding), err=errors)


def job_count(given: int | None) -> int:
    return given or (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
