"""`fairmark similarity`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment
from fairmark.intake import find_handins
from fairmark.model.errors import CourseError
from fairmark.reports.terminal import print_line

if TYPE_CHECKING:
    from fairmark.similarity.report import Summary

_MOST_WARNINGS = 20


@click.command()
@click.argument("name")
@click.argument("path", type=options.EXISTING)
@click.option("--out", type=options.FOLDER, required=True, help="The folder for the page and the sheet.")
@options.course_option
@click.option("--archive", type=options.EXISTING, multiple=True, help="An earlier year's submissions.")
@click.option("--starter", type=options.EXISTING, multiple=True, help="Code that every student was given.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True),
    help="The score from which a pair counts as alike. Default: 0.5.",
)
@click.option("--all", "every_pair", is_flag=True, help="Put every pair in similarity.csv.")
@click.option("--pattern", help="How the hand-ins are named, such as 'lab1-{id}'.")
def command(
    name: str,
    path: Path,
    out: Path,
    course: Path | None,
    archive: tuple[Path, ...],
    starter: tuple[Path, ...],
    threshold: float | None,
    every_pair: bool,
    pattern: str | None,
) -> int:
    """Find pairs of alike submissions: PATH is a folder of them, or an LMS download."""
    from fairmark.similarity.report import THRESHOLD, write_similarity

    assignment = load_assignment(options.open_course(course), name, None)
    threshold = threshold or THRESHOLD
    for source in (path, *archive):
        if out.resolve().is_relative_to(source.resolve()):
            raise CourseError(f"--out {out} is inside {source}, which is never changed. Choose another.")
    with find_handins(path, expected_files=assignment.reference_paths, pattern=pattern) as download:
        if not download.handins:
            advice = f"{path} holds no submissions. It needs one folder or archive for each student."
            raise CourseError("\n".join([advice, *download.warnings]))
        print_line(f"Hand-ins: {len(download.handins)} ({download.layout})")
        summary = write_similarity(
            assignment,
            download.handins,
            out,
            archives=archive,
            starters=starter,
            threshold=threshold,
            every_pair=every_pair,
        )
    for warning in download.warnings:
        print_line(warning, "yellow")
    show_alike(summary, "Report")
    return 0


def show_alike(summary: "Summary", label: str) -> None:
    for warning in summary.warnings[:_MOST_WARNINGS]:
        print_line(warning, "yellow")
    if len(summary.warnings) > _MOST_WARNINGS:
        print_line(f"The page has all {len(summary.warnings)} warnings.", "yellow")
    print_line(f"Alike pairs, at {summary.threshold:g} or more: {summary.alike}")
    print_line(f"{label}: {summary.page.resolve()}", "bold")
