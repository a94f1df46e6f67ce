"""The workers of a cluster that may grade: those that have the course, and would all give the same mark."""

import pickle
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import dask.config
from dask.utils import parse_timedelta

from fairmark.grading import cluster_worker
from fairmark.grading.cluster_worker import CourseCopy, WorkerSetup
from fairmark.model.errors import CourseError, MachineError

_ROLL_CALL_SECONDS = 0.5
_PATIENCE_KEY, _PATIENCE = "distributed.scheduler.no-workers-timeout", "10 minutes"
# One job runs and one is on its way. The rest stay here, for workers that are yet to come.
_JOBS_PER_THREAD = 2


def mismatch(edition: object) -> str | None:
    ours = cluster_worker.edition()
    if edition == ours:
        return None
    theirs = f"fairmark {edition}" if isinstance(edition, str) else f"no usable fairmark ({edition})"
    return f"It has {theirs}, and this machine has {ours}. Install the same there, and restart it."


class WorkerPool:
    def __init__(self, client: Any, course_copy: CourseCopy, tell: Callable[[str], None]) -> None:
        self.run = f"fairmark-{uuid.uuid4().hex}"
        self._client, self._course_copy, self._tell = client, pickle.dumps(course_copy), tell
        self._patience = parse_timedelta(dask.config.get(_PATIENCE_KEY, None) or _PATIENCE)
        self._threads: dict[str, int] = {}
        self._setups: dict[str, WorkerSetup] = {}
        self._refused: dict[str, str] = {}
        # What the cache is keyed by: the sandbox, and each language's toolchain or why there is none.
        self._sandbox = ""
        self._toolchains: dict[str, str] = {}
        self._lacking: dict[str, MachineError | CourseError] = {}
        # And the packages of the first workers, which need not be alike.
        self.packages = ""
        self._running = 0
        self._called_at = 0.0
        self._given_up = ""
        self._changed = threading.Condition()
        # Keeps jobs in their order, so that few results wait for an earlier one.
        self._turnstile = threading.Lock()

    def wait_for_workers(self) -> tuple[str, int]:
        """Wait for the first workers. Returns their sandbox, and how many threads they have."""
        with self._changed:
            self._wait_for(lambda: self._threads)
            if not self._setups:
                reasons = [f"{address}: {why}" for address, why in self._refused.items()]
                raise MachineError("\n".join(["No worker of the cluster can grade.", *reasons[:5]]))
            self.packages = " ".join(sorted({setup.packages for setup in self._setups.values()}))
            return self._sandbox, sum(self._threads.values())

    def toolchain(self, language: str) -> str:
        if language not in self._toolchains:
            raise type(error := self._lacking[language])(f"On the cluster: {error}")
        return self._toolchains[language]

    @contextmanager
    def turn(self, language: str | None) -> Iterator[list[str]]:
        """Waits until there is room for a job, and gives the workers that may take it."""
        wanted = self.toolchain(language) if language else None

        def able() -> list[str]:
            return [
                at for at, setup in self._setups.items() if not language or setup.tools[language] == wanted
            ]

        with self._turnstile, self._changed:
            while True:
                self._wait_for(able)
                workers = able()
                if self._running < _JOBS_PER_THREAD * sum(self._threads[at] for at in self._setups):
                    break
                self._changed.wait(_ROLL_CALL_SECONDS)
            self._running += 1
        try:
            yield workers
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify()

    def has_any(self, workers: list[str]) -> bool:
        with self._changed:
            self._call_the_roll()
            return any(address in self._setups for address in workers)

    def forget(self, address: str) -> None:
        """It is then taken for a newcomer."""
        with self._changed:
            self._setups.pop(address, None)

    def give_up(self, why: str) -> None:
        self._given_up = self._given_up or why

    def _wait_for(self, found: Callable[[], object]) -> None:
        deadline = time.monotonic() + self._patience
        self._call_the_roll()
        if not found():
            self._tell(f"Waiting up to {self._patience:g} seconds for a worker.")
        while not found():
            if time.monotonic() > deadline:
                self.give_up(f"The cluster had no worker that could grade for {self._patience:g} seconds.")
            else:
                self._changed.wait(_ROLL_CALL_SECONDS)
            self._call_the_roll()

    def _call_the_roll(self) -> None:
        if self._given_up:
            raise MachineError(self._given_up)
        if time.monotonic() - self._called_at < _ROLL_CALL_SECONDS:
            return
        self._threads = self._client.nthreads()
        self._setups = {at: setup for at, setup in self._setups.items() if at in self._threads}
        self._refused = {at: why for at, why in self._refused.items() if at in self._threads}
        if newcomers := sorted(self._threads.keys() - self._setups.keys() - self._refused.keys()):
            self._admit(self._equip(newcomers))
        self._called_at = time.monotonic()

    def _equip(self, workers: list[str]) -> dict[str, WorkerSetup]:
        editions = self._client.run(cluster_worker.edition, workers=workers, on_error="return")
        for address, edition in editions.items():
            # One that could not be reached has died, or is asked again.
            if not isinstance(edition, OSError) and (problem := mismatch(edition)):
                self._refuse(address, problem)
        if not (alike := [address for address, edition in editions.items() if not mismatch(edition)]):
            return {}
        setups = self._client.run(
            cluster_worker.equip, self.run, self._course_copy, workers=alike, on_error="return"
        )
        for address, setup in setups.items():
            if not isinstance(setup, WorkerSetup | OSError):
                self._refuse(address, str(setup))
        return {address: setup for address, setup in setups.items() if isinstance(setup, WorkerSetup)}

    def _admit(self, setups: dict[str, WorkerSetup]) -> None:
        """Most of the first workers set the standard, and it then holds for the whole run."""
        # A tie goes to the worker that has more languages.
        setups = dict(sorted(setups.items(), key=lambda item: (-item[1].languages, item[1].sandbox)))
        for sandbox, _ in Counter(setup.sandbox for setup in setups.values()).most_common(1):
            self._sandbox = self._sandbox or sandbox
        for address, setup in setups.items():
            if setup.sandbox != self._sandbox:
                self._refuse(address, f"Its sandbox is {setup.sandbox}, and the others' is {self._sandbox}.")
        setups = {address: setup for address, setup in setups.items() if setup.sandbox == self._sandbox}
        for (language, tools), _ in Counter(
            i for setup in setups.values() for i in setup.tools.items()
        ).most_common():
            if isinstance(tools, str):
                self._toolchains.setdefault(language, tools)
            else:
                self._lacking.setdefault(language, tools)
        for address, setup in setups.items():
            for language, usual in self._toolchains.items():
                if (own := setup.tools[language]) != usual:
                    self._tell(
                        f"Worker {address} gets no {language} jobs, which need {usual}. It says: {own}"
                    )
        self._setups |= setups

    def _refuse(self, address: str, why: str) -> None:
        self._refused[address] = why
        self._tell(f"Worker {address} is left out. {why}")
