"""Calls a plain test function by itself. For such a test, pytest's hooks add nothing but time."""

import contextlib
import inspect
import signal
import warnings
from collections.abc import Callable, Iterator

import pytest

from fairmark.attempts.context import Attempt
from fairmark.kinds.pytest.internals import direct_parameters
from fairmark.languages.host import Stalled
from fairmark.languages.python.guest.describing import MARKERS
from fairmark.model.text import say

_IDLE_MARKERS = frozenset((*MARKERS, "parametrize"))


def plain_call(item: pytest.Item) -> Callable[[], object] | None:
    """None if it has a fixture, a class or a marker that pytest acts on. The caller rules out plugins."""
    if type(item) is not pytest.Function or type(item.parent) is not pytest.Module:
        return None
    function, parameters = item.obj, direct_parameters(item)
    if (
        not hasattr(signal, "setitimer")
        or not inspect.isfunction(function)
        or function.__code__.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
        or hasattr(function, "__wrapped__")
        or type(item.parent.parent) is pytest.Package
        or set(item.fixturenames) != parameters.keys()
        or any(mark.name not in _IDLE_MARKERS for mark in item.iter_markers())
    ):
        return None
    return lambda: function(**parameters)


@contextlib.contextmanager
def guarded(attempt: Attempt, seconds: float) -> Iterator[None]:
    """What pytest would do around the call: forget its warning filters, and end it if it hangs."""

    def ring(*_: object) -> None:
        raise attempt.keep(Stalled("timeout", say("The test never finished with what your code gave it.")))

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        with warnings.catch_warnings(record=True):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
