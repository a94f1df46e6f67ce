"""`fairmark pack`."""

from pathlib import Path

import click

from fairmark.cli import options
from fairmark.course.loading import load_assignment
from fairmark.course.sandboxing import backend_for
from fairmark.grading.recording import require_reference
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole
from fairmark.reports.terminal import print_line
from fairmark.reports.wording import figure
from fairmark.sandbox.backends import Backend
from fairmark.scoring.totals import rounded


@click.command()
@click.argument("name")
@click.option("--for", "target", type=click.Choice(["student", "gradescope", "marker"], False), required=True)
@click.option("--out", type=options.FOLDER, required=True, help="The folder to write to.")
@options.course_option
@options.profile_option
@options.jobs_option
@click.option("--wheel", is_flag=True, help="For students: add this fairmark, to install with pip.")
@click.option("--no-sandbox", is_flag=True, help="For Gradescope: grade even if no sandbox works there.")
@click.option("--from", "graded", type=options.FOLDER, help="For a marker: the --out folder of `grade`.")
@click.option("--section", metavar="S", help="For a marker: only this section of the roster.")
def command(
    name: str,
    target: str,
    out: Path,
    course: Path | None,
    profile: str | None,
    jobs: int | None,
    wheel: bool,
    no_sandbox: bool,
    graded: Path | None,
    section: str | None,
) -> int:
    """Pack an assignment: its visible checks for students, an autograder, or a class for a marker."""
    if (wheel and target != "student") or (no_sandbox and target != "gradescope"):
        raise click.UsageError("--wheel goes with --for student, and --no-sandbox with --for gradescope.")
    if target == "marker":
        return _for_a_marker(name, graded, out, section)
    if graded or section is not None:
        raise click.UsageError("--from and --section go with --for marker.")
    assignment = load_assignment(options.open_course(course), name, profile)
    require_reference(assignment)
    for folder in ("graders", "reference", "fixtures", "expected_output"):
        if out.resolve().is_relative_to(assignment.course / folder):
            raise CourseError(f"--out {out} is inside the course's {folder} folder. Choose another folder.")
    backend, _ = backend_for(assignment.course, [out])
    if assignment.profile:
        print_line(f"Profile: {assignment.profile}")
    if target == "student":
        _for_students(assignment, out, backend, options.job_count(jobs), wheel)
    else:
        _for_gradescope(assignment, out, backend, options.job_count(jobs), no_sandbox)
    return 0


def _for_a_marker(name: str, graded: Path | None, out: Path, section: str | None) -> int:
    from fairmark.packs import marker

    if graded is None:
        raise click.UsageError("--for marker needs --from, the --out folder of `fairmark grade`.")
    print_line(f"Students: {marker.write(name, graded, out, section)}")
    print_line("It holds their work and the hidden checks. Give it only to their marker.", "yellow")
    print_line(f"Pack: {out.resolve()}", "bold")
    return 0


def _for_students(assignment: Assignment, out: Path, backend: Backend, jobs: int, wheel: bool) -> None:
    from fairmark.packs import engine, handout, student

    student.require_room(out, assignment.name)
    pack = student.build(assignment, backend, jobs)
    opened = handout.files_for(assignment, out, engine.WHEEL if wheel else None)
    earlier = handout.earlier_digests(out, assignment.name)
    record = {f"graders/{assignment.name}/{handout.RECORD}": handout.record_of(opened)}
    student.write(out, assignment.name, {**pack.files, **record})
    changed = handout.write(out, opened, earlier)
    plan, home = pack.plan, f"graders/{assignment.name}/"
    left_out = [
        p for p in pack.contents.left_out if not p.startswith((f"{home}starter/", f"{home}handout.md"))
    ]
    print_line(f"Visible checks: {len(plan.checks)}. The reference passes them inside the pack.")
    print_line(f"Checks left out: {plan.uncounted_checks}, worth {figure(rounded(plan.uncounted_points))}.")
    for label, paths in (
        ("Provided files, which students can read", list(assignment.provided)),
        ("Packed, and used by hidden tests too", pack.contents.shared),
        ("For students to open", list(opened)),
        ("Left as they were, since they differ from the last pack's", changed),
        ("Left out, since no visible check needs them", left_out),
    ):
        if paths:
            print_line(f"{label}: {', '.join(paths)}")
    if wheel:
        write_whole(out / engine.WHEEL, engine.wheel())
        print_line(f"Students install fairmark with: python -m pip install ./{engine.WHEEL}")
    print_line(f"Pack: {out.resolve()}", "bold")


def _for_gradescope(assignment: Assignment, out: Path, backend: Backend, jobs: int, no_sandbox: bool) -> None:
    from fairmark.packs import gradescope

    archive, notes = gradescope.build(assignment, backend, jobs, no_sandbox)
    path = out / f"{assignment.name}-autograder.zip"
    write_whole(path, archive)
    for note in notes:
        print_line(note)
    print_line("It holds the reference and the hidden checks. Never give it to students.", "yellow")
    print_line(f"Autograder: {path.resolve()}", "bold")
