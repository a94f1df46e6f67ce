"""What all proxies share: a mark, and the session of the check that is running."""

from collections.abc import Generator
from types import ModuleType
from typing import Any, Protocol

from fairmark.attempts.context import Attempt, current
from fairmark.model.errors import CourseError

# Members of a proxy class. They are no identifiers, so they hide none of the student's.
TRAITS, PLAIN_BASE = "@traits", "@plain base"


class Remote:
    __slots__ = ()


def is_remote(value: object) -> bool:
    return issubclass(type(value), Remote)


def traits(kind: type) -> frozenset[str]:
    """What its host said about a class: its operators, and the words that docs/dev/wire.md lists."""
    return getattr(kind, TRAITS, frozenset())


def plain_base(kind: type) -> type | None:
    """The built-in type, such as `list`, that the student's class extends."""
    return getattr(kind, PLAIN_BASE, None)


class ProxyHandler(Protocol):
    """What a proxy may ask. `Session` answers, and says what each means."""

    attempt: Attempt
    asks_everything: bool
    mirrors: bool

    @property
    def is_decoding(self) -> bool: ...
    def read(self, target: object, name: str) -> Any: ...
    def method(self, target: object, name: str) -> object: ...
    def write(self, target: object, name: str, value: object) -> None: ...
    def delete(self, target: object, name: str) -> None: ...
    def call(self, callee: object, args: tuple[object, ...], named: dict[str, object]) -> Any: ...
    def operate(self, name: str, target: object, *operands: object) -> Any: ...
    def ask(self, name: str, target: object, *operands: object) -> object: ...
    def withhold(self, name: str, target: object, operands: tuple[object, ...], answer: object) -> object: ...
    def refuse_if_equal(self, target: object, plain: object) -> None: ...
    def plain(self, target: object) -> tuple[Any, ...]: ...
    def hash(self, target: object) -> int: ...
    def represent(self, target: object) -> str: ...
    def steps_of(self, awaitable: object, again: bool = False) -> Generator[None, None, object]: ...
    def exported_names(self, module: ModuleType) -> dict[str, str]: ...
    def in_library(
        self, module: str, name: str, args: tuple[object, ...], named: dict[str, object]
    ) -> Any: ...
    def extra(self, module: str, function: str, *args: object) -> Any: ...


# The innermost is last.
open_sessions: list[ProxyHandler] = []


def session_now() -> ProxyHandler:
    attempt = current()
    if not open_sessions or open_sessions[-1].attempt is not attempt:
        raise CourseError("The submission can be used only in a test.")
    return open_sessions[-1]
