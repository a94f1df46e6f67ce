"""Starts a judge, and hands it one job at a time."""

from __future__ import annotations

import contextlib
import pickle
import subprocess
from typing import IO, TYPE_CHECKING, Self

from fairmark.model.errors import FairmarkError, MachineError
from fairmark.sandbox.trusted import start_trusted

if TYPE_CHECKING:
    from fairmark.judge.jobs import Job, Result
    from fairmark.model.assignment import Assignment
    from fairmark.sandbox.backends import Backend

_SERVER = "fairmark.judge.server"


class JudgeDied(MachineError):
    pass


class JudgeClient:
    """The process starts at once, since importing pytest is slow; `assign` may come later."""

    def __init__(self) -> None:
        self._setup: tuple[Assignment, Backend] | None = None
        self._assigned = False
        self._process: subprocess.Popen[bytes] | None = start_trusted(_SERVER)

    def assign(self, assignment: Assignment, backend: Backend) -> None:
        self._setup = assignment, backend
        with contextlib.suppress(OSError):
            self._pipes()

    def examine(self, job: Job[Result]) -> Result:
        """Raises CourseError for the instructor's mistake, and MachineError for anything else."""
        try:
            requests, answers = self._pipes()
            with contextlib.suppress(OSError):
                _send(job, requests)
            answer, last = pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise JudgeDied("The process that ran the tests died.") from None
        if last:
            self.close()
        result: Result | FairmarkError = pickle.loads(answer)
        if isinstance(result, FairmarkError):
            raise result
        return result

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self._process = self._process or start_trusted(_SERVER)
        assert process.stdin and process.stdout
        if not self._assigned:
            self._assigned = True
            _send(self._setup, process.stdin)
        return process.stdin, process.stdout

    def close(self) -> None:
        """A judge whose requests are closed drops what it is doing, and leaves."""
        process, self._process, self._assigned = self._process, None, False
        if process and process.stdin and process.stdout:
            if self._setup is None:
                process.kill()
            with contextlib.suppress(OSError):
                process.stdin.close()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            process.stdout.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
