"""With `tests_in_sandbox = true`: pytest itself runs in the host, beside the student's code."""

import os
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairmark.attempts.context import Attempt, Examination, attempting
from fairmark.boundary.hosts.channel import Channel
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.kinds.pytest import internals, markers
from fairmark.kinds.pytest.failures import with_credit
from fairmark.kinds.pytest.finding import NAME, NOT_TESTS
from fairmark.kinds.pytest.repeated_names import refuse_repeated_names
from fairmark.kinds.runner import Runner
from fairmark.languages import registry
from fairmark.model import faults
from fairmark.model.assignment import Assignment
from fairmark.model.checks import CheckRequest, ListedCheck, Outcome
from fairmark.model.errors import CourseError
from fairmark.model.faults import Fault
from fairmark.model.files import Files
from fairmark.model.results import Evidence
from fairmark.model.text import say, shortened, storable

# The tests have a folder of their own, so that a student's conftest.py or pytest.ini is never read.
_FOLDER = ".tests"
_TEST_FILE = re.compile(r"(?:^|/)(test_[^/]*|[^/]*_test)\.py$")
_OPTIONS = ("--disable-plugin-autoload", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=no")
_LISTING_SECONDS = 60


class SandboxedSuite(Runner):
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        paths = (path.relative_to(assignment.graders) for path in sorted(assignment.graders.rglob("*")))
        self._files = {
            path.as_posix(): (assignment.graders / path).read_bytes()
            for path in paths
            if (assignment.graders / path).is_file()
            and path.parts[0] not in (*NOT_TESTS, assignment.file.name)
            and "__pycache__" not in path.parts
        }

    def prepare(self, examination: Examination, requests: Sequence[CheckRequest] | None) -> None:
        assignment = self._assignment
        if not all(language.runs_pytest for language in registry.in_use(assignment)):
            raise CourseError(
                f"{assignment.file}: key 'tests_in_sandbox' works for Python alone. Remove it, or give the "
                'assignment a Python reference and languages = ["python"].'
            )
        self.load_pytest(examination)

    def load_pytest(self, examination: Examination) -> None:
        # The first host tells the sandbox where the libraries are; every later one has pytest loaded.
        examination.runtime.start(self._assignment.limits).close()
        examination.runtime.sandbox.prepare({"warm": ["pytest", "unittest.mock", *internals.PLUGIN_MODULES]})

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        found, problems = [], []
        with attempting(
            examination, replace(self._assignment.limits, seconds=_LISTING_SECONDS), set()
        ) as attempt:
            found, problems = self._ask(attempt, self._files, "", "collect")
        if attempt.fault or problems:
            raise CourseError(
                self._complaint(problems[0]) if problems else f"{self._assignment.graders}: {attempt.fault}"
            )
        refuse_repeated_names(self._assignment.graders, (test for test, _ in found))
        cases: Counter[str] = Counter()
        listed = []
        for test, description in found:
            cases[test] += 1
            listed.append(markers.listed(description, test, cases[test], NAME, self._assignment.graders))
        return listed

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        test, _, ordinal = request.key.rpartition("#")
        file, receipt = test.partition("::")[0], secrets.token_hex(16)
        cases = slice(int(ordinal) - 1, None if request.last_case else int(ordinal))
        answer = self._ask(attempt, self._needed_by(file), file, "run_test", test, cases, receipt)
        try:
            returned, share, problems = answer
            outcome = (
                Outcome("passed")
                if type(returned) is str and returned == receipt
                else _failure(attempt, problems)
            )
            return with_credit(outcome, share if type(share) is float else None)
        except (LookupError, TypeError, ValueError, OverflowError):
            raise faults.garbled() from None

    def _needed_by(self, file: str) -> Files:
        """No other test file enters the sandbox, unless one of these names it."""
        needed = [name for name in self._files if name == file or not _TEST_FILE.search(name)]
        for name in needed:
            text = self._files[name] if name.endswith(".py") else b""
            needed += [
                other for other in self._files if other not in needed and re.search(_imports(other), text)
            ]
        return {name: self._files[name] for name in needed}

    def _ask(self, attempt: Attempt, files: Files, target: str, function: str, *args: object) -> Any:
        scratch = attempt.examination.runtime.sandbox.scratch
        laid = {f"{_FOLDER}/{name}": data for name, data in {"pytest.ini": b"", **files}.items()}
        scratch.add(laid, given=True)
        root = scratch.work / _FOLDER
        places = ("-c", root / "pytest.ini", "--rootdir", root, "--confcutdir", root, root / target)
        options = (*_OPTIONS, "-o", "addopts=", *map(str, places))
        talk = Channel(attempt, ProxyRegistry(), _nothing_to_bind)
        for module in ("gradescope", "describing"):
            talk.request("extra", (module, ""), quiet=False)
        try:
            return talk.request("extra", ("suite", function, options, *args), quiet=True)
        except Exception as error:
            raise Fault("crashed", say("The test did not run to its end.")) from error

    def _complaint(self, problem: tuple[str, str, list[Any]]) -> str:
        _, words, frames = problem
        own = [
            f"{file.removeprefix(_FOLDER)}, line {line}"
            for file, line, _ in frames
            if file.startswith(_FOLDER)
        ]
        place = f"{self._assignment.graders}{''.join(own[-1:])}"
        return f"{place}: {words}\nMend the test, or the reference that it imports."


def _imports(file: str) -> bytes:
    stem = os.path.basename(file).removesuffix(".py")
    return rb"(?:from|import)\b.*\b" + re.escape(stem.encode()) + rb"\b"


def _nothing_to_bind(proxy: object) -> None:
    raise faults.garbled()


def _failure(attempt: Attempt, problems: Any) -> Outcome:
    if not problems:
        return Outcome("failed", (say("The test did not run to its end."),))
    kind, words, places = problems[0]
    frames = faults.read_frames({"frames": [place for place in places if place[0] in attempt.files]})
    first, _, rest = storable(shortened(str.__str__(words), 4000)).partition("\n")
    if kind == "memory":
        raise faults.out_of_memory(attempt.limits.memory_mb, frames)
    if kind == "skipped":
        return Outcome(
            "failed", (say("The test could not run on your code: {why}", why=first),), skipped=True
        )
    evidence = Evidence(frames=frames, detail=rest)
    if kind == "blocked":
        sentence = say("The tests could not be loaded with your code: {error}", error=first)
        return Outcome("blocked", (sentence, *faults.where(frames)), evidence)
    return Outcome(
        "failed", (say("{message}", message=first.removesuffix(".") + "."), *faults.where(frames)), evidence
    )
