"""What the instructor's modules held once they were imported, so that no check inherits another's changes."""

import io
import os
import pickle
from collections.abc import Collection, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from fairmark.boundary.remote import is_remote

_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, range)
# Their objects describe tests and types. What a check changes in them is theirs to undo.
_FRAMEWORKS = frozenset(
    ("_pytest", "pytest", "fairmark", "hypothesis", "typing", "dataclasses", "__future__")
)


class ModuleState:
    """Names are bound again as they were. A value that was changed in place can only be noticed."""

    def __init__(self, modules: Collection[ModuleType]) -> None:
        self._own = frozenset(module.__name__ for module in modules)
        self._namespaces: dict[int, tuple[object, dict[str, object]]] = {}
        self._mutable: list[object] = []
        for module in modules:
            self._remember(module)
        self._contents = contents_of(self._mutable)

    def restore(self) -> bool:
        """False if only importing the modules again can give their first state back."""
        for owner, before in self._namespaces.values():
            now = vars(owner)
            for name in now.keys() - before.keys():
                delattr(owner, name)
            for name, value in before.items():
                if now.get(name, self) is not value:
                    setattr(owner, name, value)
        return self._contents is not None and contents_of(self._mutable) == self._contents

    def _remember(self, owner: object) -> None:
        if id(owner) not in self._namespaces:
            self._namespaces[id(owner)] = owner, dict(vars(owner))
            self._look_at(v for k, v in vars(owner).items() if not k.startswith("__") and k != "pytestmark")

    def _look_at(self, values: Iterable[Any]) -> None:
        for value in values:
            kind = type(value)
            if kind in (staticmethod, classmethod):
                self._look_at([value.__func__])
            elif kind is FunctionType and value.__module__ in self._own:
                if id(value) not in self._namespaces:
                    self._remember(value)
                    self._look_at([*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()])
                    self._mutable += value.__closure__ or ()
            elif issubclass(kind, type) and not is_remote(value) and value.__module__ in self._own:
                self._remember(value)
            elif kind not in _IMMUTABLE and not _is_known_by_identity(value):
                self._mutable.append(value)


def contents_of(values: Collection[object]) -> bytes | None:
    """Equal as long as nothing in `values` has changed. None if that cannot be told, as of a generator."""
    if all(type(value) in _IMMUTABLE for value in values):
        return b""
    stream = io.BytesIO()
    with suppress(Exception):
        _Describer(stream).dump(values)
        return stream.getvalue()
    return None


def _is_known_by_identity(value: object) -> bool:
    kind = type(value)
    return (
        is_remote(value)
        or issubclass(kind, type | ModuleType | io.TextIOWrapper | type(os.environ))
        or (hasattr(kind, "__get__") and not hasattr(kind, "cache_info"))
        or kind.__module__.partition(".")[0] in _FRAMEWORKS
        or kind.__name__ == "_abc_data"
    )


class _Describer(pickle.Pickler):
    """Nothing ever loads what it writes."""

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if _is_known_by_identity(value):
            return tuple, ([id(value)],)
        if type(value).__name__ == "cell":
            return tuple, (), [value.cell_contents]
        if hasattr(type(value), "cache_info"):
            return tuple, ([value.cache_info().currsize],)
        return NotImplemented
