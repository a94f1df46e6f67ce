"""`await` across the boundary. Each side has its own event loop, and they take turns."""

from collections.abc import Generator
from typing import Any

from fairmark.attempts.context import current
from fairmark.boundary.remote import session_now
from fairmark.languages.host import Stalled
from fairmark.model import faults
from fairmark.model.text import say

# How long the host's loop runs before the test's gets a turn.
_MOMENT = 0.005


def wait_for(awaitable: Any) -> Generator[None, None, Any]:
    session, limits = session_now(), current().limits
    task = session.extra("tasks", "start", awaitable)
    text = f"await {session.narrator.show(awaitable)}"
    for _ in range(int((limits.seconds + limits.idle_seconds) / _MOMENT)):
        try:
            done = session.extra("tasks", "advance", task, _MOMENT)
        except Exception as error:
            session.narrator.raised(text, error)
            raise
        if type(done) is not tuple:
            raise current().keep(faults.garbled())
        if done:
            return session.narrator.returned(text, done[0])
        try:
            yield
        except GeneratorExit:
            raise
        except BaseException:
            session.extra("tasks", "cancel", task, _MOMENT)
            raise
    limit = f"{limits.idle_seconds:g}"
    sentence = say("Your code gave no answer within the time limit of {limit} s.", limit=limit)
    raise current().keep(Stalled("timeout", sentence))


def coroutine_members() -> dict[str, Any]:
    """What asyncio asks of a coroutine that it is to run."""

    def steps(coroutine: Any) -> Generator[None, None, Any]:
        return session_now().awaited.setdefault(id(coroutine), wait_for(coroutine))

    return {
        "send": lambda self, value: steps(self).send(value),
        "throw": lambda self, *error: steps(self).throw(*error),
        "close": lambda self: steps(self).close(),
    }


class LentAwaitable:
    """One of the test's awaitables, which the student's code waits for."""

    def __init__(self, awaitable: Any) -> None:
        self._steps = awaitable.__await__()
        self._blocker: Any = None

    def advance(self) -> tuple[object, ...]:
        """The result in a tuple, or an empty one while there is none."""
        if self._blocker is None or self._blocker.done():
            try:
                self._blocker = next(self._steps)
            except StopIteration as end:
                return (end.value,)
            if self._blocker is not None:
                # What a task does when it takes charge of a future.
                self._blocker._asyncio_future_blocking = False
        return ()
