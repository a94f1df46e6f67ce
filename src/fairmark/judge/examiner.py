"""Runs a job's checks against one submission."""

import os
from collections.abc import Sequence
from dataclasses import replace

from fairmark.attempts import evidence
from fairmark.attempts.context import Examination, attempting
from fairmark.boundary.withholding import ASK_EVERYTHING, must_run_again
from fairmark.judge import file_use, planning
from fairmark.judge.declaration import read_declaration
from fairmark.judge.machine_faults import unless_the_machines_fault
from fairmark.kinds.base import Kind
from fairmark.kinds.generated.declaring import is_generated, may_have_generated_checks
from fairmark.languages.base import Build, Language
from fairmark.languages.host import Overworked, Stalled, is_busy
from fairmark.model.assignment import LANGUAGES, Assignment, Salvage
from fairmark.model.checks import CheckRequest, Findings, Job, ListedCheck, Outcome
from fairmark.model.files import Files
from fairmark.model.text import Text, say, shortened, storable
from fairmark.sandbox.backends import Backend

_SOURCE_KEPT = 200_000
_ALL_SOURCES_KEPT = 2_000_000


def unrunnable(job: Job, notes: tuple[Text, ...]) -> Findings:
    """A submission with no code that the assignment accepts."""
    outcomes = {request.key: Outcome("blocked", notes) for request in job.requests or ()}
    return Findings(None, outcomes, notes, _sources(job.files), gate=Outcome("blocked", notes))


def examine(
    job: Job,
    assignment: Assignment,
    kinds: Sequence[Kind],
    name: str,
    language: Language,
    build: Build,
    backend: Backend,
) -> Findings:
    declaration = read_declaration(build.files, assignment, build.home)
    every_option = frozenset(group.name for group in assignment.groups if group.declared)
    # A reference that does not load is the instructor's error.
    rules = replace(assignment, salvage=Salvage(enabled=False)) if job.requests is None else assignment
    with language.open(build, rules, backend) as runtime:
        examination = Examination(
            assignment,
            name,
            build,
            runtime,
            is_reference=job.requests is None,
            recording=job.recording,
            verdict_only=job.verdict_only,
            declared_options=every_option
            if job.requests is None or job.from_the_course
            else declaration.options,
            import_allowances=set(job.import_allowances),
            stage=next(iter(job.stages)) if len(job.stages) == 1 else None,
            backend=backend if assignment.reference and not job.from_the_course else None,
        )
        findings = Findings(
            name,
            {},
            build.notes + declaration.notes,
            _sources(build.files),
            declaration.stage,
            declaration.options,
        )
        try:
            runtime.sandbox.scratch.start_in(build.start)
            runtime.sandbox.scratch.reset(build.files)
            if assignment.must_compile and (errors := runtime.compile_errors()):
                findings = replace(findings, gate=evidence.outcome_of(errors[0], build.files))
            if job.requests is None:
                files, folders = file_use.watch_opened_files(), file_use.watch_listed_folders()
                findings = _survey(job, examination, kinds, findings)
                return replace(findings, opened=file_use.outside(files | folders, assignment))
            opened = file_use.watch_opened_files() if job.lists_opened else set()
            outcomes = _run_orders(job.requests, examination, kinds)
            return replace(findings, outcomes=outcomes, left_out=runtime.left_out(), opened=frozenset(opened))
        finally:
            for oracle in examination.oracles.values():
                oracle.close()
            # Windows cannot remove a folder that a process is in.
            os.chdir(runtime.sandbox.scratch.root.anchor)


def _run_orders(
    requests: Sequence[CheckRequest], examination: Examination, kinds: Sequence[Kind]
) -> dict[str, Outcome]:
    outcomes = {}
    due = []
    for request in requests:
        if request.option and request.option not in examination.declared_options:
            sentence = say(
                'To have this part graded, put options = ["{option}"] in fairmark.toml.',
                option=request.option,
            )
            outcomes[request.key] = Outcome("blocked", (sentence,))
        else:
            due.append(request)
    by_name = {kind.name: kind for kind in kinds}
    for kind in kinds:
        if own := [request for request in due if request.kind == kind.name]:
            kind.prepare(examination, own)
    for request in due:
        outcomes[request.key] = _run(request, by_name[request.kind], examination)[0]
        if examination.verdict_only and outcomes[request.key].is_failure:
            return outcomes
    # Last of all, since the tests enter the sandbox.
    for request in due:
        if outcomes[request.key].needs_second_opinion:
            outcomes[request.key] = _reviewed(
                outcomes[request.key], request, by_name[request.kind], examination
            )
    return outcomes


def _reviewed(outcome: Outcome, request: CheckRequest, kind: Kind, examination: Examination) -> Outcome:
    """Only the second verdict is used. What that run printed or said could quote a hidden test."""
    opinion = None
    with attempting(examination, request.limits, set(request.allowances)) as attempt:
        opinion = kind.second_opinion(request, attempt)
    status = attempt.fault.status if attempt.fault else opinion.status if opinion else "not_graded"
    if status == "passed":
        return replace(outcome, status="failed", in_doubt=True)
    if outcome.status == "not_graded" and status not in ("not_graded", "blocked"):
        reason = say("Your code did not get through this test. Look for something that never ends.")
        return Outcome(status, (reason,), outcome.evidence)
    return outcome


def _survey(job: Job, examination: Examination, kinds: Sequence[Kind], findings: Findings) -> Findings:
    assignment = examination.assignment
    listed: list[ListedCheck] = []
    outcomes = {}
    for kind in kinds:
        only_generated = job.recording and kind.name != "golden"
        if only_generated and not (kind.name == "pytest" and may_have_generated_checks(assignment.graders)):
            continue
        kind.prepare(examination, None)
        for found in kind.list_checks(examination):
            if only_generated and not is_generated(found.test, assignment.graders):
                continue
            settings, _ = planning.settle(found, assignment)
            wanted = job.recording or (planning.in_profile(settings, assignment) and settings.void is None)
            if wanted and settings.stage in job.stages:
                outcomes[found.key], allowances = _run(
                    planning.order_for(found, settings, assignment), kind, examination
                )
                found = replace(found, allowances=allowances)
            listed.append(found)
    return replace(
        findings,
        outcomes=outcomes,
        listed=tuple(listed),
        import_allowances=frozenset(examination.import_allowances),
        recorded=examination.recorded,
        recordings=examination.recordings,
    )


def _run(
    request: CheckRequest, kind: Kind, examination: Examination, may_retry: bool = True
) -> tuple[Outcome, frozenset[str]]:
    outcome = Outcome("not_graded")
    with attempting(examination, request.limits, set(request.allowances)) as attempt:
        outcome = kind.run(request, attempt)
    if may_retry and isinstance(attempt.fault, Stalled) and attempt.hosts and is_busy():
        return _run(request, kind, examination, may_retry=False)
    if outcome.status == "passed" and not attempt.generated and must_run_again(attempt):
        asking = replace(request, allowances=frozenset({*attempt.allowances, ASK_EVERYTHING}))
        return _run(asking, kind, examination)[0], frozenset(attempt.allowances)
    if attempt.generated and outcome.status == "passed" and not attempt.fault:
        from fairmark.kinds.generated import running

        outcome = running.run(request, attempt)
    else:
        outcome = evidence.completed(outcome, attempt)
    if isinstance(attempt.fault, Overworked):
        outcome = replace(outcome, needs_second_opinion=True)
    return unless_the_machines_fault(outcome, attempt), frozenset(attempt.allowances)


def _sources(files: Files) -> dict[str, str]:
    sources, room = {}, _ALL_SOURCES_KEPT
    for path, data in sorted(files.items()):
        if path.endswith(tuple(LANGUAGES.values())) and room > 0:
            sources[storable(path)] = shortened(evidence.source_text(data), _SOURCE_KEPT)
            room -= min(len(data), _SOURCE_KEPT)
    return sources
