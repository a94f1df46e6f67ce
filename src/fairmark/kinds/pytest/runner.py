"""Runs pytest's items as checks, inside a pytest that is started once."""

import importlib
import os
import random
import sys
import tempfile
import unittest.case
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import pytest

from fairmark.attempts.context import Attempt, Examination, attempting
from fairmark.boundary.hooks.importer import SubmissionImporter, never_import_from
from fairmark.boundary.proxies import introspection
from fairmark.boundary.proxies.failed_imports import failed_imports_of
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.second_opinion import may_be_at_fault
from fairmark.boundary.session import Session, open_session
from fairmark.boundary.surroundings.tracking import Surroundings
from fairmark.boundary.withholding import ASK_EVERYTHING
from fairmark.kinds.pytest import direct, internals, libraries, markers, patching
from fairmark.kinds.pytest.collection import SEED, Collection
from fairmark.kinds.pytest.failures import explain, with_credit
from fairmark.kinds.pytest.finding import KIND_MARK, NAME
from fairmark.kinds.pytest.loader import GraderImporter
from fairmark.kinds.pytest.module_state import ModuleState, contents_of
from fairmark.kinds.pytest.modules import submission_modules
from fairmark.kinds.pytest.repeated_names import refuse_repeated_names
from fairmark.kinds.pytest.sandboxed import SandboxedSuite
from fairmark.kinds.pytest.self_contained import is_entangled, self_contained
from fairmark.kinds.runner import ReplayableRunner, Submission
from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mirroring import Mirroring
from fairmark.languages.python.guest import describing, gradescope
from fairmark.model.assignment import Assignment
from fairmark.model.checks import CheckRequest, ListedCheck, Outcome
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.model.faults import Fault
from fairmark.model.text import say

_NO_SETTINGS = Path(__file__).with_name("empty.ini")
_UNUSED_PLUGINS = (
    "cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly", "setupplan", "stepwise",
    "terminal", "terminalprogress", "threadexception", "unraisableexception",
)  # fmt: skip
# pytest-timeout guards the instructor's own code. Students' limits come first, even on a busy machine.
_TEST_PATIENCE, _PATIENCE_PER_SECOND = 60, 30


def _start_pytest(assignment: Assignment) -> pytest.Session:
    graders = str(assignment.graders)
    own_settings = assignment.graders / "pytest.ini"
    options = ["-c", str(own_settings if own_settings.is_file() else _NO_SETTINGS), "-o", "addopts="]
    options += ["--rootdir", graders, "--confcutdir", graders, "--assert=plain", "--capture=no"]
    options += ["--disable-plugin-autoload", "-p", "pytest_timeout"]
    options += [word for plugin in _UNUSED_PLUGINS for word in ("-p", f"no:{plugin}")]
    try:
        return internals.start_session(options)
    except (pytest.UsageError, pytest.exit.Exception) as error:
        raise CourseError(f"{own_settings}: pytest cannot start with these settings: {error}") from None


class PytestSuite(ReplayableRunner):
    def __init__(self, assignment: Assignment) -> None:
        session = _start_pytest(assignment)
        self._config = session.config
        self._graders = GraderImporter(assignment.graders)
        modules = submission_modules(assignment)
        self._submission = SubmissionImporter(modules)
        self._collection = Collection(session, assignment.graders)
        self._states: dict[Path, ModuleState] = {}
        self._parameters: dict[pytest.Item, bytes | None] = {}
        self._plain: SandboxedSuite | None = None
        self._outcome: Outcome | None = None
        self._expected_to_fail = False
        self._ran = False
        self._proxies: ProxyRegistry | None = None
        # Of the latest check, for pytest's hooks.
        self._session: Session
        self._must_run_again = False
        for marker in (*describing.MARKERS, "asyncio"):
            self._config.addinivalue_line("markers", marker)
        self._config.pluginmanager.register(self._collection)
        self._config.pluginmanager.register(self)
        self._own_plugins = len(self._config.pluginmanager.get_plugins())
        self._has_settings = (assignment.graders / "pytest.ini").is_file()
        never_replays = self._has_settings or is_entangled(self._graders.text)
        self._self_contained = frozenset() if never_replays else self_contained(self._graders.code, modules)
        self._replayable = {Path(f).relative_to(assignment.graders).as_posix() for f in self._self_contained}
        patching.install(self._graders.needs)
        vars(unittest.case)["isinstance"] = introspection.is_instance
        if self._graders.needs.gradescope:
            gradescope.install()
        libraries.import_ahead(self._graders.text, assignment, {*modules, *self._graders.names})

    def build(self, submission: Submission, requests: Sequence[CheckRequest] | None) -> None:
        """Loads what each fork would otherwise load for itself."""
        capability(submission.language_name, Mirroring)
        if b"structure" in self._graders.text:
            from fairmark.languages.capabilities.structure import Structure

            importlib.import_module("fairmark.structure")
            capability(submission.language_name, Structure)

    def depends_only_on_answers(self, request: CheckRequest) -> bool:
        return request.key.partition("::")[0] in self._replayable

    def prepare(self, examination: Examination, requests: Sequence[CheckRequest] | None) -> None:
        if self._proxies:
            return
        self._proxies = ProxyRegistry(Surroundings(self._graders.needs), patching.SIGNALS)
        self._graders.install()
        self._submission.install()
        scratch = examination.runtime.sandbox.scratch
        if scratch.owner is not None:
            # A test's files must be open to the sandbox's uid. The folder around them is closed to others.
            os.umask(0)
            sys.dont_write_bytecode = True
        never_import_from(scratch.root)
        tempfile.tempdir = str(scratch.temporary)
        internals.set_temporary_folder(self._config, scratch.temporary)
        assignment = examination.assignment
        hidden = requests is None or any(request.hidden for request in requests)
        files = (
            None
            if requests is None
            else _test_files(requests, examination.assignment.graders, self._graders.code)
        )
        with (
            attempting(examination, assignment.limits, set(), hidden) as attempt,
            self.session_for(attempt) as session,
        ):
            os.chdir(scratch.work)
            self._collection.collect(session, files)
            # A file that is not self-contained may have passed on what it read of this student's work.
            if not self._proxies.stateful_files <= self._self_contained:
                attempt.learn_otherwise()
        self._remember_state(item for items in self._collection.items.values() for item in items)

    def session_for(self, attempt: Attempt) -> AbstractContextManager[Session]:
        """Inside it, what the test files hold of the submission can be used."""
        assert self._proxies
        return open_session(attempt, self._proxies)

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        refuse_repeated_names(examination.assignment.graders, self._collection.items)
        return [
            markers.listed(
                describing.describe(item), test, ordinal, _kind_of(item), examination.assignment.graders
            )
            for test, items in self._collection.items.items()
            for ordinal, item in enumerate(items, 1)
        ]

    def check(self, request: CheckRequest, examination: Examination, allowances: set[str]) -> Outcome:
        outcome = super().check(request, examination, allowances)
        if outcome.status == "passed" and self._must_run_again:
            return super().check(request, examination, {*allowances, ASK_EVERYTHING})
        return outcome

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        os.chdir(attempt.examination.runtime.sandbox.scratch.work)
        self._submission.forget()
        with self.session_for(attempt) as self._session:
            outcome = self._run_cases(request)
        self._must_run_again = self._session.must_run_again
        return outcome

    def _run_cases(self, request: CheckRequest) -> Outcome:
        self._refresh(request)
        items = self._cases(request)
        if not items:
            sentence = say("This check is made from values in your code, and yours do not give it.")
            raise self._collection.failure_for(request.key) or Fault("failed", sentence)
        outcomes = (self._run_item(item) for item in items)
        try:
            with self._graders.forgetting():
                return next((found for found in outcomes if found.status != "passed"), Outcome("passed"))
        finally:
            self._session.restore()

    def second_opinion(self, request: CheckRequest, attempt: Attempt) -> Outcome | None:
        examination = attempt.examination
        if not registry.known(examination.assignment)[examination.language].runs_pytest:
            return None
        if self._plain is None:
            self._plain = SandboxedSuite(examination.assignment)
            self._plain.load_pytest(examination)
        return self._plain.run(request, attempt)

    def _cases(self, request: CheckRequest) -> list[pytest.Item]:
        test, _, ordinal = request.key.rpartition("#")
        last = None if request.last_case else int(ordinal)
        return self._collection.items.get(test, [])[int(ordinal) - 1 : last]

    def _remember_state(self, items: Iterable[pytest.Item]) -> None:
        test_files = {str(found[0].path) for found in self._collection.items.values()}
        modules = self._graders.modules()
        helpers = [module for module in modules if module.__file__ not in test_files]
        fresh: dict[Path, ModuleState] = {}
        for item in items:
            if item.path not in fresh:
                own = [module for module in modules if module.__file__ == str(item.path)]
                fresh[item.path] = ModuleState([*own, *helpers])
            self._parameters[item] = contents_of(_parameters(item))
        self._states |= fresh

    def _refresh(self, request: CheckRequest) -> None:
        """A file is imported anew if it made student objects, or if a check has changed what it holds."""
        proxies, items = self._session.registry, self._cases(request)
        if not items:
            return
        path = items[0].path
        is_intact = self._states[path].restore() and all(
            self._parameters[item] is not None and self._parameters[item] == contents_of(_parameters(item))
            for item in items
        )
        if is_intact and not proxies.stateful_files:
            return
        test_files = {str(found[0].path) for found in self._collection.items.values()}
        others = (proxies.stateful_files if is_intact else self._graders.code.keys()) - test_files
        conftests = {file for file in others if file.endswith("conftest.py")}
        above = {f: self._graders.code[f] for f in conftests if path.is_relative_to(os.path.dirname(f))}
        if not is_intact or str(path) in proxies.stateful_files or above or others - conftests:
            with self._graders.anew():
                self._collection.collect_again(self._session, items[0], above)
            self._remember_state(
                i for found in self._collection.items.values() for i in found if i.path == path
            )
            self._submission.forget()

    def _run_item(self, item: pytest.Item) -> Outcome:
        session, attempt = self._session, self._session.attempt
        self._outcome, self._expected_to_fail, self._ran = None, False, False
        patience = (
            _TEST_PATIENCE + _PATIENCE_PER_SECOND * attempt.limits.seconds + attempt.limits.idle_seconds
        )
        extended = self._has_settings or len(self._config.pluginmanager.get_plugins()) > self._own_plugins
        attempt.locate_test = item.reportinfo
        random.seed(SEED)
        try:
            call = None if extended else direct.plain_call(item)
            run = partial(self._call, call) if call else partial(self._through_pytest, item)
            session.surroundings.run(partial(run, patience), patched=True)
        except (pytest.exit.Exception, KeyboardInterrupt) as error:
            self._outcome = explain(pytest.fail.Exception(str(error)), session)
        if session.registry.any_failed and (self._outcome is None or self._outcome.status == "failed"):
            for fault in failed_imports_of(getattr(item, "function", None)):
                raise fault
        if self._outcome is None and not self._ran:
            return Outcome("failed", (say("The test did not run to its end."),))
        outcome = self._outcome or Outcome("passed")
        if gradescope.scores:
            outcome = with_credit(outcome, gradescope.share_earned(getattr(item, "function", None)))
        return replace(outcome, skipped=True) if self._expected_to_fail else outcome

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        return describing.run_if_async(pyfuncitem)

    def _call(self, call: Callable[[], object], patience: float) -> None:
        self._ran = True
        try:
            with direct.guarded(self._session.attempt, patience):
                call()
        except (FairmarkError, pytest.exit.Exception, KeyboardInterrupt):
            raise
        except BaseException as error:
            self._explain(error)

    def _through_pytest(self, item: pytest.Item, patience: float) -> None:
        item.add_marker(pytest.mark.timeout(patience), append=False)
        internals.skip_tracebacks(item)
        # With no next item every fixture is torn down, so the next check sets up its own.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Any:
        # Explained at once: after the teardown, the values in a failed comparison may have changed.
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, FairmarkError):
            raise error
        self._ran = self._ran or call.when == "call"
        self._expected_to_fail = self._expected_to_fail or (report.skipped and hasattr(report, "wasxfail"))
        if error is not None and self._outcome is None:
            self._explain(error)
        return report

    def _explain(self, error: BaseException) -> None:
        def judged() -> Outcome:
            outcome = explain(error, self._session)
            return replace(outcome, needs_second_opinion=may_be_at_fault(error, self._session))

        self._outcome = self._session.surroundings.run(judged, patched=False)


def _test_files(requests: Iterable[CheckRequest], graders: Path, sources: Container[str]) -> Iterable[str]:
    """Of its own checks, and of those of any kind that is built on it."""
    files = ((request.key.partition("::")[0], request.kind) for request in requests)
    return dict.fromkeys(file for file, kind in files if kind == NAME or str(graders / file) in sources)


def _kind_of(item: pytest.Item) -> str:
    function = getattr(item, "function", None)
    return vars(function).get(KIND_MARK, NAME) if type(function) is FunctionType else NAME


def _parameters(item: pytest.Item) -> list[object]:
    return list(internals.parameters_of(item).values())
