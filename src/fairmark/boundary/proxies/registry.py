"""The proxies that last for a whole submission: those that a test module may hold on to."""

import importlib
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pytest

from fairmark.boundary.awaiting import coroutine_members
from fairmark.boundary.proxies.objects import (
    RemoteClass,
    RemoteCollectionClass,
    RemoteModule,
    RemoteObject,
    stand_in_members,
)
from fairmark.boundary.surroundings.needs import Needs
from fairmark.boundary.surroundings.tracking import Snapshot, Surroundings
from fairmark.model.faults import Fault

# Ordinary exceptions of the standard library, which a test catches by their real class.
_LIBRARY_ERRORS = {
    "json.decoder": "JSONDecodeError",
    "decimal": "DecimalException InvalidOperation DivisionByZero Overflow Inexact",
    "statistics": "StatisticsError",
    "dataclasses": "FrozenInstanceError",
    "_queue": "Empty",
    "queue": "Empty Full",
    "_pickle": "PickleError PicklingError UnpicklingError",
    "_csv": "Error",
    "re": "error PatternError",
    "io": "UnsupportedOperation",
    "binascii": "Error",
    "struct": "error",
    "argparse": "ArgumentTypeError",
    "graphlib": "CycleError",
    "subprocess": "SubprocessError CalledProcessError TimeoutExpired",
    "configparser": "Error NoSectionError NoOptionError",
    "sqlite3": "Error DatabaseError IntegrityError OperationalError ProgrammingError",
    "asyncio.queues": "QueueEmpty QueueFull",
    "numpy.linalg": "LinAlgError",
    "numpy.exceptions": "AxisError",
}
_PLAIN_BASES = (int, float, str, bytes, list, tuple, dict, set, frozenset)


def _is_ordinary_error(kind: Any) -> bool:
    signals = (unittest.SkipTest, pytest.exit.Exception)
    return not isinstance(kind, RemoteClass) and issubclass(kind, Exception) and not issubclass(kind, signals)


@dataclass
class ProxyRegistry:
    surroundings: Surroundings = field(default_factory=lambda: Surroundings(Needs()))
    # The surroundings in which the test files imported each module.
    scenes: dict[str, Snapshot] = field(default_factory=dict)
    functions: dict[str, Any] = field(default_factory=dict)
    modules: dict[str, RemoteModule] = field(default_factory=dict)
    classes: dict[tuple[str, str], Any] = field(default_factory=dict)
    members: dict[tuple[int, str], Any] = field(default_factory=dict)
    # By the proxy's id: the proxy, and the parent and name by which any host can find it again.
    origins: dict[int, tuple[Any, Any, str]] = field(default_factory=dict)
    # What could not be loaded while the tests were imported; a hang there is waited for only once.
    broken: dict[tuple[int, str], Fault] = field(default_factory=dict)
    any_failed: bool = False
    # The faults that killed a host while the tests were imported.
    lost: list[Fault] = field(default_factory=list)
    # The instructor's files that hold student state, and so are imported again for each check.
    stateful_files: set[str] = field(default_factory=set)
    _plain_bases: dict[int, type] = field(default_factory=dict)
    _traits: dict[int, frozenset[str]] = field(default_factory=dict)
    _made: list[type] = field(default_factory=list)

    def module(self, name: str) -> RemoteModule:
        if name not in self.modules:
            module = self.modules[name] = RemoteModule(name)
            self.origins[id(module)] = (module, None, name)
        return self.modules[name]

    def plain_base(self, kind: type) -> type | None:
        return self._plain_bases.get(id(kind))

    def traits(self, kind: type) -> frozenset[str]:
        """What its host said about a class: its operators, and the words that docs/dev/wire.md lists."""
        return self._traits.get(id(kind), frozenset())

    def new_class(
        self, module: str, name: str, bases: list[Any], operators: list[str], own: list[str]
    ) -> Any:
        if name in _LIBRARY_ERRORS.get(module, "").split():
            return getattr(importlib.import_module(module), name)
        parents: list[type] = [base for base in bases if isinstance(base, RemoteClass)] or [RemoteObject]
        errors = [base for base in bases if _is_ordinary_error(base)]
        inherited = (base if base in _PLAIN_BASES else self._plain_bases.get(id(base)) for base in bases)
        plain_base = next(filter(None, inherited), None)
        iterable = "iter" in own or any(isinstance(parent, RemoteCollectionClass) for parent in parents)
        members = stand_in_members(module, name, operators, plain_base)
        if (module, name) == ("builtins", "coroutine"):
            members |= coroutine_members()
        kind: Any = type.__new__(
            RemoteCollectionClass if iterable else RemoteClass,
            name.rpartition(".")[2],
            (*parents, *errors),
            members,
        )
        self._made.append(kind)
        self._traits[id(kind)] = frozenset(operators)
        for word, abstract in (("sequence", Sequence), ("mapping", Mapping)):
            if word in operators:
                # What a `match` statement goes by.
                abstract.register(kind)
        if plain_base:
            self._plain_bases[id(kind)] = plain_base
        return kind
