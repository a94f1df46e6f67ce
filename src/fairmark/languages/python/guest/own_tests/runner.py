"""Lists the tests of one file, or runs one of them, and ends. Nothing that it answers is trusted."""

from __future__ import annotations

import os
import sys
import traceback

from fairmark.languages.python.guest import streams
from fairmark.languages.python.guest.own_tests.solution import Solution
from fairmark.languages.wire import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNUSED_PLUGINS = (
    "cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly", "setupplan", "stepwise",
    "terminal", "terminalprogress", "threadexception", "unraisableexception",
)  # fmt: skip
_prepared: dict[str, Any] = {}


def prepare(preparation: dict[str, Any]) -> None:
    """pytest starts once, before any fork. Given the tests' folder, it would run their conftest.py."""
    sys.path += preparation["libraries"]
    import pytest

    # Each fork would otherwise load these for itself.
    for name in ("pdb", "random", "unittest"):
        __import__(name)

    root = preparation["root"]
    options = ["-c", os.devnull, "--rootdir", root, "--confcutdir", root, "--assert=plain", "--capture=sys"]
    options += ["--disable-plugin-autoload", *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)]
    config = pytest.Config.fromdictargs({}, [*options, preparation["empty"]])
    config.pluginmanager.get_plugin("capturemanager").stop_global_capturing()  # type: ignore[union-attr]
    _prepared.update(root=root, config=config)


class Watcher:
    """A pytest plugin. A test's name leaves out its parameters: all of its cases stand or fall together."""

    def __init__(self, file: str, wanted: str) -> None:
        self.file, self.wanted = file, wanted
        self.reply: dict[str, Any] = {"ending": "skipped"}

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        names = [item.nodeid.partition("::")[2].partition("[")[0] for item in items]
        if not self.wanted and self.reply["ending"] != "failed":
            self.reply = {"tests": names}
        items[:] = [item for item, name in zip(items, names, strict=True) if name == self.wanted]

    def pytest_collectstart(self, collector: Any) -> None:
        vars(collector)["repr_failure"] = lambda *args, **named: ""

    def pytest_exception_interact(self, call: Any) -> None:
        self.fail(call.excinfo.value)

    def pytest_runtest_protocol(self, item: Any) -> None:
        vars(item)["repr_failure"] = vars(item)["_repr_failure_py"] = lambda *args, **named: ""

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.fail(None)
        elif report.when == "call" and report.passed and self.reply["ending"] == "skipped":
            self.reply = {"ending": "passed"}

    def fail(self, error: BaseException | None) -> None:
        while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error and error.__cause__:
            error = error.__cause__
        if "line" not in self.reply:
            self.reply = {"ending": "failed"}
            if error:
                self.reply.update(error=type(error).__name__, line=self._line_of(error))

    def _line_of(self, error: BaseException) -> int:
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
        return next((line for file, line in reversed(places) if file == self.file), 0)


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    import random

    root, config = _prepared["root"], _prepared["config"]
    parts = request["file"].split("/")
    # Helpers may be named from the test's folder, or from any folder above it.
    sys.path[:0] = [os.path.join(root, *parts[:depth]) for depth in reversed(range(len(parts)))]
    Solution(request["modules"], root).install()
    watcher = Watcher(os.path.join(root, *parts), request["test"])
    config.args = [watcher.file]
    config.pluginmanager.register(watcher)
    config.pluginmanager.get_plugin("capturemanager").start_global_capturing()
    random.seed(0)
    try:
        # Exit statuses above 2 mean that pytest itself gave up, except 5: there was no test to run.
        if config.hook.pytest_cmdline_main(config=config) in (3, 4):
            watcher.fail(None)
    except BaseException as error:
        watcher.fail(error)
    return watcher.reply


def _serve(incoming: int, outgoing: int) -> None:
    streams.redirect(0, os.open(os.devnull, os.O_RDONLY))
    os.write(outgoing, frames.pack({}))
    data = bytearray()
    while len(data) < frames.HEADER + int.from_bytes(data[: frames.HEADER], "big"):
        data += os.read(incoming, 1 << 16) or os._exit(0)
    reply = memoryview(frames.pack(_answer(frames.unpack(data[frames.HEADER :]))))
    while reply:
        reply = reply[os.write(outgoing, reply) :]
    os._exit(0)


def serve_forked(wire: int, trace: int) -> None:
    private = os.dup(wire)
    _serve(private, private)


def serve(setup: dict[str, Any]) -> None:
    """The entry point where there is no sandbox."""
    incoming, outgoing = os.dup(0), os.dup(1)
    streams.redirect(1, streams.append_to(os.environ["FAIRMARK_STDOUT"]))
    streams.redirect(2, streams.append_to(os.environ["FAIRMARK_STDERR"]))
    prepare(setup["prepared"][-1])
    _serve(incoming, outgoing)
