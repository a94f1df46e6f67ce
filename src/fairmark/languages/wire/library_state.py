"""Reads and changes a library's members and generators, in the same way in the judge and in a host."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MODULE = type(sys)
ABSENT = object()


def shield(owner: Any, name: str) -> None:
    """Keep fairmark's own modules on the real thing, before `name` is replaced."""
    if type(owner) is not _MODULE or owner is sys:
        return
    own = [vars(module) for key, module in [*sys.modules.items()] if key.startswith("fairmark.")]
    if owner is builtins:
        for scope in own if name in vars(builtins) else ():
            scope.setdefault(name, vars(builtins)[name])
        return
    holder = sys.modules["os"] if owner is sys.modules["os"].path else owner
    key = holder.__name__
    for scope in own:
        if scope.get(key) is holder:
            scope[key] = _copy(holder)
            if key == "os":
                scope[key].path = _copy(holder.path)


def _copy(module: Any) -> Any:
    copy = _MODULE(module.__name__)
    vars(copy).update(vars(module))
    return copy


def set_member(target: object, name: str, value: object) -> None:
    if vars(target).get(name, ABSENT) is value:
        return
    if value is ABSENT:
        delattr(target, name)
    else:
        setattr(target, name, value)


def random_state(module: str) -> tuple[Any, ...]:
    """As plain data, which `==` can compare."""
    if module == "random":
        return tuple(sys.modules[module].getstate())
    name, keys, *rest = sys.modules[module].get_state()
    return name, tuple(keys.tolist()), *rest


def set_random_state(module: str, state: tuple[Any, ...]) -> None:
    generator = sys.modules[module]
    (generator.setstate if module == "random" else generator.set_state)(state)
