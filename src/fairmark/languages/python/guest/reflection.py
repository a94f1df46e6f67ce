"""Answers a test's questions about how the student's code is built. Sent only to hosts that need it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COROUTINE_FLAG = 0x80
_MACHINERY = ("__builtins__", "__loader__", "__spec__")


def signature(function: Any) -> tuple[object, ...]:
    """The parameters, and the return annotation. What may be absent is in a tuple of one or none."""
    import inspect

    def optional(value: object) -> tuple[object, ...]:
        return () if value is inspect.Signature.empty else (value,)

    found = inspect.signature(function)
    parameters = tuple(
        (p.name, int(p.kind), optional(p.default), optional(p.annotation)) for p in found.parameters.values()
    )
    return parameters, optional(found.return_annotation)


def is_async(function: object) -> bool:
    flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
    return type(flags) is int and bool(flags & _COROUTINE_FLAG)


def bound(member: Any, instance: object, owner: type) -> object:
    binding = getattr(type(member), "__get__", None)
    return binding(member, instance, owner) if binding else member


def call(module: str, name: str, args: tuple[Any, ...], named: tuple[tuple[str, Any], ...]) -> object:
    function = sys.modules["fairmark.languages.python.guest.handles"].find_in_library(module, name)
    try:
        return function(*args, **dict(named))
    finally:
        if name == "eval":
            # Python has added its built-ins, which would all cross with the next message.
            args[1].clear()


def own_members(owner: object) -> dict[str, object]:
    return {name: value for name, value in vars(owner).items() if name not in _MACHINERY}


def library_names(module: object) -> tuple[tuple[str, str], ...]:
    found = []
    for name, value in vars(module).items():
        is_module = isinstance(value, type(sys))
        home = value if is_module else sys.modules.get(getattr(value, "__module__", None) or "")
        member = "" if is_module else getattr(value, "__name__", name)
        if home and _is_library(home) and (is_module or getattr(home, member, None) is value):
            found.append((name, f"{home.__name__} {member}"))
    return tuple(found)


def _is_library(module: Any) -> bool:
    sources = sys.modules["fairmark.languages.python.guest.server"].Server.running.sources
    return module.__name__.partition(".")[0] not in sources.own


def special_member(kind: type, name: str) -> tuple[object, ...]:
    """Nothing if the class has only what every class has."""
    owner = next((ancestor for ancestor in kind.__mro__ if name in vars(ancestor)), object)
    return () if owner is object else (getattr(kind, name),)


def subclass(name: str, bases: tuple[type, ...], members: tuple[tuple[str, object], ...]) -> type:
    import types

    return types.new_class(name, bases, exec_body=lambda namespace: _fill(namespace, members))


def _fill(namespace: dict[str, object], members: tuple[tuple[str, object], ...]) -> None:
    # One at a time, since an enum's namespace watches what is put in it.
    for name, value in members:
        namespace[name] = value


def inherited(kind: type, instance: object, name: str) -> object:
    return getattr(super(kind, instance), name)


def run_as_script(function: str, args: tuple[Any, ...], named: dict[str, Any]) -> dict[str, object]:
    import runpy

    scope: dict[str, object] = getattr(runpy, function)(*args, **named)
    return {name: value for name, value in scope.items() if name == "__name__" or not name.startswith("__")}


def reload(module: Any) -> None:
    import importlib

    sys.modules[module.__name__] = module
    importlib.reload(module)
