"""What comes with a reply besides its value: warnings, log records, and an exception's details.

The readers check every shape, and raise an ordinary error for a wrong one.
"""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from fairmark.checks.boundary.remote import is_remote

_LONGEST_TEXT = 100_000


def read_events(events: Any) -> list[Callable[[], None]]:
    """Each one, when called, happens again in the judge."""
    readers: dict[str, Any] = {"warning": _warning, "log": _log}
    return [readers[kind](*fields) for kind, *fields in map(_a(tuple), _a(tuple)(events))]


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


def _text(value: object) -> str:
    text: str = _a(str)(value)[:_LONGEST_TEXT]
    return text
