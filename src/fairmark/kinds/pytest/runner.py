"""Runs pytest's items as checks, inside a pytest that is started once."""

import os
import random
import sys
import tempfile
import unittest.case
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from fairmark.attempts.context import Attempt, Examination, attempting
from fairmark.boundary.hooks.importer import SubmissionImporter, never_import_from
from fairmark.boundary.proxies import introspection
from fairmark.boundary.proxies.failed_imports import failed_imports_of
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.remote import session_now
from fairmark.boundary.second_opinion import may_be_at_fault
from fairmark.boundary.surroundings.tracking import Surroundings
from fairmark.kinds.base import Kind
from fairmark.kinds.pytest import direct, markers, patching
from fairmark.kinds.pytest.collection import SEED, Collection
from fairmark.kinds.pytest.failures import explain, with_credit
from fairmark.kinds.pytest.loader import GraderImporter
from fairmark.kinds.pytest.module_state import ModuleState, contents_of
from fairmark.kinds.pytest.repeated_names import refuse_repeated_names
from fairmark.kinds.pytest.sandboxed import SandboxedSuite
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


def within_pytest(assignment: Assignment, modules: tuple[str, ...], serve: Callable[[Kind], None]) -> None:
    """Start pytest, and call `serve` at the point where it would collect."""
    if assignment.tests_in_sandbox:
        serve(SandboxedSuite(assignment))
        return

    class Entry:
        def pytest_collection(self, session: pytest.Session) -> bool:
            serve(PytestSuite(session, assignment, modules))
            return True

    graders = str(assignment.graders)
    own_settings = assignment.graders / "pytest.ini"
    options = ["-c", str(own_settings if own_settings.is_file() else _NO_SETTINGS), "-o", "addopts="]
    options += ["--rootdir", graders, "--confcutdir", graders, "--assert=plain", "--capture=no"]
    options += ["--disable-plugin-autoload", "-p", "pytest_timeout"]
    options += [word for plugin in _UNUSED_PLUGINS for word in ("-p", f"no:{plugin}")]
    status = pytest.main(options, plugins=[Entry()])
    raise CourseError(f"{own_settings}: pytest cannot start with these settings (status {int(status)}).")


class PytestSuite(Kind):
    name = "pytest"

    def __init__(self, session: pytest.Session, assignment: Assignment, modules: tuple[str, ...]) -> None:
        self._config = session.config
        self._graders = GraderImporter(assignment.graders)
        self._submission = SubmissionImporter(modules)
        self._collection = Collection(session, assignment.graders)
        self._states: dict[Path, ModuleState] = {}
        self._parameters: dict[pytest.Item, bytes | None] = {}
        self._plain: SandboxedSuite | None = None
        self._outcome: Outcome | None = None
        self._expected_to_fail = False
        self._ran = False
        for marker in (*describing.MARKERS, "asyncio"):
            self._config.addinivalue_line("markers", marker)
        self._config.pluginmanager.register(self._collection)
        self._config.pluginmanager.register(self)
        self._own_plugins = len(self._config.pluginmanager.get_plugins())
        self._has_settings = (assignment.graders / "pytest.ini").is_file()
        # conftest.py is loaded with each submission, which pytest would think too late for `pytest_plugins`.
        self._config.pluginmanager._using_pyargs = True
        # A Fault is no Exception. pytest would let it leave a fixture half made, for the next check.
        for module in ("_pytest.fixtures", "_pytest.runner"):
            vars(sys.modules[module])["TEST_OUTCOME"] = BaseException
        patching.install(self._graders.needs)
        vars(unittest.case)["isinstance"] = introspection.is_instance
        if self._graders.needs.gradescope:
            gradescope.install()

    def prepare(self, examination: Examination, requests: Sequence[CheckRequest] | None) -> None:
        self._graders.install()
        self._submission.install()
        scratch = examination.runtime.sandbox.scratch
        if scratch.owner is not None:
            # A test's files must be open to the sandbox's uid. The folder around them is closed to others.
            os.umask(0)
            sys.dont_write_bytecode = True
        never_import_from(scratch.root)
        tempfile.tempdir = str(scratch.temporary)
        self._config._tmp_path_factory._basetemp = scratch.temporary  # type: ignore[attr-defined]
        files = (
            None
            if requests is None
            else dict.fromkeys(request.key.partition("::")[0] for request in requests)
        )
        with attempting(examination, examination.assignment.limits, set()) as attempt:
            os.chdir(scratch.work)
            examination.stand_ins = ProxyRegistry(Surroundings(self._graders.needs))
            self._collection.collect(attempt, files)
        self._remember_state(item for items in self._collection.items.values() for item in items)

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
        refuse_repeated_names(examination.assignment.graders, self._collection.items)
        return [
            markers.listed(
                describing.describe(item), test, ordinal, self.name, examination.assignment.graders
            )
            for test, items in self._collection.items.items()
            for ordinal, item in enumerate(items, 1)
        ]

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        os.chdir(attempt.examination.runtime.sandbox.scratch.work)
        self._submission.forget()
        self._refresh(request, attempt)
        items = self._cases(request)
        if not items:
            sentence = say("This check is made from values in your code, and yours do not give it.")
            raise self._collection.failure_for(request.key) or Fault("failed", sentence)
        outcomes = (self._run_item(item, attempt) for item in items)
        try:
            with self._graders.forgetting():
                return next((found for found in outcomes if found.status != "passed"), Outcome("passed"))
        finally:
            session = session_now()
            session.surroundings.reset()
            if session.conversation:
                session.conversation.codec.undo_changes()

    def second_opinion(self, request: CheckRequest, attempt: Attempt) -> Outcome | None:
        examination = attempt.examination
        if examination.language != "python":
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

    def _refresh(self, request: CheckRequest, attempt: Attempt) -> None:
        """A file is imported anew if it made student objects, or if a check has changed what it holds."""
        stand_ins, items = session_now().stand_ins, self._cases(request)
        if not items:
            return
        path = items[0].path
        is_intact = self._states[path].restore() and all(
            self._parameters[item] is not None and self._parameters[item] == contents_of(_parameters(item))
            for item in items
        )
        if is_intact and not stand_ins.stateful_files:
            return
        test_files = {str(found[0].path) for found in self._collection.items.values()}
        others = (stand_ins.stateful_files if is_intact else self._graders.code.keys()) - test_files
        conftests = {file for file in others if file.endswith("conftest.py")}
        above = {f: self._graders.code[f] for f in conftests if path.is_relative_to(os.path.dirname(f))}
        if not is_intact or str(path) in stand_ins.stateful_files or above or others - conftests:
            with self._graders.anew():
                self._collection.collect_again(attempt, items[0], above)
            self._remember_state(
                i for found in self._collection.items.values() for i in found if i.path == path
            )
            self._submission.forget()

    def _run_item(self, item: pytest.Item, attempt: Attempt) -> Outcome:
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
            session_now().surroundings.run(partial(run, patience), patched=True)
        except (pytest.exit.Exception, KeyboardInterrupt) as error:
            self._outcome = explain(pytest.fail.Exception(str(error)))
        stand_ins = session_now().stand_ins
        if stand_ins.any_failed and (self._outcome is None or self._outcome.status == "failed"):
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
            with direct.guarded(patience):
                call()
        except (FairmarkError, pytest.exit.Exception, KeyboardInterrupt):
            raise
        except BaseException as error:
            self._explain(error)

    def _through_pytest(self, item: pytest.Item, patience: float) -> None:
        item.add_marker(pytest.mark.timeout(patience), append=False)
        # pytest's rendering of a traceback takes longer than most checks.
        vars(item)["repr_failure"] = vars(item)["_repr_failure_py"] = lambda *args, **named: ""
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
            outcome = explain(error)
            return replace(outcome, needs_second_opinion=may_be_at_fault(error, session.attempt))

        session = session_now()
        self._outcome = session.surroundings.run(judged, patched=False)


def _parameters(item: pytest.Item) -> list[object]:
    return list(item.callspec.params.values()) if hasattr(item, "callspec") else []
