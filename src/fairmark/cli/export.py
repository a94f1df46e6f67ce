"""`fairmark export`: from an output folder's record to a file that an LMS or a CI system takes."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.model.errors import CourseError, MachineError

if TYPE_CHECKING:
    from fairmark.exports.entries import Export

_FILE_NAMES = {
    "moodle": "moodle-worksheet.csv",
    "moodle-feedback": "moodle-feedback.zip",
    "canvas": "canvas-gradebook.csv",
    "canvas-feedback": "canvas-feedback.zip",
    "blackboard": "blackboard-gradebook.csv",
    "brightspace": "brightspace-gradebook.csv",
    "sakai": "sakai/grades.csv",
    "classroom50": "result.json",
    "junit": "junit.xml",
}
_TAKEN_BY = {
    "--sheet": ("moodle", "moodle-feedback", "canvas", "blackboard", "brightspace", "sakai"),
    "--column": ("canvas", "blackboard", "brightspace"),
    "--out-of": ("blackboard", "brightspace", "sakai"),
}
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("export")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--for", "target", required=True, type=click.Choice(list(_FILE_NAMES), case_sensitive=False))
@click.option("--sheet", type=_FILE, help="The grading worksheet or gradebook that you downloaded.")
@click.option("--column", metavar="HEADING", help="The gradebook's column to fill, if its title differs.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e9, min_open=True),
    help="The maximum, if the sheet does not give it.",
)
@click.option("--out", type=_FILE, help="The file to write. Default: one in FOLDER.")
def command(
    folder: Path, target: str, sheet: Path | None, column: str | None, out_of: float | None, out: Path | None
) -> None:
    """Write the marks for a learning platform or for CI.

    FOLDER is the output folder of `grade`.
    """
    from fairmark.model.files import write_whole
    from fairmark.reports.terminal import print_line

    record, out = folder / "results.json", out or folder / _FILE_NAMES[target]
    for option, value in {"--column": column, "--sheet": sheet, "--out-of": out_of}.items():
        if value and target not in _TAKEN_BY[option]:
            raise CourseError(f"{option} has no use with --for {target}.")
    if any(path and path.resolve() == out.resolve() for path in (sheet, record, folder / "grades.csv")):
        raise CourseError(f"{out} is one of the inputs, which are never changed. Name another with --out.")
    export = _export(record, target, sheet, column, Fraction(str(out_of)) if out_of else None)
    try:
        write_whole(out, export.data)
    except OSError as error:
        raise MachineError(f"{out} cannot be written: {error.strerror}.") from None
    for warning in export.warnings:
        print_line(warning, "yellow")
    print_line(f"Wrote {out} ({export.summary}).")


def _export(
    record: Path, target: str, sheet: Path | None, column: str | None, out_of: Fraction | None
) -> "Export":
    from fairmark.exports import canvas, canvas_feedback, classroom50, feedback_zip, gradebooks, junit, moodle
    from fairmark.reports.record import read_results

    header, results = read_results(record)
    if target == "junit":
        return junit.junit_xml(header, results)
    # A pack lacks its hidden checks, and is all that Classroom 50 can be given.
    if target == "classroom50" and (header.uncounted_checks or not header.is_partial):
        return classroom50.result_json(results)
    if header.is_partial:
        raise CourseError(f"{record} holds only some of the checks. Run `fairmark grade` without -k.")
    if target == "moodle-feedback":
        return feedback_zip.feedback_zip(header, lambda: read_results(record)[1], sheet)
    if target == "canvas-feedback":
        return canvas_feedback.feedback_zip(header, results)
    if sheet is None:
        raise CourseError(f"--for {target} fills in the sheet that you downloaded. Name it with --sheet.")
    if target == "canvas":
        return canvas.fill_gradebook(header, results, sheet, column)
    if book := gradebooks.GRADEBOOKS.get(target):
        return gradebooks.fill_gradebook(book, header, results, sheet, column, out_of)
    return moodle.fill_worksheet(header, results, sheet)
