"""The judge: a trusted process that starts pytest once, and forks for each submission.

It reads pickled jobs from the process that started it. Nothing of a student's is ever unpickled.
"""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import BinaryIO, NoReturn

from fairmark.course.loading import reference_language
from fairmark.decoding import decode
from fairmark.judge import examiner, parts
from fairmark.judge.client import JudgeDied
from fairmark.kinds import junit, own_tests
from fairmark.kinds.base import Kind
from fairmark.kinds.golden.kind import GoldenCases
from fairmark.kinds.pytest.runner import within_pytest
from fairmark.languages import registry
from fairmark.languages.base import Language
from fairmark.languages.finding import readings
from fairmark.languages.finding.readings import Reading
from fairmark.model.assignment import Assignment
from fairmark.model.checks import Job
from fairmark.model.errors import FairmarkError, InternalError, MachineError
from fairmark.sandbox.backends import NONE, Backend


class Judge:
    def __init__(self, requests: BinaryIO, answers: BinaryIO) -> None:
        self._requests, self._answers = requests, answers
        self._languages: dict[str, Language] = {}
        self._can_fork = sys.platform == "linux" and hasattr(os, "fork")
        self._assignment: Assignment
        self._backend: Backend

    def serve(self) -> NoReturn:
        try:
            self._assignment, self._backend = pickle.load(self._requests)
            within_pytest(self._assignment, self._modules(), self._serve_jobs)
        except EOFError:
            pass
        except Exception as error:
            self._answer(pickle.dumps(_reported(error)), last=True)
        self._leave()

    def _modules(self) -> tuple[str, ...]:
        assignment = self._assignment
        if assignment.modules or not assignment.reference:
            return assignment.modules
        return reference_modules(
            assignment, self._language(reference_language(assignment.reference_paths) or "")
        )

    def _serve_jobs(self, suite: Kind) -> NoReturn:
        try:
            kinds = [suite, *junit.kinds_for(self._assignment), GoldenCases(self._assignment)]
            kinds += own_tests.kinds_for(self._assignment)
            self._import_ahead()
            gc.freeze()
            while True:
                job = pickle.load(self._requests)
                # Without fork, a judge cannot forget a submission, so it serves only one.
                self._answer(self._handle(job, kinds), last=not self._can_fork)
                if not self._can_fork:
                    break
        except (EOFError, BrokenPipeError):
            pass
        self._leave()

    def _import_ahead(self) -> None:
        """What each fork would otherwise load for itself."""
        decode(b"A library reads this.")
        if self._backend.name != NONE:
            from fairmark.sandbox import confined

            confined.load_ahead()
        if any(b"structure" in path.read_bytes() for path in self._assignment.graders.glob("*.py")):
            import fairmark.structure
        if self._assignment.recordings:
            import fairmark.kinds.generated.running  # noqa: F401

    def _handle(self, job: Job, kinds: list[Kind]) -> bytes:
        assignment = self._assignment
        try:
            if (reading := self._reading(job)) is None:
                return pickle.dumps(
                    examiner.unrunnable(job, (readings.why_unreadable(job.files, assignment),))
                )
            name = reading.language
            language = self._language(name)
            language.toolchain(assignment)
            build = language.build(job.files, assignment, reading, backend=self._backend)
            build = replace(build, mains=(*assignment.main, *filter(None, [reading.program])))
            for kind in kinds:
                kind.build(job, name, language, self._backend)
        except Exception as error:
            return pickle.dumps(_reported(error))

        def examine(part: Job) -> bytes:
            try:
                return pickle.dumps(
                    examiner.examine(part, assignment, kinds, name, language, build, self._backend)
                )
            except BaseException as error:
                return pickle.dumps(_reported(error))

        if not self._can_fork:
            return examine(job)
        # A second JVM would take longer to warm up than its share of the checks does.
        return self._in_forks(
            [partial(examine, p) for p in (parts.divided(job) if name == "python" else [job])]
        )

    def _reading(self, job: Job) -> Reading | None:
        if job.requests is None or job.from_the_course:
            name = reference_language(tuple(job.files))
            return replace(readings.likeliest(job.files, self._assignment, name), notes=()) if name else None
        return job.reading or next(iter(readings.readings(job.files, self._assignment)), None)

    def _language(self, name: str) -> Language:
        if name not in self._languages:
            self._languages[name] = registry.load(name)
        return self._languages[name]

    def _in_forks(self, works: list[Callable[[], bytes]]) -> bytes:
        from fairmark.judge.forking import in_forks

        answers = in_forks(works, abandon_when_closed=self._requests, inherited=self._answers)
        whole = [
            answer or pickle.dumps(JudgeDied("The process that ran the tests died.")) for answer in answers
        ]
        if len(whole) == 1:
            return whole[0]
        found = [pickle.loads(answer) for answer in whole]
        return pickle.dumps(
            next((f for f in found if isinstance(f, FairmarkError)), None) or parts.joined(found)
        )

    def _answer(self, answer: bytes, last: bool) -> None:
        pickle.dump((answer, last), self._answers)
        self._answers.flush()

    def _leave(self) -> NoReturn:
        for language in self._languages.values():
            language.close()
        os._exit(0)


def reference_modules(assignment: Assignment, language: Language) -> tuple[str, ...]:
    """Every name under which a test may import the submission. A test file's own name is never one."""
    overlays = {path: data for stage in assignment.stages for path, data in stage.overlay.items()}
    names = language.modules({**overlays, **assignment.reference, **assignment.provided})
    return tuple(
        n for n in names if n not in ("conftest", "pytest", "fairmark") and not n.startswith("test_")
    )


def _reported(error: BaseException) -> FairmarkError:
    if isinstance(error, FairmarkError):
        return error
    if isinstance(error, OSError):
        return MachineError(f"The machine refused something: {error}")
    return InternalError("fairmark has a bug:\n" + "".join(traceback.format_exception(error)[-8:]))


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a test prints goes nowhere, and what it reads is empty.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1) if os.environ.get("FAIRMARK_DEBUG") else (0, 1, 2):
        os.dup2(nothing, descriptor)
    return requests, answers


def main() -> None:
    Judge(*private_pipes()).serve()
