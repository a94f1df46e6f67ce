"""`fairmark grade`."""

from contextlib import closing
from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment
from fairmark.course.location import bundled_course
from fairmark.course.model import Assignment
from fairmark.errors import CourseError, MachineError
from fairmark.grading.classroom import Graded, Request, grade_class
from fairmark.grading.judges import Judges, LocalJudges
from fairmark.intake import find_handins
from fairmark.reports import terminal
from fairmark.sandbox.backends import NONE
from fairmark.scoring.policy import load_policy

_MOST_MOVES, _MOST_NAMES = 50, 8


@click.command()
@click.argument("name")
@click.argument("path", type=options.EXISTING)
@click.option("--out", type=options.FOLDER, required=True, help="The folder for the reports.")
@options.course_option
@options.jobs_option
@options.profile_option
@options.keyword_option
@click.option("--no-cache", is_flag=True, help="Run everything again, and store nothing.")
@click.option(
    "--only", metavar="ID", multiple=True, help="Regrade this student, and keep the others' results."
)
@click.option("--roster", type=options.EXISTING, help="Who is in the class, and who works with whom.")
@click.option("--marks", type=click.Path(dir_okay=False, path_type=Path), help="The marks sheet.")
@click.option("--pattern", help="How the hand-ins are named, such as 'lab1-{id}'.")
@click.option("--before-deadline", is_flag=True, help="Of each git clone, take the last commit in time.")
@click.option("--similarity", is_flag=True, help="Also write the page of alike submissions.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with your own rights.")
def command(
    name: str,
    path: Path,
    out: Path,
    course: Path | None,
    jobs: int | None,
    profile: str | None,
    expression: str | None,
    no_cache: bool,
    only: tuple[str, ...],
    roster: Path | None,
    marks: Path | None,
    pattern: str | None,
    before_deadline: bool,
    similarity: bool,
    scheduler: str | None,
    no_sandbox: bool,
) -> int:
    """Grade a class: PATH is a folder of submissions, or an LMS download."""
    assignment = load_assignment(options.open_course(course), name, profile)
    policy = load_policy(assignment.policy, assignment.file, roster=roster, marks=marks)
    policy.require_outside(out)
    if out.resolve().is_relative_to(path.resolve()):
        raise CourseError(
            f"--out {out} is inside the submissions, which are never changed. Choose another folder."
        )
    if before_deadline and policy.deadline is None:
        raise CourseError(f"{assignment.file}: --before-deadline needs the key 'policy.deadline'. Add it.")
    deadline = policy.deadline_for if before_deadline else None
    with find_handins(
        path, expected_files=assignment.reference_paths, pattern=pattern, git_deadline=deadline
    ) as download:
        if not download.handins:
            advice = f"{path} holds no submissions. It needs one folder or archive for each student."
            raise CourseError("\n".join([advice, *download.warnings]))
        terminal.print_line(f"Hand-ins: {len(download.handins)} ({download.layout})")
        links = {"Similarity": "similarity.html"} if similarity else {}
        writes_sheet = marks is not None or assignment.course != bundled_course()
        request = Request(out, not no_cache, only, expression, writes_sheet, links)
        with closing(_judges(assignment, [out, path], jobs, scheduler, no_sandbox)) as judges:
            graded = grade_class(
                assignment, download, policy, judges, request, lambda total: terminal.progress(total, name)
            )
        show(graded)
        if similarity:
            from fairmark.cli.similarity import show_alike
            from fairmark.similarity.report import write_similarity

            # As enrolled, so that a group is one submission and the ids are those of the class page.
            show_alike(
                write_similarity(assignment, policy.enrol(download.handins).handins, out), "Similarity"
            )
    terminal.print_line(f"Report: {(out / 'index.html').resolve()}", "bold")
    return MachineError.exit_status if graded.summary.states["not_graded"] else 0


def _judges(
    assignment: Assignment, secret: list[Path], jobs: int | None, scheduler: str | None, no_sandbox: bool
) -> Judges:
    if scheduler is not None:
        return _cluster_judges(assignment, jobs, scheduler, no_sandbox)
    backend, problems = options.backend_for(assignment.course, secret, NONE if no_sandbox else None)
    if backend.name == NONE and not no_sandbox:
        advice = "To run students' code with your own rights all the same, add --no-sandbox."
        raise CourseError("\n".join(["No sandbox works on this machine.", *problems, advice]))
    return LocalJudges(assignment, backend, options.job_count(jobs))


def _cluster_judges(assignment: Assignment, jobs: int | None, scheduler: str, no_sandbox: bool) -> Judges:
    if not scheduler.strip():
        raise CourseError("--scheduler is empty. Give the address that `dask scheduler` printed.")
    try:
        from fairmark.grading.cluster import ClusterJudges
    except ImportError as error:
        raise MachineError(
            f"--scheduler needs Dask ({error}). Install fairmark with its extra: fairmark[cluster]"
        ) from None
    return ClusterJudges(
        assignment, scheduler, jobs, no_sandbox, lambda line: terminal.print_line(line, "yellow")
    )


def show(graded: Graded) -> None:
    terminal.print_class_summary(graded.header, graded.summary)
    if graded.from_cache:
        terminal.print_line(f"Ran {graded.run}; {graded.from_cache} unchanged, from the cache.")
    if graded.moved:
        terminal.print_line(f"Marks that moved: {len(graded.moved)}", "bold")
        for line in graded.moved[:_MOST_MOVES]:
            terminal.print_line(f"  {line}")
        if len(graded.moved) > _MOST_MOVES:
            terminal.print_line(f"  and {len(graded.moved) - _MOST_MOVES} more")
    for problem, ids in graded.problems.items():
        names = ", ".join(ids[:_MOST_NAMES]) + f" and {len(ids) - _MOST_NAMES} more" * (
            len(ids) > _MOST_NAMES
        )
        terminal.print_line(f"Not graded: {names}. {problem}", "yellow")
    for notice in graded.notices:
        terminal.print_line(notice, "yellow")
