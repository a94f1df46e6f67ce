"""Grades a class, in four stages: enrol, plan, mark and write."""

import heapq
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from fairmark.grading import cache
from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.changes import Changes
from fairmark.grading.class_marking import in_order
from fairmark.grading.for_the_desk import setup_for
from fairmark.grading.judges import Judges
from fairmark.grading.marker import Marked, Marker
from fairmark.grading.partial_regrade import Rules, with_earlier
from fairmark.grading.selection import select
from fairmark.grading.survey import plan_for
from fairmark.grading.typed_marks import TypedMarks
from fairmark.markers.desk_folder import DeskFolderWriter
from fairmark.markers.rubric import criteria_of
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Plan
from fairmark.model.errors import CourseError, MachineError
from fairmark.model.handins import Download, Handin
from fairmark.model.marks import Marks
from fairmark.model.results import Header, SubmissionResult
from fairmark.model.spelling import suggestion
from fairmark.model.text import say
from fairmark.policy import Policy
from fairmark.reports.output_folder import Earlier
from fairmark.reports.writer import ClassReport, ClassSummary
from fairmark.scoring import doubts
from fairmark.scoring.totals import Scorer
from fairmark.sheets.matching import by_alias, key

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


@dataclass(frozen=True)
class Request:
    out: Path
    earlier: Earlier
    use_cache: bool = True
    only: tuple[str, ...] = ()
    expression: str | None = None
    update_marks_sheet: bool = True
    links: Mapping[str, str] = field(default_factory=dict)
    # Adds what is already known of a result's causes, before it is written.
    recall: Callable[[Plan, SubmissionResult, Handin], SubmissionResult] | None = None


@dataclass
class Tally:
    """What the run has to tell besides the marks."""

    changes: Changes
    run: int = 0
    from_cache: int = 0
    # Each reason why something was not graded, with whom it affects.
    problems: dict[str, list[str]] = field(default_factory=dict)
    # By student: the columns of the marks sheet that wait for the instructor.
    open_cells: dict[str, list[str]] = field(default_factory=dict)
    # The fingerprints of everyone's work.
    works: set[str] = field(default_factory=set)

    def add(self, marked: Marked) -> None:
        self.works.add(marked.result.fingerprint)
        self.changes.see(marked.result)
        self.run += marked.ran
        self.from_cache += marked.from_cache
        if marked.problem:
            self.problems.setdefault(marked.problem, []).append(marked.result.id)
        if cells := _open_cells(marked.result):
            self.open_cells[marked.result.id] = cells


@dataclass(frozen=True)
class Graded:
    header: Header
    summary: ClassSummary
    tally: Tally
    notices: list[str]


def grade_class(
    assignment: Assignment,
    download: Download,
    policy: Policy,
    judges: Judges,
    request: Request,
    progress: Progress,
) -> Graded:
    handins, elsewhere = with_earlier(download.handins, request.earlier.results() if request.only else ())
    enrolment = policy.enrol(handins, assignment.reference_paths)
    elsewhere -= policy.replaced.keys()
    present = {handin.id: handin for handin in enrolment.handins if handin.id not in elsewhere}
    # With the earlier results gone, there are none to keep.
    only = () if request.earlier.damage else request.only
    chosen = _chosen([*present.values(), *enrolment.missing], only)
    chosen_ids = {handin.id for handin in chosen}
    _require_like_runs(request, chosen_ids)

    store, grader = cache.Cache(request.use_cache), cache.grader_digest(assignment)
    plan, breakdown = _plan(assignment, policy, lambda: plan_for(assignment, judges, store, grader))
    selected = plan if breakdown else select(plan, request.expression)

    tally = Tally(Changes(request.earlier.results()))
    scorer, rules = Scorer(assignment, selected, policy), Rules(assignment, selected, policy, grader)
    typed = TypedMarks(policy.marks_path, tally.changes.last_graded)
    findings, desk = CachedFindings(selected, judges, store, grader), DeskFolderWriter(request.out)
    marker = Marker(assignment, scorer, findings, policy, typed, desk)

    def mark(handin: Handin) -> Marked:
        if breakdown:
            return _unmarked(handin, scorer, breakdown, handin.id in present)
        marked = marker.mark(handin) if handin.id in present else marker.mark_missing(handin)
        result = rules.stamped(marked.result)
        is_part = len(selected.checks) < len(plan.checks) and result.score is not None
        result = request.recall(selected, result, handin) if request.recall else result
        return replace(marked, result=doubts.held(result, doubts.SOME_CHECKS) if is_part else result)

    warnings = [*download.warnings, *enrolment.warnings]
    header = scorer.header(judges.sandbox, warnings)
    others = (r for r in (request.earlier.results() if request.only else ()) if r.id not in chosen_ids)
    kept = map(Marked, rules.kept(others, present))
    with desk, progress(len(chosen)) as advance, closing(in_order(mark, chosen, judges, advance)) as fresh:
        summary = _write(heapq.merge(fresh, kept, key=lambda m: m.result.id), header, request, tally)
        setup = setup_for(policy, criteria_of(plan, assignment.manual), assignment.course, request.out)
        desk.finish(setup, tally.works)

    store.forget_old()
    notices = [
        request.earlier.damage,
        *store.notices(),
        *typed.save(),
        f"The next run of the whole class will grade the download's work again. To keep this work, put it in "
        f"{policy.replacements}, under its student's id."
        * bool(elsewhere and chosen_ids - policy.replaced.keys()),
        *_ask(policy, request, tally, summary),
    ]
    return Graded(header, summary, tally, list(filter(None, notices)))


def _plan(
    assignment: Assignment, policy: Policy, make_plan: Callable[[], Plan]
) -> tuple[Plan, MachineError | None]:
    """A machine that cannot even list the checks still gives each student a record that says so."""
    try:
        plan = make_plan()
    except MachineError as error:
        return Plan(()), error
    maxima = {check.id: check.points for check in plan.checks}
    policy.validate_marks((), maxima, assignment.cap or sum(maxima.values(), Fraction(0)))
    policy.validate_markers(criteria_of(plan, assignment.manual))
    return plan, None


def _unmarked(handin: Handin, scorer: Scorer, error: MachineError, is_present: bool) -> Marked:
    if not is_present:
        return Marked(scorer.unscored(handin, "missing", Marks()))
    note = say("This could not be graded: {why}", why=error)
    return Marked(scorer.unscored(handin, "not_graded", Marks(), (note,)), error=error)


def _write(everyone: Iterable[Marked], header: Header, request: Request, tally: Tally) -> ClassSummary:
    with ClassReport(request.out, header) as report:
        for marked in everyone:
            report.add(marked.result)
            tally.add(marked)
        return report.finish(request.links)


def _ask(policy: Policy, request: Request, tally: Tally, summary: ClassSummary) -> list[str]:
    """Makes room in the marks sheet for what waits for the instructor. Returns notices."""
    if tally.open_cells and request.update_marks_sheet:
        advice = f"Fill in the cells marked ? in {policy.marks_path}, and grade again."
        advice += f" Or mark in the browser: fairmark mark {request.out}"
        return [*policy.update_marks_sheet(tally.open_cells), advice]
    can_be_answered = any(doubt.column for doubt, _ in summary.doubts)
    return ["To settle the doubts, name a marks sheet with --marks."] * can_be_answered


def _open_cells(result: SubmissionResult) -> list[str]:
    """The columns of the marks sheet in which this student waits for the instructor."""
    if result.state != "provisional":
        return []
    checks = [check.id for check in result.checks if check.status == "pending" and not check.in_doubt]
    return [*checks, *dict.fromkeys(doubt.column for doubt in result.doubts if doubt.column)]


def _require_like_runs(request: Request, regraded: Collection[str]) -> None:
    """The record has one header, so a part of the checks can never stand beside all of them."""
    header = request.earlier.header
    is_mixed = request.only and header and (header.is_partial or request.expression)
    if is_mixed and any(result.id not in regraded for result in request.earlier.results()):
        raise CourseError(
            f"--only would keep the other results in {request.out}, but -k makes their checks differ "
            "from this run's. Leave out --only, or choose another --out folder."
        )


def _chosen(everyone: list[Handin], only: tuple[str, ...]) -> list[Handin]:
    """A hand-in also goes by any member's id or email address, unless several share that."""
    known, chosen = by_alias(everyone), {}
    for name in only:
        if not (handin := known.get(name) or known.get(key(name))):
            raise CourseError(f"--only {name}: there is no such submission. {suggestion(name, known)}")
        chosen[handin.id] = handin
    return sorted(chosen.values() if only else everyone, key=lambda handin: handin.id)
