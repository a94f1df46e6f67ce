"""Shows that a grader is fit to use: the reference gets full marks twice, and an empty submission none."""

from collections.abc import Iterator
from functools import partial

from fairmark.grading.judges import Judges
from fairmark.grading.recording import record_again, require_reference
from fairmark.grading.survey import reference_jobs, run_all, take_survey, unrecorded
from fairmark.judge.jobs import TrialJob, TrialResult
from fairmark.kinds.base import Verdict
from fairmark.kinds.registry import all_kinds, recording_kinds
from fairmark.languages import registry
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Outcome, Plan
from fairmark.model.results import CheckResult
from fairmark.model.text import in_english
from fairmark.scoring.totals import Scorer, rounded


def verify(assignment: Assignment, judges: Judges, draws_cases: bool = True) -> Iterator[Verdict]:
    """Generated cases are the same under every profile, so they need be drawn again under only one."""
    require_reference(assignment)
    if problem := unrecorded(assignment):
        yield Verdict(problem, holds=False)
        return
    survey = take_survey(assignment, judges)
    plan = survey.plan(assignment)
    failures = survey.failures()
    if survey.gate:
        yield Verdict(f"The reference does not compile: {in_english(survey.gate.reason)}", holds=False)
    yield from _failures(assignment, plan, failures)
    if failures or survey.gate:
        return
    for kind in recording_kinds():
        again = partial(record_again, assignment, judges, kind.name)
        yield from kind.verify(assignment, again if draws_cases else None)
    yield _second_run(assignment, plan, judges)
    yield from _other_solutions(assignment, plan, judges)
    yield from _empty_submissions(assignment, plan, judges)
    if skipped := sum(outcome.skipped for outcome in survey.outcomes.values()):
        yield Verdict(
            f"Tests that the reference skips or is expected to fail are no checks: {skipped}.", warning=True
        )


def _failures(assignment: Assignment, plan: Plan, failures: dict[str, Outcome]) -> Iterator[Verdict]:
    stale = {kind.name: kind.stale_claim(assignment) for kind in recording_kinds()}
    by_claim: dict[str, dict[str, Outcome]] = {}
    for request in plan.requests:
        if request.key in failures:
            claim = stale.get(request.kind) or "The reference fails these checks:"
            by_claim.setdefault(claim, {})[request.key] = failures[request.key]
    for claim, outcomes in by_claim.items():
        yield Verdict(claim, holds=False, failures=_results(plan, outcomes))


def _second_run(assignment: Assignment, plan: Plan, judges: Judges) -> Verdict:
    """As a student's submission this time, and in the opposite order."""
    stage_of = {check.key: check.stage for check in plan.checks}
    jobs = [
        TrialJob(
            job.files,
            tuple(request for request in reversed(plan.requests) if stage_of[request.key] in job.stages),
            plan.import_allowances,
        )
        for job in reference_jobs(assignment)
    ]
    outcomes = {key: outcome for run in run_all(jobs, judges) for key, outcome in run.outcomes.items()}
    if failures := {key: o for key, o in outcomes.items() if o.status not in ("passed", "pending")}:
        claim = "These checks passed once and then failed, so they would not be fair:"
        return Verdict(claim, holds=False, failures=_results(plan, failures))
    most = rounded(Scorer(assignment, plan).max_score)
    checks, points = "check" if len(plan.checks) == 1 else "checks", "point" if most == 1 else "points"
    return Verdict(f"The reference gets full marks twice: {len(plan.checks)} {checks}, {most:g} {points}.")


def _other_solutions(assignment: Assignment, plan: Plan, judges: Judges) -> Iterator[Verdict]:
    """Each faces the checks of a finished submission."""
    used, superseded = {r.kind for r in plan.requests}, {check.key for check in plan.checks if check.until}
    requests = tuple(request for request in plan.requests if request.key not in superseded)
    others = [kind.other_solutions(assignment) for kind in all_kinds() if kind.name in used]
    for language, files in (entry for solutions in others for entry in solutions.items()):
        outcomes = judges.examine(TrialJob(files, requests, plan.import_allowances)).outcomes
        subject = (
            f"The correct solution in {registry.known(assignment)[language].title}, with the model tests,"
        )
        if failures := {key: found for key, found in outcomes.items() if found.is_failure}:
            yield Verdict(f"{subject} fails these checks:", holds=False, failures=_results(plan, failures))
        else:
            yield Verdict(f"{subject} gets full marks.")


def _empty_submissions(assignment: Assignment, plan: Plan, judges: Judges) -> Iterator[Verdict]:
    language = registry.known(assignment)[assignment.reference_language]
    # One stray source file, so that the tests really run; then the reference's files, emptied.
    empty = {f"empty{language.suffixes[0]}": b""}
    hollow = dict.fromkeys(assignment.reference, b"")
    jobs = [TrialJob(files, plan.requests, plan.import_allowances) for files in (empty, hollow)]
    with_nothing, with_hollow = (_passed(plan, run) for run in run_all(jobs, judges))
    if with_nothing:
        claim = "An empty submission passes checks that never need the student's code"
        yield Verdict(f"{claim}: {', '.join(with_nothing)}", holds=False)
        return
    yield Verdict("An empty submission gets zero.")
    if with_hollow:
        yield Verdict(f"Files with nothing in them pass: {', '.join(with_hollow)}", warning=True)


def _passed(plan: Plan, trial: TrialResult) -> list[str]:
    passed = {key for key, outcome in trial.outcomes.items() if outcome.status == "passed"}
    return [check.id for check in plan.checks if check.key in passed and check.points]


def _results(plan: Plan, outcomes: dict[str, Outcome]) -> tuple[CheckResult, ...]:
    return tuple(
        CheckResult(
            c.id,
            c.title,
            found.status,
            0,
            rounded(c.points),
            reason=found.reason,
            message=in_english(found.reason),
            evidence=found.evidence,
        )
        for c in plan.checks
        if (found := outcomes.get(c.key))
    )
