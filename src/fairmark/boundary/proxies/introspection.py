"""Answers a test's questions about how the student's code is built, which a proxy would get wrong."""

import abc
import inspect
import types
import typing
from collections.abc import Iterator
from typing import Any

from fairmark.attempts.context import current
from fairmark.boundary import callers
from fairmark.boundary.libraries import library_name
from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.proxies.objects import RemoteClass, RemoteFunction
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import is_remote, plain_base, session_now, traits
from fairmark.model import faults

_FUNCTION_TESTS = {types.FunctionType: "isfunction", types.MethodType: "ismethod"}
# Where mock and monkeypatch save what they replace.
_SAVERS = ("get_original", "setattr", "delattr")
_PARAMETER_KIND: Any = type(inspect.Parameter.KEYWORD_ONLY)


def is_instance(value: object, kinds: Any, /) -> bool:
    """A proxy class derives from proxies of library classes such as `Enum`, not from those themselves."""
    if is_remote(value) or any(isinstance(kind, RemoteClass) for kind in _flattened(kinds)):
        return any(_is_instance(value, kind) for kind in _flattened(kinds))
    return isinstance(value, kinds)


def _host_decides(subject: object, kind: Any) -> bool:
    """An abstract class goes by methods and by what was registered with it, which only the host knows."""
    session = session_now()
    if isinstance(kind, RemoteClass):
        return "abstract" in traits(kind) and kind not in type(subject).__mro__
    is_abstract = isinstance(kind, abc.ABCMeta) and library_name(kind) is not None
    return is_abstract and session.mirrors and is_remote(subject) and not session.attempt.importing


def _is_instance(value: object, kinds: Any) -> bool:
    if _host_decides(value, kinds):
        return session_now().in_library("builtins", "isinstance", (value, kinds), {}) is True
    if isinstance(value, kinds):
        return True
    if type(value) is RemoteFunction:
        tests = [name for kind, name in _FUNCTION_TESTS.items() if kind in _flattened(kinds)]
        return any(session_now().in_library("inspect", name, (value,), {}) for name in tests)
    return is_remote(value) and _descends(type(value), kinds)


def is_subclass(kind: Any, kinds: Any, /) -> bool:
    return any(
        session_now().in_library("builtins", "issubclass", (kind, wanted), {}) is True
        if _host_decides(kind, wanted)
        else _descends(kind, wanted)
        for wanted in _flattened(kinds)
    )


def _descends(kind: Any, kinds: Any) -> bool:
    if issubclass(kind, kinds):
        return True
    if not isinstance(kind, RemoteClass):
        return False
    ancestors = [*kind.__mro__, plain_base(kind)]
    return any(wanted in ancestors for wanted in _flattened(kinds))


def _flattened(kinds: Any) -> Iterator[Any]:
    if type(kinds) in (tuple, types.UnionType):
        for part in getattr(kinds, "__args__", kinds):
            yield from _flattened(part)
    elif type(kinds) is type(typing.Hashable):
        yield typing.get_origin(kinds)
    else:
        yield kinds


def special_member(owner: object, name: str, asker: types.FrameType) -> tuple[object, ...]:
    """What a class or module has under a name that its proxy has too. Nothing leaves it to the proxy."""
    is_patching = name == "__dict__" and asker.f_code.co_name in _SAVERS and callers.is_patcher(asker)
    if not is_patching and not callers.spells_out(asker, name):
        return ()
    session = session_now()
    if not session.mirrors:
        if name == "__dict__" and not is_patching:
            raise unsupported(current(), "the __dict__ of a class or module that is not Python's")
        return ()
    if name == "__dict__":
        # A copy, so writing to it must fail rather than do nothing.
        members = session.extra("reflection", "own_members", owner)
        return (types.MappingProxyType(members) if type(members) is dict else members,)
    if name not in vars(object):
        return (session.read(owner, name),)
    own = session.extra("reflection", "special_member", owner, name)
    return (own,) if type(own) is FailedImport else _row(own) or (getattr(object, name),)


def signature(function: object) -> inspect.Signature:
    answer = session_now().extra("reflection", "signature", function)
    try:
        parameters, returns = map(_row, _row(answer))
        return inspect.Signature(
            [
                inspect.Parameter(
                    name, _PARAMETER_KIND(kind), default=_given(default), annotation=_given(hint)
                )
                for name, kind, default, hint in map(_row, parameters)
            ],
            return_annotation=_given(returns),
        )
    except (TypeError, ValueError):
        raise current().keep(faults.garbled()) from None


def _row(value: object) -> tuple[Any, ...]:
    if type(value) is not tuple:
        raise current().keep(faults.garbled())
    return value


def _given(optional: object) -> object:
    return next(iter(_row(optional)), inspect.Parameter.empty)


def is_async(function: object) -> bool:
    return session_now().extra("reflection", "is_async", function) is True


def double_of(function: object) -> Any:
    """A local function that takes the same arguments."""

    def plain(*args: object, **named: object) -> None: ...

    async def awaited(*args: object, **named: object) -> None: ...

    double: Any = awaited if is_async(function) else plain
    double.__signature__ = signature(function)
    return double
