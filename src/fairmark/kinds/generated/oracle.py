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

from fairmark.attempts.context import Examination, attempting
from fairmark.course.loading import reference_language
from fairmark.judge.client import start_trusted
from fairmark.judge.server import private_pipes, reference_modules
from fairmark.kinds.base import Kind
from fairmark.kinds.generated.playing import Played, Player
from fairmark.kinds.generated.recordings import Case, Recording
from fairmark.kinds.generated.shrinking import Shrinker
from fairmark.kinds.pytest.runner import within_pytest
from fairmark.languages import registry
from fairmark.model.checks import CheckRequest


class Oracle:
    """Serves one submission, for the checks of one test file and one stage."""

    def __init__(self, examination: Examination, stage: str | None) -> None:
        # The tests' temporary folder is open to the submission, so the reference must not be put there.
        tests_folder, tempfile.tempdir = tempfile.tempdir, None
        try:
            self._process = start_trusted(__name__)
        finally:
            tempfile.tempdir = tests_folder
        with contextlib.suppress(OSError):
            self._send((examination.assignment, examination.backend, stage))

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
    name = reference_language(assignment.reference_paths) or ""
    language = registry.load(name)

    def serve(suite: Kind) -> None:
        try:
            build = language.build(assignment.reference_at(stage), assignment, backend=backend)
            with language.open(build, assignment, backend) as runtime:
                runtime.sandbox.scratch.start_in(build.start)
                options = frozenset(group.name for group in assignment.groups if group.declared)
                examination = Examination(assignment, name, build, runtime, True, declared_options=options)
                with contextlib.suppress(EOFError, BrokenPipeError):
                    _serve(suite, examination, _exchange(requests, answers), pickle.load(requests))
                os.chdir(runtime.sandbox.scratch.root.anchor)
        finally:
            language.close()
        os._exit(0)

    within_pytest(assignment, assignment.modules or reference_modules(assignment, language), serve)


def _serve(suite: Kind, examination: Examination, exchange: Callable[[object], Any], request: Any) -> None:
    suite.prepare(examination, [request[0]])
    while True:
        request, case, status, right_answers, steps, simplifies = request
        shrinker = Shrinker(_player(request, suite, examination), case, steps, status, exchange)
        request = exchange(shrinker.shrink(right_answers, simplifies).key)


def _player(request: CheckRequest, suite: Kind, examination: Examination) -> Player:
    with attempting(examination, request.limits, set(request.allowances)) as attempt:
        suite.run(request, attempt)
    assert attempt.generated
    return Player(attempt.generated, request, examination, attempt.allowances)


def _exchange(requests: BinaryIO, answers: BinaryIO) -> Callable[[object], Any]:
    def exchange(message: object) -> Any:
        pickle.dump(message, answers)
        answers.flush()
        return pickle.load(requests)

    return exchange
