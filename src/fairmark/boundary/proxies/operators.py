"""What an operator does to a proxy. Some are withheld at first, since they would show the answer."""

import operator
from collections.abc import Callable, Generator
from typing import Any

from fairmark.attempts.context import current
from fairmark.boundary.remote import is_remote, session_now
from fairmark.languages.wire import plain_types
from fairmark.languages.wire.plain_types import ARITHMETIC, ORDERING


def call(self: object, /, *args: object, **named: object) -> object:
    return session_now().call(self, args, named)


def forward(name: str) -> Callable[..., Any]:
    return lambda self, *operands: session_now().operate(name, self, *operands)


def compare(name: str) -> Callable[[object, object], Any]:
    """Asking an object about a plain value would show it the answer, and let it lie."""

    def method(self: object, other: object) -> object:
        session = session_now()
        if session.is_decoding:
            return (self is other) == (name == "eq")
        if is_remote(other):
            return session.operate(name, self, other)
        if not session.mirrors:
            return _compare_in_another_language(name, self, other)
        if session.asks_everything:
            return session.ask(name, self, other)
        if view := session.plain(self):
            return session.withhold(name, self, (other,), getattr(operator, name)(view[0], other))
        session.refuse_if_equal(self, other)
        return session.withhold(name, self, (other,), NotImplemented)

    return method


def _compare_in_another_language(name: str, target: object, other: object) -> object:
    """Only a value that every language has is ever put to the object's own method."""
    session = session_now()
    if view := session.plain(target):
        return getattr(operator, name)(view[0], other)
    if type(other) not in (type(None), bool, int, float, str):
        return NotImplemented
    if session.asks_everything:
        return session.operate(name, target, other)
    return session.withhold(name, target, (other,), NotImplemented)


def _calculate(name: str) -> Callable[..., object]:
    """`abs(answer - 2.5) < 0.1` shows the answer too, so it crosses only if the reference needs it to."""

    def calculate(self: object, *operands: object) -> object:
        session = session_now()
        if all(map(is_remote, operands)) or session.attempt.allows(f"operator {name}"):
            return session.operate(name, self, *operands)
        if session.asks_everything and session.mirrors:
            return session.ask(name, self, *operands)
        view = session.plain(self)
        answer: object = NotImplemented
        if view and name.startswith("i") and plain_types.is_container(view[0]):
            # It changes the object, as a method would.
            return session.operate(name, self, *operands)
        try:
            answer = _from_contents(name, self, view, operands)
        finally:
            session.withhold(name, self, operands, answer)
        return answer

    return calculate


def _from_contents(name: str, target: Any, view: tuple[Any, ...], operands: tuple[object, ...]) -> object:
    if name == "contains":
        return operands[0] in (view[0] if view else iter(target))
    if view and (name == "radd" or (not name.startswith("i") and type(view[0]) in (int, float))):
        reflected = name.startswith("r") and name != "rshift"
        action: Any = divmod if name.endswith("divmod") else getattr(operator, f"__{name[reflected:]}__")
        return action(*operands, view[0]) if reflected else action(view[0], *operands)
    return getattr(view[0], f"__{name}__", lambda *_: NotImplemented)(*operands) if view else NotImplemented


def joined_to(self: object, other: Any) -> object:
    """`"text" + x`, which Python does by itself for a real subclass of `str`, `list` and the like."""
    view = session_now().plain(self)
    return other + view[0] if view and type(other) is type(view[0]) else NotImplemented


def _exit(self: object, kind: object, error: BaseException | None, traceback: object) -> object:
    if error is not None and not isinstance(error, Exception):
        return False
    return _may_swallow(session_now().operate("exit", self, kind, error, None), error)


async def _exit_later(self: object, kind: object, error: BaseException | None, traceback: object) -> object:
    if error is not None and not isinstance(error, Exception):
        return False
    return _may_swallow(await session_now().operate("aexit", self, kind, error, None), error)


def _may_swallow(swallowed: object, error: BaseException | None) -> object:
    """A context manager of the student's must not swallow the test's own verdict."""
    return swallowed and (not isinstance(error, AssertionError) or current().allows("swallow"))


def _await(self: object) -> Generator[None, None, object]:
    return session_now().steps_of(self)


# What asyncio asks of a coroutine that it is to run.
COROUTINE_MEMBERS: dict[str, Callable[..., object]] = {
    "send": lambda self, value: session_now().steps_of(self, again=True).send(value),
    "throw": lambda self, *error: session_now().steps_of(self, again=True).throw(*error),
    "close": lambda self: session_now().steps_of(self, again=True).close(),
}


def operator_method(name: str) -> Callable[..., object]:
    if name in ARITHMETIC or name in ORDERING or name == "contains":
        return _calculate(name)
    own: dict[str, Callable[..., object]] = {
        "call": call,
        "exit": _exit,
        "aexit": _exit_later,
        "await": _await,
    }
    return own.get(name) or forward(name)
