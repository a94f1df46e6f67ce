"""A job that tries many edited copies of one submission, choosing each by what the last ones did."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from fairmark.attempts.context import Examination, examining
from fairmark.judge.jobs import Job
from fairmark.kinds.runner import Runner
from fairmark.languages.base import Build, Runtime
from fairmark.languages.host import Host
from fairmark.model.assignment import Limits
from fairmark.model.checks import CheckRequest, Outcome
from fairmark.model.files import Files

T = TypeVar("T")


class Bench:
    """The tests are imported once, with the code as it was handed in. So only a grade job proves an edit."""

    def __init__(
        self,
        examination: Examination,
        runners: Mapping[str, Runner],
        build: Callable[[Files], Build],
        open_runtime: Callable[[Build], Runtime],
        held: ExitStack,
    ) -> None:
        self.language = examination.language
        # The sources that no check runs, such as the student's own tests.
        self.passed_over = examination.build.passed_over
        # How many copies have needed a sandbox of their own.
        self.reopened = 0
        self._started: list[Host] = []
        self._examination = examination
        self._listen_to(examination.runtime)
        self._runners, self._build, self._open, self._held = runners, build, open_runtime, held
        self._folder = str(examination.runtime.sandbox.scratch.root.parent)
        self._changed: Files = {}

    def run(self, changed: Files, request: CheckRequest) -> tuple[Outcome, list[bytes]]:
        """With these files in place of the hand-in's: the outcome, and each host's standard error."""
        if changed != self._changed:
            self._switch(self._build(changed))
            self._changed = changed
        self._started.clear()
        outcome = self._runners[request.kind].check(request, self._examination, set(request.allowances))
        return outcome, [bytes(host.stderr) for host in self._started]

    @contextmanager
    def host(self, limits: Limits) -> Iterator[Host]:
        """For requests that belong to no check."""
        runtime = self._examination.runtime
        runtime.begin_check(hidden=True)
        runtime.sandbox.scratch.reset(self._examination.build.files)
        host = runtime.start(limits)
        try:
            yield host
        finally:
            host.close()

    def _listen_to(self, runtime: Runtime) -> None:
        """A check keeps its hosts to itself, and what they wrote only if it fails."""
        start = runtime.start

        def listened(limits: Limits) -> Host:
            self._started.append(start(limits))
            return self._started[-1]

        vars(runtime)["start"] = listened

    def _switch(self, build: Build) -> None:
        self._examination = replace(self._examination, build=build)
        if self._examination.runtime.switch_to(build):
            return
        self.reopened += 1
        self._held.close()
        # While tests run, temporary files go into a scratch folder, which each check empties.
        tests_folder, tempfile.tempdir = tempfile.tempdir, self._folder
        try:
            runtime = self._held.enter_context(self._open(build))
        finally:
            tempfile.tempdir = tests_folder
        self._listen_to(runtime)
        self._examination = replace(self._examination, runtime=runtime)
        self._held.enter_context(examining(self._examination))


@dataclass(frozen=True)
class ExperimentJob(Job[T]):
    """Gives what `conduct` returns. It is sent to the judge, and may run any of `requests`."""

    requests: tuple[CheckRequest, ...]
    import_allowances: frozenset[str]
    conduct: Callable[[Bench], T]


def conduct(
    job: ExperimentJob[T],
    build: Callable[[Files], Build],
    open_runtime: Callable[[Build], Runtime],
    examination: Examination,
    runners: Mapping[str, Runner],
) -> T:
    for runner in runners.values():
        runner.prepare(examination, job.requests)
    with ExitStack() as held:
        return job.conduct(Bench(examination, runners, build, open_runtime, held))
