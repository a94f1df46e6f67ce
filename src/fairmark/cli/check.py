"""`fairmark check`."""

from pathlib import Path

import click

from fairmark.checks.client import JudgeClient
from fairmark.cli import options


@click.command()
@click.argument("name")
@click.argument("path", type=options.EXISTING, default=".")
@click.option("--out", type=options.FOLDER, help="Also write the report to this folder.")
@options.course_option
@options.profile_option
@options.keyword_option
def command(
    name: str, path: Path, out: Path | None, course: Path | None, profile: str | None, expression: str | None
) -> int:
    """Check one submission, as its student may see it. PATH is a folder, an archive or a source file."""
    # The judge starts first, and imports pytest while this process imports the rest.
    with JudgeClient() as judge:
        from fairmark.course.loading import load_assignment
        from fairmark.grading.judges import LocalJudges
        from fairmark.grading.self_check import check_one, exit_status

        assignment = load_assignment(options.open_course(course), name, profile)
        backend, _ = options.backend_for(assignment.course, [path, out])
        with LocalJudges(assignment, backend, 1, judge) as judges:
            from fairmark.reports import terminal

            header, result = check_one(assignment, path, judges, expression, out)
    terminal.print_self_check(header, result)
    if out:
        from fairmark.reports.writer import write_self_check

        write_self_check(out, header, result)
        terminal.print_line(f"Report: {(out / 'index.html').resolve()}")
    return exit_status(result)
