"""The checks that a mutant faces, each with a signature that changes only when its verdict could."""

from dataclasses import dataclass

from fairmark.grading import cache
from fairmark.grading.judges import Judges
from fairmark.judge.jobs import TrialJob
from fairmark.kinds.pytest.splitting import split_by_test, standalone_tests
from fairmark.kinds.registry import kind_named
from fairmark.model.assignment import Assignment
from fairmark.model.checks import CheckRequest, Plan, PlannedCheck
from fairmark.model.files import fingerprint, read_tree


@dataclass(frozen=True)
class Trial:
    """One check, against one stage's version of the reference: None for the last."""

    stage: str | None
    request: CheckRequest
    signature: str

    @property
    def name(self) -> str:
        return f"{self.stage or ''}/{self.request.key}"


def trials_for(assignment: Assignment, plan: Plan, judges: Judges, store: cache.Cache) -> list[Trial]:
    signer = _Signer(assignment, plan, judges)
    own = {stage.name for stage in assignment.stages if stage.overlay}
    trials, carried = [], []
    for check in filter(_can_catch, plan.checks):
        assert check.request
        request = check.request
        trials.append(signer.trial(check.stage if check.stage in own else None, request))
        if check.stage in own and check.until is None:
            # A student at the last stage faces it too.
            carried.append(signer.trial(None, request))
    return trials + _passed_by_reference(carried, assignment, plan, judges, store)


def _can_catch(check: PlannedCheck) -> bool:
    return (
        check.request is not None
        and kind_named(check.request.kind).runs_the_solution
        and check.points > 0
        and check.credit is None
    )


def _passed_by_reference(
    trials: list[Trial], assignment: Assignment, plan: Plan, judges: Judges, store: cache.Cache
) -> list[Trial]:
    key = cache.digest("carried", [trial.signature for trial in trials])
    passed = store.get(key, list[str]) if trials else []
    if passed is None:
        requests = tuple(trial.request for trial in trials)
        job = TrialJob(assignment.reference, requests, plan.import_allowances)
        passed = [name for name, found in judges.examine(job).outcomes.items() if found.status == "passed"]
        store.put(key, passed)
    return [trial for trial in trials if trial.request.key in passed]


class _Signer:
    """A new or changed test leaves the signatures of the other tests as they were, even in its file."""

    def __init__(self, assignment: Assignment, plan: Plan, judges: Judges) -> None:
        named = {check.key.partition("::")[0] for check in plan.checks}
        tests = standalone_tests(read_tree(assignment.graders), named)
        self._files = {path: split_by_test(tests[path]) for path in tests.keys() & named}
        self._all_tests = fingerprint(tests)
        toolchain = judges.toolchain(assignment.reference_language)
        grader = cache.grader_digest(assignment, without=tests)
        self._shared = cache.digest(grader, toolchain, judges.sandbox, plan.import_allowances)

    def trial(self, stage: str | None, request: CheckRequest) -> Trial:
        file, test = request.key.partition("::")[0], request.key.rpartition("::")[2].partition("#")[0]
        code: object = self._all_tests if kind_named(request.kind).in_test_files else ""
        if file in self._files:
            shared, functions = self._files[file]
            code = shared, functions.get(test)
        return Trial(stage, request, cache.digest(self._shared, stage, cache.signature(request), code)[:16])
