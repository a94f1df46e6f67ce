"""Imports the test files against one submission, and finds each check among the items."""

import contextlib
import random
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import Session, running_session
from fairmark.kinds.pytest import internals
from fairmark.kinds.pytest.finding import NOT_TESTS
from fairmark.languages.python.guest.describing import name_of
from fairmark.model.errors import CourseError, FairmarkError
from fairmark.model.faults import Fault
from fairmark.model.text import say

_IMPORT_PATIENCE = 300
SEED = 0


def key_of(test: str, ordinal: int) -> str:
    return f"{test}#{ordinal}"


class Collection:
    """A pytest plugin. Items are known by their test and their place among its cases."""

    def __init__(self, session: pytest.Session, graders: Path) -> None:
        self._pytest = session
        self._graders = graders
        self.items: dict[str, list[pytest.Item]] = {}
        # Why a file, class or folder could not be collected, by its node id.
        self.failures: dict[str, Fault] = {}
        self._errors: list[tuple[str, BaseException]] = []

    def collect(self, session: Session, files: Iterable[str] | None) -> None:
        paths = [str(self._graders)] if files is None else [str(self._graders / file) for file in files]
        self._import(session, lambda: self._pytest.perform_collect(paths) if paths else [])

    def collect_again(self, session: Session, item: pytest.Item, conftests: dict[str, CodeType]) -> None:
        """pytest keeps the fixtures of `conftests`, so those files are run again in their old globals."""
        old = item.getparent(pytest.Module)
        assert old is not None

        def load() -> Iterable[pytest.Item]:
            for plugin in self._pytest.config.pluginmanager.get_plugins() if conftests else ():
                if type(plugin) is ModuleType and plugin.__file__ in conftests:
                    exec(conftests[plugin.__file__], vars(plugin))
            return self._pytest.genitems(pytest.Module.from_parent(old.parent, path=old.path))

        self.items = {test: items for test, items in self.items.items() if items[0].path != old.path}
        self._import(session, load)

    def failure_for(self, test: str) -> Fault | None:
        return next(
            (f for node, f in self.failures.items() if node in ("", ".") or test.startswith(node)), None
        )

    def _index(self, items: Iterable[pytest.Item]) -> None:
        for item in items:
            self.items.setdefault(name_of(item), []).append(item)

    def _import(self, session: Session, load: Callable[[], Iterable[pytest.Item]]) -> None:
        attempt, surroundings = session.attempt, session.surroundings
        attempt.importing = True
        allowances, attempt.allowances = attempt.allowances, attempt.examination.import_allowances
        random.seed(SEED)
        try:
            with _alarm(_IMPORT_PATIENCE):
                surroundings.run(lambda: self._index(load()), patched=True)
            surroundings.imported()
        except (Exception, Fault) as error:
            self._errors.append(("", error))
        try:
            for node, cause in self._errors:
                self.failures.setdefault(node, self._blame(internals.unwrapped(cause), session))
        finally:
            self._errors.clear()
            attempt.importing, attempt.allowances = False, allowances

    def _blame(self, error: BaseException, session: Session) -> Fault:
        """The files import with the reference, so for anyone else the submission is the cause."""
        if isinstance(error, FairmarkError):
            raise error
        examination, narrator = session.attempt.examination, session.narrator
        if examination.is_reference:
            raise CourseError(self._complaint(error, narrator.error_text(error), examination.assignment.name))
        if isinstance(error, Fault) and error.status == "not_graded":
            return error
        fault = error if isinstance(error, Fault) else narrator.fault_for(error)
        sentence = say(
            "The tests could not be loaded with your code: {error}", error=narrator.error_text(error)
        )
        return (
            Fault("blocked", *fault.reason, frames=fault.frames, detail=fault.detail)
            if fault
            else Fault("blocked", sentence)
        )

    def _complaint(self, error: BaseException, text: str, name: str) -> str:
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        own = [f"{file}, line {line}" for file, line in places if file.startswith(str(self._graders))]
        fix = "Mend the test, or the reference that it imports."
        if isinstance(error, ModuleNotFoundError):
            fix = f"Put that module in reference/{name}, or install it, or list it under 'modules'."
        if isinstance(error, Fault) and error.status == "not_graded":
            text = str(error)
            fix = "Rewrite the test, or set tests_in_sandbox = true (see docs/existing-tests.md)."
        elif isinstance(error, Fault):
            text = f"the reference fails: {error}"
        return f"{own[-1] if own else self._graders}: {text}\n{fix}"

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        internals.skip_tracebacks(collector)
        report = yield
        if report.failed:
            self._errors.append((collector.nodeid, internals.collection_error(report)))
        return report

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if collection_path.parent == self._graders and collection_path.name in NOT_TESTS else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        """A student's function is never a test, whatever its name."""
        return [] if type(obj) is FailedImport or is_remote(obj) else None

    def pytest_make_parametrize_id(self, val: object, argname: str) -> str | None:
        if type(val) is FailedImport:
            return argname
        label = running_session().narrator.label(val)
        return None if label is None or label.startswith(("<", "\0")) else label.rpartition(".")[2]


@contextlib.contextmanager
def _alarm(seconds: int) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise TimeoutError(f"importing the tests took more than {seconds} s")

    if not hasattr(signal, "SIGALRM"):
        yield
        return
    before = signal.signal(signal.SIGALRM, ring)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
