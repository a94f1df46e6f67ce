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
from fairmark.grading.changes import Changes, earlier_results
from fairmark.grading.judges import Judges
from fairmark.grading.keeping import warnings_on_kept
from fairmark.grading.marker import Marked, Marker
from fairmark.grading.selection import select
from fairmark.grading.survey import plan_for
from fairmark.intake.model import Download, Handin
from fairmark.reports.writer import ClassReport, ClassSummary
from fairmark.results import Header
from fairmark.scoring.policy import Policy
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
    grader = cache.grader_digest(assignment) if store.enabled else ""
    changes = Changes(earlier_results(request.out, assignment.name))
    breakdown: MachineError | None = None
    try:
        plan = plan_for(assignment, judges, store, grader)
    except MachineError as error:
        plan, breakdown = Plan(()), error
    else:
        maxima = {check.id: check.points for check in plan.checks}
        policy.validate_marks((), maxima, assignment.cap or sum(maxima.values(), Fraction(0)))
        plan = select(plan, request.expression)
    scorer = Scorer(assignment, plan, policy)
    marker = Marker(assignment, plan, scorer, judges, store, grader)

    def mark(handin: Handin) -> Marked:
        if handin.id in missing:
            return Marked(scorer.unscored(handin, "missing"))
        if breakdown:
            note = say("This could not be graded: {why}", why=breakdown)
            return Marked(scorer.unscored(handin, "not_graded", (note,)), problem=str(breakdown))
        return marker.mark(handin)

    warnings = [*download.warnings, *enrolment.warnings, *policy.unused_marks(enrolment.missing)]
    header = scorer.header(judges.sandbox, warnings)
    earlier = earlier_results(request.out, assignment.name) if request.only else ()
    regraded = {handin.id for handin in everyone}
    if request.only:
        outdated = warnings_on_kept(request.out, header, scorer.maxima, regraded)
        header = replace(header, warnings=outdated + header.warnings)
    kept = (Marked(result) for result in earlier if result.id not in regraded)
    problems: dict[str, list[str]] = {}
    pending: dict[str, list[str]] = {}
    from_cache = 0
    with (
        ClassReport(request.out, header) as report,
        progress(len(everyone)) as advance,
        closing(_in_order(mark, everyone, judges, advance)) as fresh,
    ):
        for marked in heapq.merge(fresh, kept, key=lambda marked: marked.result.id):
            result = marked.result
            report.add(result)
            changes.see(result)
            from_cache += marked.from_cache
            if marked.problem and result.state == "not_graded":
                problems.setdefault(marked.problem, []).append(result.id)
            if result.state == "provisional":
                pending[result.id] = [check.id for check in result.checks if check.status == "pending"]
        summary = report.finish(request.links)
    notices = []
    if pending and request.update_marks_sheet:
        notices = [
            *policy.update_marks_sheet(pending),
            f"Fill in the pending items in {policy.marks_path}, and grade again.",
        ]
    store.forget_old()
    run = sum(handin.id not in missing for handin in everyone) - from_cache - sum(map(len, problems.values()))
    return Graded(header, summary, max(run, 0), from_cache, changes.finish(), problems, notices)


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
