"""The reference, in a process and a sandbox of its own, which is started only to shrink a failed case.

The oracle proposes smaller cases with their answers, and the submission's judge says how each one ends.
Both ends are trusted: the student's code holds neither pipe.
"""

import contextlib
import os
import pickle
import tempfile
from collections.abc import Callable
from typing import Any, BinaryIO

from fairmark.attempts.context import Examination, examining
from fairmark.kinds.generated.playing import Played, Player
from fairmark.kinds.generated.recordings import Case, Recording
from fairmark.kinds.generated.runner import GeneratedChecks
from fairmark.kinds.generated.shrinking import Shrinker
from fairmark.kinds.pytest.runner import PytestSuite
from fairmark.languages import registry
from fairmark.model.assignment import Assignment
from fairmark.sandbox.backends import Backend
from fairmark.sandbox.trusted import private_pipes, start_trusted


class Oracle:
    """Serves one submission, for the checks of one test file and one stage."""

    def __init__(self, assignment: Assignment, backend: Backend, stage: str | None) -> None:
        # The tests' temporary folder is open to the submission, so the reference must not be put there.
        tests_folder, tempfile.tempdir = tempfile.tempdir, None
        try:
            self._process = start_trusted(__name__)
        finally:
            tempfile.tempdir = tests_folder
        with contextlib.suppress(OSError):
            self._send((assignment, backend, stage))

    def smallest(self, player: Player, recording: Recording, case: Case, failure: Played) -> Played | None:
        """None if the oracle broke. That costs the student a short example, and never a mark."""
        results = {case.key: failure}
        request = (player.request, case, failure.outcome.status, len(failure.answers), recording.steps)
        assert self._process.stdout
        try:
            self._send((*request, recording.simplifies))
            while type(proposal := pickle.load(self._process.stdout)) is Case:
                played = results[proposal.key] = player.hold_to(proposal)
                self._send(played.outcome.status)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return results[proposal]

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._process.communicate()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()


def main() -> None:
    requests, answers = private_pipes()
    assignment, backend, stage = pickle.load(requests)
    checks, name = GeneratedChecks(PytestSuite(assignment)), assignment.reference_language
    with contextlib.closing(registry.load(name)) as language:
        build = language.build(assignment.reference_at(stage), assignment, backend=backend)
        with language.open(build, assignment, backend) as runtime:
            examination = Examination(assignment, name, build, runtime, assignment.options, is_reference=True)
            with examining(examination), contextlib.suppress(EOFError, BrokenPipeError):
                _serve(checks, examination, _exchange(requests, answers), pickle.load(requests))
    os._exit(0)


def _serve(
    checks: GeneratedChecks, examination: Examination, exchange: Callable[[object], Any], task: Any
) -> None:
    checks.prepare(examination, [task[0]])
    while True:
        request, case, status, right_answers, steps, simplifies = task
        player = checks.player_for(request, examination, set(request.allowances))
        assert isinstance(player, Player)
        task = exchange(Shrinker(player, case, steps, status, exchange).shrink(right_answers, simplifies).key)


def _exchange(requests: BinaryIO, answers: BinaryIO) -> Callable[[object], Any]:
    def exchange(message: object) -> Any:
        pickle.dump(message, answers)
        answers.flush()
        return pickle.load(requests)

    return exchange
