"""The jobs that run the reference: listing the checks, and recording their answers."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from fairmark.attempts.context import Attempt, Examination, Observer
from fairmark.judge import file_use, planning
from fairmark.judge.examiner import gate_of
from fairmark.judge.jobs import RecordJob, RecordResult, SurveyJob, SurveyResult
from fairmark.judge.machine_faults import missing_from_sandbox
from fairmark.kinds.registry import kind_named
from fairmark.kinds.runner import Runner
from fairmark.languages.host import Host
from fairmark.model.assignment import Limits
from fairmark.model.checks import ListedCheck, Outcome
from fairmark.model.errors import MachineError

# Starting a host costs about as much as this many messages.
_MESSAGES_PER_HOST = 15


def survey(job: SurveyJob, examination: Examination, runners: Mapping[str, Runner]) -> SurveyResult:
    assignment, gate = examination.assignment, gate_of(examination)
    files, folders = file_use.watch_opened_files(), file_use.watch_listed_folders()
    listed, outcomes = [], {}
    units: dict[str, int] = {}
    for found in _listed(examination, runners):
        settings, _ = planning.settle(found, assignment)
        is_due = (
            planning.in_profile(settings, assignment) and settings.is_run and settings.stage in job.stages
        )
        unit = kind_named(found.kind).unit(found.key)
        if is_due and units.setdefault(unit, len(units)) % job.shares == job.share:
            request, allowances = planning.request_for(found, settings, assignment), set(found.allowances)
            effort = _Effort()
            outcomes[found.key] = runners[found.kind].survey(
                request, replace(examination, observers=(effort,)), allowances
            )
            _require_a_fit_machine(outcomes[found.key], examination, request.limits)
            found = replace(found, allowances=frozenset(allowances), effort=effort.total())
        listed.append(found)
    outside = tuple(sorted(file_use.outside(files | folders, assignment)))
    return SurveyResult(tuple(listed), outcomes, frozenset(examination.import_allowances), gate, outside)


def record(job: RecordJob, examination: Examination, runners: Mapping[str, Runner]) -> RecordResult:
    stage = next(iter(job.stages)) if len(job.stages) == 1 else None
    outcomes = {}
    recordings: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for found in _listed(examination, runners):
        settings, _ = planning.settle(found, examination.assignment)
        if settings.stage in job.stages:
            request = planning.request_for(found, settings, examination.assignment)
            outcome, recordings[found.kind][found.key] = runners[found.kind].record(
                request, examination, stage
            )
            _require_a_fit_machine(outcome, examination, request.limits)
            outcomes[found.key] = outcome
    return RecordResult(outcomes, dict(recordings))


class _Effort(Observer):
    """Counted, not timed, so that a plan is the same on every machine."""

    def __init__(self) -> None:
        self._hosts: list[Host] = []

    def host_started(self, attempt: Attempt, host: Host) -> None:
        self._hosts.append(host)

    def total(self) -> int:
        return 1 + sum(_MESSAGES_PER_HOST + host.overhead.messages for host in self._hosts)


def _listed(examination: Examination, runners: Mapping[str, Runner]) -> list[ListedCheck]:
    """Two kinds may share a listing, which then says whose each check is."""
    listed: dict[str, ListedCheck] = {}
    for runner in runners.values():
        runner.prepare(examination, None)
        listed |= {found.key: found for found in runner.list_checks(examination) if found.kind in runners}
    return list(listed.values())


def _require_a_fit_machine(outcome: Outcome, examination: Examination, limits: Limits) -> None:
    if outcome.is_failure and (reason := missing_from_sandbox(examination, limits)):
        raise MachineError(str(reason))
