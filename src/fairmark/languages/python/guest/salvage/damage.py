"""Which names cannot be trusted once a statement has been left out, or has stopped halfway."""

import builtins
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from fairmark.languages.python.guest.salvage.effects import MUTATORS, Effect, Path
from fairmark.languages.python.guest.salvage.outline import Outline

Namespace = dict[str, Any]
# A module's globals, and one name there.
Place = tuple[Namespace, str]

_UNCHANGING = (int, float, complex, str, bytes, frozenset, range, type(None), FunctionType, ModuleType)


class Damage:
    def __init__(self, modules: list[tuple[Namespace, Outline]]) -> None:
        self._modules = modules

    def places(self, namespace: Namespace, effects: list[Effect], running: set[str] | None) -> list[Place]:
        """`running` names the functions that a program was in when it asked for input or exited.

        What such a program would have called later spoils nothing: its tests expect it not to have run.
        """
        found: list[Place] = []
        pending, seen = [(namespace, effects, True)], set()
        for scope, listed, counts in pending:
            for effect in listed:
                kind, path, _ = effect
                if kind == "binds" and (counts or not _is_bound(scope, path[0])):
                    found.append((scope, path[0]))
                elif counts:
                    found += self._changed_by(scope, effect)
                if kind == "calls" and (name := self._callee(scope, path)) not in seen:
                    seen.add(name)
                    pending += [
                        (*function, running is None or name in running) for function in self._named(name)
                    ]
        return found

    def _named(self, name: str) -> list[tuple[Namespace, list[Effect]]]:
        return [
            (scope, known["functions"][name]) for scope, known in self._modules if name in known["functions"]
        ]

    def _callee(self, scope: Namespace, path: Path) -> str:
        value = scope.get(path[0]) if len(path) == 1 else None
        return (
            "__init__"
            if isinstance(value, type)
            else value.__name__
            if type(value) is FunctionType
            else path[-1]
        )

    def _changed_by(self, scope: Namespace, effect: Effect) -> Iterator[Place]:
        kind, path, arguments = effect
        if kind == "changes":
            yield from self._holders(scope, path)
        elif kind == "calls":
            name = self._callee(scope, path)
            changes = self._changes_arguments(name, set())
            if len(path) > 1 and (changes or name in MUTATORS):
                yield from self._holders(scope, path[:-1], classes=False)
            for argument in arguments if changes else ():
                yield from self._holders(scope, argument, classes=False)

    def _changes_arguments(self, name: str, seen: set[str]) -> bool:
        """Itself, or through a function that it may hand them on to."""
        seen.add(name)
        effects: Iterable[Effect] = (effect for _, listed in self._named(name) for effect in listed)
        return any(
            kind == "changes arguments"
            or (kind == "calls" and path[-1] not in seen and self._changes_arguments(path[-1], seen))
            for kind, path, _ in effects
        )

    def _holders(self, scope: Namespace, path: Path, classes: bool = True) -> Iterator[Place]:
        """Every name of the object, in every module."""
        while isinstance(scope.get(path[0]), ModuleType) and len(path) > 1:
            scope, path = scope[path[0]].__dict__, path[1:]
        value = scope.get(path[0])
        if isinstance(value, _UNCHANGING) or (isinstance(value, type) and not classes and len(path) == 1):
            return
        for namespace, _ in self._modules:
            yield from [(namespace, name) for name, other in namespace.items() if other is value]


def _is_bound(scope: Namespace, name: str) -> bool:
    return name in scope or hasattr(builtins, name)
