"""Copies into the host what a test changes around the student's code. Sent only to hosts that need it."""

from __future__ import annotations

import os
import sys

from fairmark.languages.wire import plain_types
from fairmark.languages.wire.library_state import ABSENT, random_state, set_member, set_random_state, shield

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_EVENTS = 10_000
_originals: dict[tuple[str, str, str], object] = {}
_random_states: dict[str, tuple[Any, ...]] = {}
_own_environment: dict[str, str | None] = {}
_environment, _change_folder = os.environ, os.chdir


def _server() -> Any:
    return sys.modules["fairmark.languages.python.guest.server"].Server.running


def _find(module: str, owner: str) -> Any:
    return sys.modules["fairmark.languages.python.guest.handles"].find_in_library(module, owner)


def patch(module: str, owner: str, name: str, replacement: tuple[object, ...]) -> None:
    """An empty `replacement` removes the member."""
    target = _find(module, owner)
    shield(target, name)
    original = _originals.setdefault((module, owner, name), vars(target).get(name, ABSENT))
    if not owner and original is not ABSENT:
        plain_types.UNPATCHED[module, name] = original
    set_member(target, name, replacement[0] if replacement else ABSENT)


def restore(module: str, owner: str, name: str) -> None:
    set_member(_find(module, owner), name, _originals.pop((module, owner, name)))


def set_process(variables: tuple[tuple[str, str | None], ...], folder: str, recursion_limit: int) -> None:
    """`variables` are all that differ from the start; None removes one."""
    for name, _ in variables:
        _own_environment.setdefault(name, _environment.get(name))
    for name, value in {**_own_environment, **dict(variables)}.items():
        if value is None:
            _environment.pop(name, None)
        else:
            _environment[name] = value
    if folder:
        _change_folder(folder)
    if recursion_limit:
        sys.setrecursionlimit(recursion_limit)


def set_random(module: str, state: tuple[Any, ...]) -> None:
    """From now on, tell the judge of the student's own draws."""
    _find(module, "")
    set_random_state(module, state)
    if not _random_states:
        _server().watchers.append(_report_draws)
    _random_states[module] = state


def _report_draws(message: object) -> None:
    for module, known in _random_states.items():
        if (state := random_state(module)) != known:
            _random_states[module] = state
            _server().events.append(("random", module, state))


def set_log_level(logger: str, level: int) -> None:
    _find("logging", "getLogger")(logger).setLevel(level)


def forget(module: str) -> None:
    """The test took it out of `sys.modules`, to have it run again."""
    sys.modules.pop(module, None)


def listen(to_warnings: bool, to_logs: bool) -> None:
    """Send warnings and log records to the judge, where pytest's fixtures wait for them."""

    def report(*event: object) -> None:
        if len(_server().events) < _MOST_EVENTS:
            _server().events.append(event)

    def warned(message: object, category: object, file: str, line: int, *_: object, **__: object) -> None:
        report("warning", message, _server().sources.name(file) or "", line)

    if to_warnings:
        import warnings

        warnings.simplefilter("always")
        vars(warnings)["showwarning"] = warned
    if to_logs:
        import logging

        class Forwarder(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                error = record.exc_info[1] if record.exc_info else None
                place = record.filename, record.lineno, record.funcName or ""
                report("log", record.name, record.levelno, record.getMessage(), *place, error)

        logging.getLogger().addHandler(Forwarder())
