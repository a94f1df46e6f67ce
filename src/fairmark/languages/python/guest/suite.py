"""Runs pytest inside the host, for an assignment with `tests_in_sandbox = true`."""

from __future__ import annotations

import _frozen_importlib as importing
import io
import os
import random
import sys
import unittest
from inspect import isfunction
from time import thread_time
from typing import Any

import pytest

from fairmark.languages.python.guest import describing, gradescope, names
from fairmark.languages.python.guest.handles import message_of
from fairmark.languages.python.guest.server import Server

_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class _Run:
    """A pytest plugin. Without a test to run, it only collects."""

    def __init__(self, test: str | None, cases: slice) -> None:
        self.test, self.cases = test, cases
        self.listed: list[tuple[str, Any]] = []
        self.errors: list[BaseException] = []
        self.wanted = self.passed = 0
        self.share: float | None = None

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # What is printed is shown to the student as their own output, so pytest's report goes nowhere.
        config.get_terminal_writer()._file = io.StringIO()
        config.option.tbstyle = "no"
        for marker in (*describing.MARKERS, "timeout", "asyncio"):
            config.addinivalue_line("markers", marker)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.test is None:
            self.listed = [(describing.name_of(item), describing.describe(item)) for item in items]
        items[:] = [item for item in items if describing.name_of(item) == self.test][self.cases]
        self.wanted = len(items)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        """`assert name is not None` touches nothing, yet needs what salvage left out."""
        function = getattr(item, "function", None)
        for name in function.__code__.co_names if names.slip_behind and isfunction(function) else ():
            if slip := names.slip_behind[0](getattr(function, "__globals__", {}).get(name)):
                Server.running.send({"needs": slip})

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        return describing.run_if_async(pyfuncitem)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Any:
        report = yield
        if report.failed:
            self.errors.append(report.call.excinfo.value)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> Any:
        report = yield
        if report.skipped and hasattr(report, "wasxfail"):
            self.errors.append(pytest.xfail.Exception(report.wasxfail))
        elif call.excinfo:
            self.errors.append(call.excinfo.value)
        if call.when == "teardown":
            self.passed += 1
            self.share = gradescope.share_earned(getattr(item, "function", None))
        return report

    def start(self, options: tuple[str, ...]) -> None:
        gradescope.install()
        _report_failed_imports()
        sys.dont_write_bytecode = True
        random.seed(0)
        if pytest.main(list(options), plugins=[self]) == pytest.ExitCode.USAGE_ERROR and not self.errors:
            self.errors.append(RuntimeError("pytest could not load conftest.py or its settings"))


def _report_failed_imports() -> None:
    """The judge may start again with salvage. pytest would keep the error to itself."""
    internals, sources = vars(importing), Server.running.sources
    load = internals["_find_and_load"]

    def reporting(name: str, import_: Any) -> Any:
        try:
            return load(name, import_)
        except BaseException as error:
            if isinstance(error, SyntaxError) or sources.frames_of(error.__traceback__):
                Server.running.overhead_began = thread_time()
                Server.running.send({"load_failed": True})
            raise

    internals["_find_and_load"] = reporting


def _problem(error: BaseException) -> tuple[str, str, list[list[Any]]]:
    """Its kind, its words, and where it was raised."""
    loading = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
        error = error.__cause__
    kind = "blocked" if loading else "skipped" if isinstance(error, _SKIPS) else "failed"
    kind = "memory" if isinstance(error, MemoryError) else kind
    words = f"{type(error).__name__}: {message_of(error)}".replace(os.getcwd() + os.sep, "")
    return kind, words[:4000], Server.running.sources.frames_of(error.__traceback__)


def collect(options: tuple[str, ...]) -> tuple[object, ...]:
    run = _Run(None, slice(0))
    run.start(options)
    return run.listed, [_problem(error) for error in run.errors[:1]]


def run_test(options: tuple[str, ...], test: str, cases: slice, receipt: str) -> tuple[object, ...]:
    """The receipt comes back only if the test ran to its end without an error."""
    run = _Run(test, cases)
    run.start(options)
    passed = not run.errors and 0 < run.wanted == run.passed
    return receipt if passed else "", run.share, [_problem(error) for error in run.errors[:1]]
