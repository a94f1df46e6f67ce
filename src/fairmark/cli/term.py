"""`fairmark term`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.model.errors import CourseError


@click.command()
@click.argument("folders", nargs=-1, required=True, type=options.FOLDER)
@click.option("--out", type=options.FOLDER, required=True, help="The folder for term.csv and its page.")
@options.course_option
@click.option(
    "--roster", type=options.EXISTING, help="Every id of each student, where `grade` had no roster."
)
def command(folders: tuple[Path, ...], out: Path, course: Path | None, roster: Path | None) -> None:
    """Join several assignments' marks. FOLDERS are output folders of `grade`, earliest first."""
    from fairmark.course.location import assignment_names, find_course
    from fairmark.policy.roster import Roster
    from fairmark.reports.draft import RECORD
    from fairmark.reports.terminal import print_line
    from fairmark.term import report, rules
    from fairmark.term.students import enrolled
    from fairmark.term.totals import Totals

    if (out / RECORD).exists():
        raise CourseError(
            f"{out} holds an assignment's reports, which this would replace. Choose another --out."
        )
    graded = report.read_folders(folders)
    course = find_course(course)
    file = next((path for path in (course / rules.FILE, Path(rules.FILE)) if path.is_file()), None)
    term = rules.load_rules(file, graded, assignment_names(course))
    roster = roster or term.roster
    results = {name: assignment.results for name, assignment in graded.items()}
    students = enrolled(results, Roster(roster, None).directory if roster else None)
    totals = Totals(term, {name: assignment.maximum for name, assignment in graded.items()})
    standings = list(map(totals.standing, students))
    report.write_term(out, graded, standings, totals.maximum)
    print_line(f"Rules: {file}" if file else f"There is no {rules.FILE}, so each total is a sum.")
    unfinished, behind = sum(s.is_unfinished for s in standings), sum(s.is_behind for s in standings)
    print_line(f"Students: {len(standings)}; unfinished totals: {unfinished}; falling behind: {behind}.")
    print_line(f"Report: {(out / 'index.html').resolve()}", "bold")
