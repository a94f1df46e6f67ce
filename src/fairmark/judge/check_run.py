"""Runs a job's checks in order, replaying those whose pass is known."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from fairmark.attempts.context import Examination
from fairmark.judge.known_passes import KnownPasses, Replays
from fairmark.kinds.runner import ReplayableRunner, Runner
from fairmark.model.checks import CheckRequest, Outcome
from fairmark.model.text import say


class CheckRun:
    """Without `known`, every test runs."""

    def __init__(
        self,
        requests: Sequence[CheckRequest],
        examination: Examination,
        runners: Mapping[str, Runner],
        known: KnownPasses | None = None,
    ) -> None:
        self._requests, self._examination, self._runners = requests, examination, runners
        self._due = [request for request in requests if is_due(request, examination)]
        kinds = {request.kind for request in self._due}
        self._unprepared = [runner for kind, runner in runners.items() if kind in kinds]
        self._replays: Replays | None = None
        if known is not None and any(map(self._is_replayable, self._due)):
            self._prepare(examination, all_kinds=False)
            self._replays = Replays(known, examination, self._due)
        else:
            self._prepare(examination)

    @property
    def new_passes(self) -> KnownPasses:
        return self._replays.news if self._replays else KnownPasses()

    def __iter__(self) -> Iterator[tuple[CheckRequest, Outcome]]:
        return ((request, self._outcome(request)) for request in self._requests)

    def _outcome(self, request: CheckRequest) -> Outcome:
        if not is_due(request, self._examination):
            sentence = say(
                'To have this part graded, put options = ["{option}"] in fairmark.toml.',
                option=request.option,
            )
            return Outcome("blocked", (sentence,))
        runner = self._runners[request.kind]
        check = partial(runner.check, request, allowances=set(request.allowances))
        if self._replays is None:
            return check(self._examination)
        if self._replays.passes(request):
            return Outcome("passed")
        if runner in self._unprepared:
            self._replays.import_tests(self._prepare)
        return self._replays.run(request, check) if self._is_replayable(request) else check(self._examination)

    def _prepare(self, examination: Examination, all_kinds: bool = True) -> None:
        """Kinds that replay are prepared together, since they may share their test files."""
        for runner in [r for r in self._unprepared if all_kinds or not isinstance(r, ReplayableRunner)]:
            self._unprepared.remove(runner)
            runner.prepare(examination, self._due)

    def _is_replayable(self, request: CheckRequest) -> bool:
        runner = self._runners[request.kind]
        return isinstance(runner, ReplayableRunner) and runner.depends_only_on_answers(request)


def is_due(request: CheckRequest, examination: Examination) -> bool:
    return request.option is None or request.option in examination.declared_options
