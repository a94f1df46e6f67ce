"""What every object of some libraries refers to, so that any change to one of them shows."""

from __future__ import annotations

import _abc  # type: ignore[import-not-found]
import gc
import sys
from _operator import attrgetter, is_

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_MODULE = type(sys)
_MACHINERY = ("__builtins__", "__loader__", "__spec__")
_IMMUTABLE_TYPE, _HOLDS_REFERENCES = 1 << 8, 1 << 14
_names = attrgetter("__name__", "__qualname__")


class Snapshot:
    def __init__(self, libraries: Iterable[str], more: Iterable[object]) -> None:
        modules = [sys.modules[name] for name in libraries]
        members = [
            value for module in modules for name, value in vars(module).items() if name not in _MACHINERY
        ]
        self._caches: list[Any] = []
        found = self._reachable([*members, *more])
        self._classes = [value for value in found if isinstance(value, type)]
        containers = vars(sys.modules["_collections_abc"]).values()
        self._abstract = [
            kind for kind in {*self._classes, *filter(_is_class, containers)} if _is_abstract(kind)
        ]
        # A tuple cannot change, though what it holds can.
        self._watched = [
            *modules,
            *map(vars, modules),
            *(value for value in found if type(value) is not tuple),
        ]
        self._referents = gc.get_referents(*self._watched)
        self._facts = self._other_facts()

    def empty_caches(self) -> None:
        """They would keep the student's objects, and what the student's classes answered."""
        for cache in self._caches:
            cache.cache_clear()
        for kind in self._abstract:
            _abc._reset_caches(kind)
        if patterns := sys.modules.get("re"):
            patterns.purge()

    def is_unchanged(self) -> bool:
        now = gc.get_referents(*self._watched)
        is_same = len(now) == len(self._referents) and all(map(is_, now, self._referents))
        return is_same and self._other_facts() == self._facts

    def _other_facts(self) -> object:
        """The token changes when a class is registered with an abstract one."""
        return _abc.get_cache_token(), [*map(_names, self._classes)]

    def _reachable(self, level: list[Any]) -> list[Any]:
        """All that can be changed, without entering another module."""
        if patterns := sys.modules.get("re"):
            patterns.purge()
        seen = {id(vars(module)) for module in sys.modules.values() if type(module) is _MODULE}
        found = []
        while level:
            unseen = {id(value): value for value in level if type(value).__flags__ & _HOLDS_REFERENCES}
            level = [value for key, value in unseen.items() if key not in seen and _may_change(value)]
            seen.update(unseen)
            for cache in (value for value in level if type(value).__name__ == "_lru_cache_wrapper"):
                cache.cache_clear()
                self._caches.append(cache)
            found += level
            level = gc.get_referents(*level)
        return found


def _is_class(value: object) -> bool:
    return isinstance(value, type)


def _is_abstract(kind: type) -> bool:
    return "_abc_impl" in vars(kind)


def _may_change(value: Any) -> bool:
    if isinstance(value, type):
        return not value.__flags__ & _IMMUTABLE_TYPE
    return type(value) is not _MODULE and type(value).__name__ != "_abc_data"
