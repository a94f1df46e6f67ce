"""What a test holds in place of the student's modules, classes, functions and objects.

A proxy has no state of its own: the session keeps that, so that no name of ours hides a student's.
"""

import operator
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from fairmark.checks.boundary import callers
from fairmark.checks.context import current
from fairmark.checks.verdict import unsupported
from fairmark.languages.wire.plain_types import ARITHMETIC, BUILT_IN, OPERATORS, ORDERING, UNIVERSAL

if TYPE_CHECKING:
    from fairmark.checks.boundary.session import Session

# pytest and the standard library probe for other special names all the time; those are answered here.
_SPECIAL_NAMES_THAT_CROSS = frozenset(
    f"__{name}__"
    for name in (*OPERATORS, "name", "qualname", "version", "author", "members", "abstractmethods", "slots")
)
# A stand-in class has these itself, so a test that names one must be given the student's.
_SHADOWED = frozenset(
    f"__{name}__"
    for name in (
        *OPERATORS, *UNIVERSAL, "init", "new", "dict", "annotations", "mro", "bases", "base", "subclasses",
        "getattr", "setattr", "delattr", "copy", "deepcopy", "slots",
    )
)  # fmt: skip


def session_now() -> "Session":
    from fairmark.checks.boundary.session import Session

    attempt = current()
    if attempt.session is None:
        attempt.session = Session(attempt)
    return attempt.session


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _read(self: Any, name: str) -> Any:
    if is_special(name) and not callers.spells_out(callers.caller(), name):
        if name == "__dict__":
            return {}
        if name not in _SPECIAL_NAMES_THAT_CROSS or current().importing:
            raise AttributeError(name)
    return session_now().read(self, name)


def _shadowed(self: Any, name: str) -> tuple[object, ...]:
    asker = sys._getframe(2)
    if callers.BRIDGE not in asker.f_globals and not callers.is_patcher(asker):
        return ()
    from fairmark.checks.boundary.introspection import special_member

    return special_member(self, name, asker)


def _write(self: Any, name: str, value: object) -> None:
    session_now().write(self, name, value)


def _delete(self: Any, name: str) -> None:
    session_now().delete(self, name)


def _call(self: Any, /, *args: object, **named: object) -> Any:
    return session_now().call(self, args, named)


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, *operands: session_now().operate(name, self, *operands)


def _remote_attribute(name: str) -> Any:
    return property(lambda self: session_now().read(self, name))


def is_remote(value: object) -> bool:
    return issubclass(type(value), RemoteObject | RemoteClass | RemoteFunction | RemoteModule)


def _compare(name: str) -> Callable[[Any, Any], Any]:
    """An object is never asked about a plain value: that would show it the answer, and let it lie."""

    def compare(self: Any, other: object) -> Any:
        session = session_now()
        if session.is_decoding:
            return (self is other) == (name == "eq")
        if is_remote(other):
            return session.operate(name, self, other)
        if view := session.plain(self):
            return getattr(operator, name)(view[0], other)
        session.refuse_if_equal(self, other)
        return NotImplemented

    return compare


def _calculate(name: str) -> Callable[..., Any]:
    """`abs(answer - 2.5) < 0.1` shows the answer too, so it crosses only if the reference needs it to."""

    def calculate(self: Any, *operands: object) -> Any:
        session = session_now()
        if all(map(is_remote, operands)) or session.attempt.allows(f"operator {name}"):
            return session.operate(name, self, *operands)
        view = session.plain(self)
        if name == "contains":
            return operands[0] in (view[0] if view else iter(self))
        if view and not name.startswith("i") and type(view[0]) in (int, float):
            reflected = name.startswith("r") and name != "rshift"
            action: Any = divmod if name.endswith("divmod") else getattr(operator, f"__{name[reflected:]}__")
            return action(*operands, view[0]) if reflected else action(view[0], *operands)
        return (
            getattr(view[0], f"__{name}__", lambda *_: NotImplemented)(*operands) if view else NotImplemented
        )

    return calculate


def _exit(self: Any, kind: object, error: BaseException | None, traceback: object) -> Any:
    if error is not None and not isinstance(error, Exception):
        return False
    return _may_swallow(session_now().operate("exit", self, kind, error, None), error)


async def _exit_later(self: Any, kind: object, error: BaseException | None, traceback: object) -> Any:
    if error is not None and not isinstance(error, Exception):
        return False
    return _may_swallow(await session_now().operate("aexit", self, kind, error, None), error)


def _may_swallow(swallowed: object, error: BaseException | None) -> Any:
    """A context manager of the student's must not swallow the test's own verdict."""
    return swallowed and (not isinstance(error, AssertionError) or current().allows("swallow"))


def _await(self: Any) -> Any:
    from fairmark.checks.boundary.awaiting import wait_for

    return wait_for(self)


def operator_method(name: str) -> Callable[..., Any]:
    if name in ARITHMETIC or name in ORDERING or name == "contains":
        return _calculate(name)
    own: dict[str, Callable[..., Any]] = {"call": _call, "exit": _exit, "aexit": _exit_later, "await": _await}
    return own.get(name) or _forward(name)


class RemoteClass(type):
    """The metaclass of stand-ins, so that `type`, `isinstance` and `except` work in the judge."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any], **named: Any) -> Any:
        from fairmark.checks.boundary.subclassing import subclass

        return subclass(name, bases, members, named)

    def __getattribute__(cls, name: str) -> Any:
        if name in _SHADOWED and (found := _shadowed(cls, name)):
            return found[0]
        return type.__getattribute__(cls, name)

    def __eq__(cls, other: object) -> bool:
        """The stand-in of a library's class, such as `ABC`, equals that class."""
        if not issubclass(type(other), type) or isinstance(other, RemoteClass):
            return cls is other
        real: Any = other
        return (
            (cls.__module__, cls.__qualname__) == (real.__module__, real.__qualname__)
            and real.__module__.partition(".")[0] in sys.stdlib_module_names
            and real.__name__ not in BUILT_IN
        )

    __hash__ = type.__hash__

    __call__ = _call
    __getattr__ = _read
    __setattr__ = _write
    __delattr__ = _delete
    __dir__ = _forward("dir")
    __doc__ = _remote_attribute("__doc__")

    def __bool__(cls) -> bool:
        return True


class RemoteCollectionClass(RemoteClass):
    """The metaclass of an enum's stand-in."""

    __iter__ = _forward("iter")
    __reversed__ = _forward("reversed")
    __len__ = _forward("len")
    __getitem__ = _forward("getitem")
    __contains__ = _forward("contains")


class RemoteObject:
    """The base of every stand-in class."""

    __slots__ = ()
    __getattr__ = _read
    __eq__ = _compare("eq")
    __ne__ = _compare("ne")
    __str__ = _forward("str")
    __bool__ = _forward("bool")
    __format__ = _forward("format")
    __dir__ = _forward("dir")

    def __setattr__(self, name: str, value: object) -> None:
        # Python itself sets these on an exception as it passes through a `with`.
        if name in ("__traceback__", "__context__", "__cause__", "__suppress_context__", "__notes__"):
            super().__setattr__(name, value)
        else:
            _write(self, name, value)

    __delattr__ = _delete

    def __hash__(self) -> int:
        return session_now().hash(self)

    def __repr__(self) -> str:
        return session_now().represent(self)

    def __reduce_ex__(self, protocol: object) -> Any:
        raise unsupported("pickling one of the submission's objects")

    def __copy__(self) -> Any:
        return session_now().in_host("copy", "copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return session_now().in_host("copy", "deepcopy", self)


def stand_in_members(module: str, name: str, operators: list[str], plain_base: type | None) -> dict[str, Any]:
    members: dict[str, Any] = {f"__{known}__": operator_method(known) for known in OPERATORS & set(operators)}
    members |= {"__module__": module, "__qualname__": name, "__doc__": _remote_attribute("__doc__")}
    members["__dict__"] = _remote_attribute("__dict__")
    if plain_base:
        # So that `isinstance(point, tuple)` holds for a named tuple.
        members["__class__"] = property(lambda self: plain_base)
    return members


class RemoteFunction:
    __slots__ = ("__name__", "__weakref__")
    __name__: str
    __call__ = _call
    __getattr__ = _read
    __doc__ = _remote_attribute("__doc__")

    def __init__(self, name: str) -> None:
        object.__setattr__(self, "__name__", name)

    __setattr__ = _write
    __delattr__ = _delete

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class RemoteModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        if name == "__doc__":
            return session_now().read(self, name)
        if name == "__all__":
            return session_now().public_names(self)
        if name == "__file__" and not current().importing:
            return session_now().read(self, name)
        if name in ("__dict__", "__annotations__") and (found := _shadowed(self, name)):
            return found[0]
        return super().__getattribute__(name)

    __getattr__ = _read
    __dir__ = _forward("dir")

    def __setattr__(self, name: str, value: object) -> None:
        # The import system binds each submodule to its package; the host has done that already.
        by_import = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
        if is_special(name):
            super().__setattr__(name, value)
        elif not by_import:
            _write(self, name, value)

    __delattr__ = _delete

    def __repr__(self) -> str:
        return f"<module '{self.__name__}'>"
