"""Reports what the student's code prints and changes around itself. Sent only to hosts that need it."""

from __future__ import annotations

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Events = Iterable[tuple[object, ...]]

_DESCRIPTORS = {"stdout": 1, "stderr": 2}
_write, _environment, _import = os.write, os.environ, __import__
_loaded_already = set(sys.modules)
_imported: set[str] = set()
_server: Any = sys.modules["fairmark.languages.python.guest.server"].Server.running
# For each captured stream: what was there before, and what is there for now.
_captures: dict[str, tuple[Any, Any]] = {}
# What the student's code found in each standard stream.
_given = {name: getattr(sys, name) for name in ("stdin", *_DESCRIPTORS)}


class _Recorder(io.BufferedIOBase):
    """Writes to a descriptor, and keeps a copy: other programs write there too, unseen by `capsys`."""

    def __init__(self, name: str) -> None:
        self.name = f"<{name}>"
        self.unreported = bytearray()
        self._descriptor = _DESCRIPTORS[name]

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        left = whole = bytes(data)
        self.unreported += whole
        while left:
            left = left[_write(self._descriptor, left) :]
        return len(whole)


def capture(names: tuple[str, ...]) -> None:
    """Replace these streams as the test has its own, and put back the others."""
    for name in _captures.keys() - names:
        _given[name] = _captures.pop(name)[0]
        setattr(sys, name, _given[name])
    for name in set(names) - _captures.keys():
        recorder: Any = _Recorder(name)
        _captures[name] = getattr(sys, name), recorder
        _given[name] = io.TextIOWrapper(recorder, "utf-8", "backslashreplace", "\n", line_buffering=True)
        setattr(sys, name, _given[name])
    if _report_printing not in _server.watchers:
        _server.watchers.append(_report_printing)
        _keep_from_stderr()


def _report_printing(message: dict[str, Any]) -> None:
    sys.modules["fairmark.languages.python.guest.streams"].flush(*_given.values())
    for name, (_, recorder) in _captures.items():
        if recorder.unreported:
            message[name] = recorder.unreported.decode("latin-1")
            recorder.unreported.clear()


def _keep_from_stderr() -> None:
    """pytest takes warnings and log records for itself, and so `logging.basicConfig` does nothing."""
    import warnings

    if warnings.showwarning.__module__ in ("warnings", "_py_warnings"):
        vars(warnings)["showwarning"] = lambda *_, **__: None
    if logging := sys.modules.get("logging"):
        kept = [handler for handler in logging.root.handlers if type(handler) is not logging.StreamHandler]
        logging.root.handlers = [*kept, logging.NullHandler()]


def watch(subjects: tuple[str, ...]) -> None:
    """A subject is a key of `_SUBJECTS`, or the dotted name of a library's member."""
    if "modules" in subjects:
        vars(builtins)["__import__"] = _noting_import
    for subject in subjects:
        _server.watchers.append(_watcher(*_SUBJECTS.get(subject) or _member(subject)))


def _noting_import(name: str, *args: Any, **named: Any) -> Any:
    """Some libraries are loaded before the student's code asks for them, so `sys.modules` does not tell."""
    module = _import(name, *args, **named)
    if _server.sources.name(sys._getframe(1).f_code.co_filename):
        _imported.add(name.partition(".")[0])
    return module


def _member(dotted: str) -> tuple[Callable[[], Any], Callable[[Any, Any], Events]]:
    module, _, name = dotted.partition(".")
    members = vars(__import__(module))
    return lambda: id(members.get(name)), lambda *_: [("unseen", dotted)]


def _loggers() -> object:
    import logging

    every: list[Any] = [logging.root, *logging.root.manager.loggerDict.values()]
    return [
        (found.name, found.level, *found.handlers)
        for found in every
        if vars(found).get("level") or vars(found).get("handlers")
    ]


def _watcher(look: Callable[[], Any], changes: Callable[[Any, Any], Events]) -> Callable[[object], None]:
    known = look()

    def report(message: object) -> None:
        nonlocal known
        if (now := look()) != known:
            _server.events += changes(known, now)
            known = now

    return report


def _variables(before: dict[str, str], now: dict[str, str]) -> Events:
    return [
        ("variable", name, now.get(name)) for name in {*before, *now} if before.get(name) != now.get(name)
    ]


def _state_of(name: str) -> str:
    stream = getattr(sys, name, None)
    if stream is not _given[name]:
        return "replaced"
    try:
        return "closed" if _given[name].closed else "restored"
    except (AttributeError, ValueError):
        return "closed"


def _streams(before: dict[str, str], now: dict[str, str]) -> Events:
    return [("stream", name, state) for name, state in now.items() if state != before[name]]


def _path(before: list[str], now: list[str]) -> Events:
    added = list(now)
    removed: list[str] = []
    for entry in before:
        (added.remove if entry in added else removed.append)(entry)
    return [("path", tuple(added), tuple(removed))]


def _modules(before: set[str], now: set[str]) -> Events:
    own = {"fairmark", *_server.sources.own}
    return [("modules", tuple(name for name in now - before if name.partition(".")[0] not in own))]


_SUBJECTS: dict[str, tuple[Callable[[], Any], Callable[[Any, Any], Events]]] = {
    "environment": (lambda: dict(_environment), _variables),
    "streams": (lambda: {name: _state_of(name) for name in _given}, _streams),
    "path": (lambda: [*map(str, sys.path)], _path),
    "modules": (lambda: sys.modules.keys() - (_loaded_already - _imported), _modules),
    "logging": (_loggers, lambda *_: [("unseen", "logging")]),
    "warnings": (lambda: [*__import__("warnings").filters], lambda *_: [("unseen", "warnings")]),
    "arguments": (lambda: tuple(map(str, sys.argv)), lambda before, now: [("arguments", now)]),
}
