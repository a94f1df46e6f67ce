"""Shows that a grader is fit to use: the reference gets full marks twice, and an empty submission none."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fairmark.course.loading import reference_language
from fairmark.grading.generated_cases import freshness
from fairmark.grading.judges import Judges
from fairmark.grading.other_solutions import grade_other_solutions
from fairmark.grading.recording import require_reference
from fairmark.grading.survey import reference_jobs, run_all, take_survey, unrecorded
from fairmark.model.assignment import LANGUAGES, Assignment
from fairmark.model.checks import Findings, Job, Outcome, Plan
from fairmark.model.results import CheckResult
from fairmark.model.text import in_english
from fairmark.scoring.totals import Scorer, rounded


@dataclass(frozen=True)
class Verdict:
    """One thing that was verified. A warning holds, but deserves a look."""

    claim: str
    holds: bool = True
    warning: bool = False
    failures: tuple[CheckResult, ...] = ()


def verify(assignment: Assignment, judges: Judges, draws_cases: bool = True) -> Iterator[Verdict]:
    """Generated cases are the same under every profile, so they need be drawn again under only one."""
    require_reference(assignment)
    if problem := unrecorded(assignment):
        yield Verdict(problem, holds=False)
        return
    survey = take_survey(assignment, judges)
    plan = survey.plan(assignment)
    failures = survey.failures()
    stale = {key: outcome for key, outcome in failures.items() if key.startswith("golden::")}
    if survey.gate:
        yield Verdict(f"The reference does not compile: {in_english(survey.gate.reason)}", holds=False)
    if stale:
        claim = f"Golden files are stale. If the reference is right, run: fairmark record {assignment.name}"
        yield Verdict(claim, holds=False, failures=_results(plan, stale))
    elif assignment.cases:
        yield Verdict("The golden files are current.")
    if others := {key: outcome for key, outcome in failures.items() if key not in stale}:
        yield Verdict("The reference fails these checks:", holds=False, failures=_results(plan, others))
    if failures or survey.gate:
        return
    if assignment.recordings and draws_cases:
        claim, holds, warning = freshness(assignment, judges)
        yield Verdict(claim, holds, warning)
    yield _second_run(assignment, plan, judges)
    yield from _other_solutions(assignment, plan, judges)
    yield from _empty_submissions(assignment, plan, judges)
    if skipped := sum(outcome.skipped for outcome in survey.outcomes.values()):
        yield Verdict(
            f"Tests that the reference skips or is expected to fail are no checks: {skipped}.", warning=True
        )
    yield from _loose_ends(assignment)


def _second_run(assignment: Assignment, plan: Plan, judges: Judges) -> Verdict:
    """As a student's submission this time, and in the opposite order."""
    stage_of = {check.key: check.stage for check in plan.checks}
    orders = [replace(order, option=None) for order in reversed(plan.requests)]
    jobs = [
        Job(
            job.files,
            tuple(o for o in orders if stage_of[o.key] in job.stages),
            plan.import_allowances,
            from_the_course=True,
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
    for language, findings in grade_other_solutions(assignment, plan, judges):
        subject = f"The correct solution in {language.capitalize()}, with the model tests,"
        if failures := {key: found for key, found in findings.outcomes.items() if found.is_failure}:
            yield Verdict(f"{subject} fails these checks:", holds=False, failures=_results(plan, failures))
        else:
            yield Verdict(f"{subject} gets full marks.")


def _empty_submissions(assignment: Assignment, plan: Plan, judges: Judges) -> Iterator[Verdict]:
    language = reference_language(assignment.reference_paths) or ""
    # One stray source file, so that the tests really run; then the reference's files, emptied.
    empty = {f"empty{LANGUAGES[language]}": b""}
    hollow = dict.fromkeys(assignment.reference, b"")
    orders = tuple(replace(order, option=None) for order in plan.requests)
    jobs = [Job(files, orders, plan.import_allowances, from_the_course=True) for files in (empty, hollow)]
    with_nothing, with_hollow = (_passed(plan, run) for run in run_all(jobs, judges))
    if with_nothing:
        claim = "An empty submission passes checks that never need the student's code"
        yield Verdict(f"{claim}: {', '.join(with_nothing)}", holds=False)
        return
    yield Verdict("An empty submission gets zero.")
    if with_hollow:
        yield Verdict(f"Files with nothing in them pass: {', '.join(with_hollow)}", warning=True)


def _passed(plan: Plan, findings: Findings) -> list[str]:
    passed = {key for key, outcome in findings.outcomes.items() if outcome.status == "passed"}
    return [check.id for check in plan.checks if check.key in passed and check.points]


def _loose_ends(assignment: Assignment) -> Iterator[Verdict]:
    names = {case.name for case in assignment.cases}
    if orphans := sorted(path.name for path in assignment.goldens.glob("*.out") if path.stem not in names):
        yield Verdict(f"No case uses these golden files: {', '.join(orphans)}", warning=True)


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
