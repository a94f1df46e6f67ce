"""Grades a class: from a download to the output folder."""

import heapq
from collections import Counter, deque
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from fairmark.checks.model import Plan
from fairmark.course.model import Assignment
from fairmark.errors import CourseError, MachineError
from fairmark.grading import cache
from fairmark.grading.cached_findings import CachedFindings
from fairmark.grading.changes import Changes, earlier_results
from fairmark.grading.judges import Judges
from fairmark.grading.marker import Marked, Marker
from fairmark.grading.partial_regrade import Rules
from fairmark.grading.selection import select
from fairmark.grading.survey import plan_for
from fairmark.grading.typed_marks import TypedMarks
from fairmark.intake.model import Download, Handin
from fairmark.reports.record import read_results
from fairmark.reports.writer import ClassReport, ClassSummary
from fairmark.results import Header, State, SubmissionResult
from fairmark.scoring import doubts
from fairmark.scoring.policy import Marks, Policy
from fairmark.scoring.totals import Scorer
from fairmark.sheets.matching import aliases
from fairmark.spelling import suggestion
from fairmark.text import say

# Results are written in order. This many may wait behind a slow one, which bounds the memory used.
_WAITING_PER_JOB = 64

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


@dataclass(frozen=True)
class Request:
    out: Path
    use_cache: bool = True
    only: tuple[str, ...] = ()
    expression: str | None = None
    update_marks_sheet: bool = True
    links: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Graded:
    header: Header
    summary: ClassSummary
    run: int
    from_cache: int
    moved: list[str]
    # Each reason why something was not graded, with whom it affects.
    problems: dict[str, list[str]]
    notices: list[str]


def grade_class(
    assignment: Assignment,
    download: Download,
    policy: Policy,
    judges: Judges,
    request: Request,
    progress: Progress,
) -> Graded:
    store = cache.Cache(request.use_cache)
    enrolment = policy.enrol(download.handins)
    everyone = _chosen([*enrolment.handins, *enrolment.missing], request.only)
    missing = {handin.id for handin in enrolment.missing}
    grader = cache.grader_digest(assignment)
    changes = Changes(earlier_results(request.out, assignment.name))
    _require_like_runs(request)
    breakdown: MachineError | None = None
    try:
        plan = plan_for(assignment, judges, store, grader)
    except MachineError as error:
        plan, breakdown = Plan(()), error
    else:
        maxima = {check.id: check.points for check in plan.checks}
        policy.validate_marks((), maxima, assignment.cap or sum(maxima.values(), Fraction(0)))
    whole, plan = plan, plan if breakdown else select(plan, request.expression)
    scorer = Scorer(assignment, plan, policy)
    typed = TypedMarks(policy.marks_path, changes.last_graded)
    marker = Marker(assignment, scorer, CachedFindings(plan, judges, store, grader, 1), policy, typed)
    rules = Rules(assignment, plan, policy, grader)

    def mark(handin: Handin) -> Marked:
        if breakdown:
            note = say("This could not be graded: {why}", why=breakdown)
            state: State = "missing" if handin.id in missing else "not_graded"
            return Marked(scorer.unscored(handin, state, Marks(), (note,)), error=breakdown)
        marked = marker.mark_missing(handin) if handin.id in missing else marker.mark(handin)
        result = rules.stamped(marked.result)
        is_part = len(plan.checks) < len(whole.checks) and result.score is not None
        return replace(marked, result=doubts.held(result, doubts.SOME_CHECKS) if is_part else result)

    warnings = [*download.warnings, *enrolment.warnings, *policy.unused_marks(enrolment.missing)]
    header = scorer.header(judges.sandbox, warnings)
    regraded = {handin.id for handin in everyone}
    earlier = earlier_results(request.out, assignment.name) if request.only else ()
    others = (result for result in earlier if result.id not in regraded)
    kept = map(Marked, rules.kept(others, {handin.id: handin for handin in enrolment.handins}))
    problems: dict[str, list[str]] = {}
    open_cells: dict[str, list[str]] = {}
    run = from_cache = 0
    with (
        ClassReport(request.out, header) as report,
        progress(len(everyone)) as advance,
        closing(_in_order(mark, everyone, judges, advance)) as fresh,
    ):
        for marked in heapq.merge(fresh, kept, key=lambda marked: marked.result.id):
            result = marked.result
            report.add(result)
            changes.see(result)
            run, from_cache = run + marked.ran, from_cache + marked.from_cache
            if marked.problem:
                problems.setdefault(marked.problem, []).append(result.id)
            if cells := _open_cells(result):
                open_cells[result.id] = cells
        summary = report.finish(request.links)
    notices = typed.save()
    if open_cells and request.update_marks_sheet:
        notices += policy.update_marks_sheet(open_cells)
        notices.append(f"Fill in the cells marked ? in {policy.marks_path}, and grade again.")
    elif any(row.doubts for row in summary.rows if row.id in open_cells):
        notices.append("To settle the doubts, name a marks sheet with --marks.")
    store.forget_old()
    return Graded(header, summary, run, from_cache, changes.finish(), problems, notices)


def _open_cells(result: SubmissionResult) -> list[str]:
    """The columns of the marks sheet in which this student waits for the instructor."""
    if result.state != "provisional":
        return []
    checks = [check.id for check in result.checks if check.status == "pending" and not check.in_doubt]
    return [*checks, *dict.fromkeys(doubt.column for doubt in result.doubts if doubt.column)]


def _require_like_runs(request: Request) -> None:
    """The record has one header, so a part of the checks can never stand beside all of them."""
    path = request.out / "results.json"
    if request.only and path.is_file():
        header, results = read_results(path)
        is_mixed = header.is_partial or request.expression
        if is_mixed and any(result.id not in request.only for result in results):
            raise CourseError(
                f"--only would keep the other results in {request.out}, but -k makes their checks differ "
                "from this run's. Leave out --only, or choose another --out folder."
            )


def _chosen(everyone: list[Handin], only: tuple[str, ...]) -> list[Handin]:
    """A hand-in also goes by any member's id or email address, unless several share that."""
    uses = Counter(alias for handin in everyone for alias in set(aliases(handin)))
    ids = {alias: handin.id for handin in everyone for alias in aliases(handin) if uses[alias] == 1}
    ids |= {handin.id: handin.id for handin in everyone}
    for name in only:
        if name not in ids:
            raise CourseError(f"--only {name}: there is no such submission. {suggestion(name, ids)}")
    chosen = {ids[name] for name in only}
    return sorted((handin for handin in everyone if not only or handin.id in chosen), key=lambda h: h.id)


def _in_order(
    mark: Callable[[Handin], Marked], handins: Sequence[Handin], judges: Judges, advance: Callable[[], None]
) -> Generator[Marked, None, None]:
    """Each thread only waits for a judge, which is a process here or on a cluster."""
    with ThreadPoolExecutor(judges.size) as executor:
        waiting: deque[Future[Marked]] = deque()
        try:
            for handin in handins:
                waiting.append(executor.submit(mark, handin))
                waiting[-1].add_done_callback(lambda _: advance())
                if len(waiting) > _WAITING_PER_JOB * judges.size:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            judges.close()
            raise
