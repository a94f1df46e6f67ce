"""The jobs that run given checks against a submission: grading it, and trying it out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fairmark.attempts import evidence
from fairmark.attempts.context import Examination, attempting
from fairmark.judge import file_use
from fairmark.judge.check_run import CheckRun, is_due
from fairmark.judge.declaration import read_declaration
from fairmark.judge.endless_loops import EndlessLoops
from fairmark.judge.jobs import GradeJob, GradeResult, TrialJob, TrialResult
from fairmark.judge.known_passes import KnownPasses
from fairmark.judge.machine_faults import missing_from_sandbox
from fairmark.kinds.runner import Runner
from fairmark.languages import registry
from fairmark.languages.finding.readings import why_unreadable
from fairmark.model.assignment import Assignment
from fairmark.model.checks import CheckRequest, Findings, Outcome
from fairmark.model.files import Files
from fairmark.model.text import say, shortened, storable

_SOURCE_KEPT = 200_000
_ALL_SOURCES_KEPT = 2_000_000


def unrunnable(job: GradeJob, assignment: Assignment) -> GradeResult:
    """A submission with no code that the assignment accepts."""
    blocked = Outcome("blocked", (why_unreadable(job.files, assignment),))
    outcomes = {request.key: blocked for request in job.requests}
    return GradeResult(
        Findings(None, outcomes, blocked.reason, _sources(job.files, assignment), gate=blocked)
    )


def grade(
    job: GradeJob, known: KnownPasses, examination: Examination, runners: Mapping[str, Runner]
) -> tuple[GradeResult, KnownPasses]:
    """The result, and the passes that were not yet known."""
    assignment, build, gate = examination.assignment, examination.build, gate_of(examination)
    declaration = read_declaration(build.files, assignment, build.home)
    opened = file_use.watch_opened_files() if job.lists_opened else set()
    loops, outcomes = EndlessLoops(), {}
    run = CheckRun(job.requests, replace(examination, observers=(loops,)), runners, known)
    for request, outcome in run:
        loops.is_needed |= outcome.status == "timeout"
        if outcome.status != "passed":
            outcome = runners[request.kind].explained(request, outcome)
        outcomes[request.key] = _unless_the_machines(outcome, request, examination)
    findings = Findings(
        examination.language,
        _reviewed(outcomes, job.requests, examination, runners),
        build.notes + declaration.notes,
        _sources(build.files, assignment),
        declaration.stage,
        declaration.options,
        gate,
        examination.runtime.left_out(),
    )
    return GradeResult(findings, frozenset(opened)), run.new_passes


def try_out(job: TrialJob, examination: Examination, runners: Mapping[str, Runner]) -> TrialResult:
    opened = file_use.watch_opened_files() if job.lists_opened else set()
    outcomes = {}
    for request, outcome in CheckRun(job.requests, examination, runners):
        outcomes[request.key] = _unless_the_machines(outcome, request, examination)
        if job.until_failure and outcomes[request.key].is_failure:
            return TrialResult(outcomes, frozenset(opened))
    return TrialResult(_reviewed(outcomes, job.requests, examination, runners), frozenset(opened))


def gate_of(examination: Examination) -> Outcome | None:
    errors = examination.runtime.compile_errors() if examination.assignment.must_compile else []
    return evidence.outcome_of(errors[0], examination.build.files) if errors else None


def _unless_the_machines(outcome: Outcome, request: CheckRequest, examination: Examination) -> Outcome:
    has_failed = outcome.is_failure and is_due(request, examination)
    reason = missing_from_sandbox(examination, request.limits) if has_failed else None
    return Outcome("not_graded", (reason,)) if reason else outcome


def _reviewed(
    outcomes: dict[str, Outcome],
    requests: Sequence[CheckRequest],
    examination: Examination,
    runners: Mapping[str, Runner],
) -> dict[str, Outcome]:
    """Second opinions come last of all, since the tests enter the sandbox."""
    return outcomes | {
        request.key: _second_opinion(outcomes[request.key], request, runners[request.kind], examination)
        for request in requests
        if outcomes[request.key].needs_second_opinion
    }


def _second_opinion(
    outcome: Outcome, request: CheckRequest, runner: Runner, examination: Examination
) -> Outcome:
    """Only the second verdict is used. What that run printed or said could quote a hidden test."""
    opinion = None
    with attempting(examination, request.limits, set(request.allowances)) as attempt:
        opinion = runner.second_opinion(request, attempt)
    status = attempt.fault.status if attempt.fault else opinion.status if opinion else "not_graded"
    if status == "passed":
        return replace(outcome, status="failed", in_doubt=True)
    if outcome.status == "not_graded" and status not in ("not_graded", "blocked"):
        reason = say("Your code did not get through this test. Look for something that never ends.")
        return Outcome(status, (reason,), outcome.evidence)
    return outcome


def _sources(files: Files, assignment: Assignment) -> dict[str, str]:
    sources, room = {}, _ALL_SOURCES_KEPT
    for path, data in sorted(files.items()):
        if registry.is_source(path, assignment) and room > 0:
            sources[storable(path)] = shortened(evidence.source_text(data), _SOURCE_KEPT)
            room -= min(len(data), _SOURCE_KEPT)
    return sources
