"""What comes with a reply besides its value: warnings, logs, changed surroundings and an exception's details.

The readers check every shape, and raise an ordinary error for a wrong one.
"""

import logging
import os
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from fairmark.boundary.remote import is_remote
from fairmark.boundary.surroundings.from_host import HostChanges

_LONGEST_TEXT = 100_000
_STREAMS = {name: name for name in ("stdin", "stdout", "stderr")}
_GENERATORS = {name: name for name in ("random", "numpy.random")}
# What makes it happen again in the judge, and whether it counts even if it came of importing a module.
Event = tuple[Callable[[], None], bool]


def read_events(events: Any, host_changes: HostChanges) -> list[Event]:
    readers: dict[str, Any] = {
        "warning": _warning,
        "log": _log,
        "folder": lambda path: partial(host_changes.folder, _name(path)),
        "variable": lambda name, value: partial(
            host_changes.variable, _name(name), None if value is None else _name(value)
        ),
        "stream": lambda name, state: partial(host_changes.stream, _STREAMS[name], _text(state)),
        "path": lambda *changes: partial(host_changes.path, *map(_names, changes)),
        "modules": lambda names: partial(host_changes.modules, _names(names)),
        "arguments": lambda words: partial(host_changes.arguments, _names(words)),
        "unseen": lambda subject: partial(host_changes.unseen, _text(subject)),
        "random": lambda module, state: partial(host_changes.random, _GENERATORS[module], _a(tuple)(state)),
    }
    return [
        (readers[kind](*fields), kind == "modules") for kind, *fields in map(_a(tuple), _a(tuple)(events))
    ]


def _warning(message: object, file: object, line: object) -> Callable[[], None]:
    if not isinstance(message, Warning):
        raise ValueError("not a warning")
    return partial(warnings.warn_explicit, message, type(message), _text(file), _a(int)(line))


def _log(
    name: object, level: object, text: object, file: object, line: object, function: object, error: Any
) -> Callable[[], None]:
    raised = (type(error), error, None) if isinstance(error, Exception) else None
    record = logging.LogRecord(
        _text(name), _a(int)(level), _text(file), _a(int)(line), _text(text), (), raised, _text(function)
    )
    # The nearest logger that the test has made: the host's name creates none.
    nearest, known = record.name[:200], logging.root.manager.loggerDict
    while nearest and not isinstance(known.get(nearest), logging.Logger):
        nearest = nearest.rpartition(".")[0]
    return partial(logging.getLogger(nearest).handle, record)


def complete_errors(entries: Any, is_the_hosts: Callable[[object], bool]) -> None:
    for error, cause, context, suppress, members in map(_a(tuple), _a(tuple)(entries)):
        if not is_the_hosts(error):
            raise ValueError("not an exception of the host's")
        if not isinstance(error, Exception):
            continue
        error.__cause__, error.__context__ = (
            link if isinstance(link, Exception) else None for link in (cause, context)
        )
        error.__suppress_context__ = _a(bool)(suppress)
        for name, value in map(_a(tuple), _a(tuple)(members)):
            if _text(name) == "__notes__":
                error.__notes__ = [_text(note) for note in _a(tuple)(value)]
            elif not (name.startswith("_") or is_remote(error) or callable(getattr(error, name, None))):
                setattr(error, name, value)


def _a(kind: type) -> Callable[[Any], Any]:
    def checked(value: Any) -> Any:
        if type(value) is not kind:
            raise ValueError(f"not a {kind.__name__}")
        return value

    return checked


def _name(value: object) -> str:
    """Text that the operating system takes."""
    if b"\0" in os.fsencode(text := _text(value)):
        raise ValueError("not a name")
    return text


def _names(values: object) -> list[str]:
    return [_name(value) for value in _a(tuple)(values)]


def _text(value: object) -> str:
    text: str = _a(str)(value)[:_LONGEST_TEXT]
    return text
