"""The proxies that last for a whole submission: those that a test module may hold on to."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from fairmark.boundary.proxies.objects import (
    RemoteClass,
    RemoteCollectionClass,
    RemoteFunction,
    RemoteModule,
    RemoteObject,
    class_members,
)
from fairmark.boundary.proxies.operators import COROUTINE_MEMBERS
from fairmark.boundary.remote import plain_base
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
    "pandas.errors": """EmptyDataError ParserError MergeError DuplicateLabelError IndexingError
        InvalidIndexError IntCastingNaNError OutOfBoundsDatetime""",
}
_PLAIN_BASES = (int, float, str, bytes, list, tuple, dict, set, frozenset)


def _is_local_error(kind: type) -> bool:
    return not isinstance(kind, RemoteClass) and issubclass(kind, Exception)


@dataclass
class ProxyRegistry:
    surroundings: Surroundings = field(default_factory=lambda: Surroundings(Needs()))
    # The test runner's own exceptions. A host gets hold of them if a test passes them, but never makes one.
    signals: tuple[type[BaseException], ...] = ()
    # The surroundings in which the test files imported each module.
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    functions: dict[str, RemoteFunction] = field(default_factory=dict)
    modules: dict[str, RemoteModule] = field(default_factory=dict)
    classes: dict[tuple[str, str], type] = field(default_factory=dict)
    members: dict[tuple[int, str], object] = field(default_factory=dict)
    # By the proxy's id: the proxy, and the parent and name by which any host can find it again.
    origins: dict[int, tuple[object, object, str]] = field(default_factory=dict)
    # What tests have called as `x.name(...)`, by its class or module and its name. None is a function.
    callees: dict[tuple[object, str], type | None] = field(default_factory=dict)
    # What could not be loaded while the tests were imported; a hang there is waited for only once.
    broken: dict[tuple[int, str], Fault] = field(default_factory=dict)
    any_failed: bool = False
    # The faults that killed a host while the tests were imported.
    lost: list[Fault] = field(default_factory=list)
    # The instructor's files that hold student state, and so are imported again for each check.
    stateful_files: set[str] = field(default_factory=set)

    def module(self, name: str) -> RemoteModule:
        if name not in self.modules:
            module = self.modules[name] = RemoteModule(name)
            self.origins[id(module)] = (module, None, name)
        return self.modules[name]

    def new_class(
        self, module: str, name: str, bases: list[type], operators: list[str], own: list[str]
    ) -> type:
        if name in _LIBRARY_ERRORS.get(module, "").split():
            return cast(type, getattr(importlib.import_module(module), name))
        parents: list[type] = [base for base in bases if isinstance(base, RemoteClass)] or [RemoteObject]
        errors = [base for base in bases if _is_local_error(base) and not issubclass(base, self.signals)]
        inherited = (base if base in _PLAIN_BASES else plain_base(base) for base in bases)
        iterable = "iter" in own or any(isinstance(parent, RemoteCollectionClass) for parent in parents)
        members = class_members(module, name, operators, next(filter(None, inherited), None))
        if (module, name) == ("builtins", "coroutine"):
            members |= COROUTINE_MEMBERS
        kind: type = type.__new__(
            RemoteCollectionClass if iterable else RemoteClass,
            name.rpartition(".")[2],
            (*parents, *errors),
            members,
        )
        for word, abstract in (("sequence", Sequence), ("mapping", Mapping)):
            if word in operators:
                # What a `match` statement goes by.
                abstract.register(kind)
        return kind
