"""Starts a judge, and hands it one job at a time."""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
from typing import IO, TYPE_CHECKING, Self

from fairmark.model.errors import FairmarkError, MachineError

if TYPE_CHECKING:
    from fairmark.model.assignment import Assignment
    from fairmark.model.checks import Findings, Job
    from fairmark.sandbox.backends import Backend

# The working folder is never on the judge's path: it may be a student's, with a pytest.py in it.
# Imports make no garbage, so the collector waits for them.
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; "
    "from {} import main; gc.freeze(); gc.enable(); main()"
)
_PINNED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}


class JudgeDied(MachineError):
    pass


class JudgeClient:
    """The process starts at once, since importing pytest is slow; `assign` may come later."""

    def __init__(self) -> None:
        self._setup: tuple[Assignment, Backend] | None = None
        self._assigned = False
        self._process: subprocess.Popen[bytes] | None = start_trusted()

    def assign(self, assignment: Assignment, backend: Backend) -> None:
        self._setup = assignment, backend
        with contextlib.suppress(OSError):
            self._pipes()

    def examine(self, job: Job) -> Findings:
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
        findings: Findings | FairmarkError = pickle.loads(answer)
        if isinstance(findings, FairmarkError):
            raise findings
        return findings

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self._process = self._process or start_trusted()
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


def start_trusted(module: str = "fairmark.judge.server") -> subprocess.Popen[bytes]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    inherited.pop("PYTHONOPTIMIZE", None)
    own = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    here = os.getcwd()
    path = [entry for entry in map(os.path.abspath, sys.path) if entry != here or entry == own]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START.format(module), *dict.fromkeys([*path, own])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=inherited | _PINNED | {"TMPDIR": tempfile.gettempdir()},
        cwd=os.path.dirname(sys.executable),
        # Ctrl-C is for the command, which then closes its judges in order.
        start_new_session=sys.platform != "win32",
    )
