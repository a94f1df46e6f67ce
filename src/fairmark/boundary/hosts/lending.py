"""The test's own objects in the student's hands: what may be done with them, and nothing more."""

import copy
import dataclasses
import datetime
import inspect
import io
import operator
import sys
import types
from pathlib import Path
from typing import Any

from fairmark.boundary.libraries import is_mock, library_name
from fairmark.languages.wire.plain_types import OPERATORS, operators_of

_NEVER_LENT = (types.FrameType, types.TracebackType, types.CodeType, types.ModuleType, types.CellType)
_UNIVERSAL: dict[str, Any] = {
    "eq": operator.eq, "ne": operator.ne, "hash": hash, "str": str, "repr": repr, "bool": bool,
    "format": format,
}  # fmt: skip
_STREAM_MEMBERS = frozenset(
    """read readline readlines write writelines flush seek tell close closed getvalue truncate readable
    writable seekable isatty encoding name mode read1""".split()  # noqa: SIM905
)
# Library classes whose public members lead nowhere else.
_HARMLESS_MODULES = frozenset(
    ("random", "re", "queue", "_queue", "threading", "_thread", "array", "enum", "collections", "datetime")
)
_NAMED_TUPLE_MEMBERS = ("_fields", "_asdict", "_replace")
_RECORDS = (("types", "SimpleNamespace"), ("argparse", "Namespace"))
_IMMUTABLE: dict[type, Any] = {
    int: lambda value: (int.__int__(value),),
    float: lambda value: (float.__float__(value),),
    str: lambda value: (str.__str__(value),),
    tuple: lambda value: (tuple(tuple.__iter__(value)),),
    datetime.datetime: lambda value: (*value.timetuple()[:6], value.microsecond, value.tzinfo),
    datetime.date: lambda value: (value.year, value.month, value.day),
}
_RECORD_OPERATORS: dict[str, Any] = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "dict": lambda target: _public_members(target),
}
# These show how an object is built, and never a value in it.
_BUILD_OPERATORS: dict[str, Any] = {
    "new": lambda target, args, named: type(target)(*args, **dict(named)),
    "fields": lambda target: tuple((field.name, field.init) for field in dataclasses.fields(target)),
    "instancecheck": lambda target, value: isinstance(value, target),
    "match_args": lambda target: type(target).__match_args__,
    "signature": lambda target: tuple(
        (found.name, int(found.kind), found.default is not found.empty)
        for found in inspect.signature(target).parameters.values()
    ),
}


def _public_members(record: object) -> dict[str, object]:
    """The very `__dict__` of plain data, so that writing to it works."""
    public = {name: value for name, value in vars(record).items() if not name.startswith("_")}
    is_data = not any(name.startswith("_") and not name.startswith("__") for name in dir(record))
    return vars(record) if is_data and len(public) == len(vars(record)) else public


def can_lend(value: object) -> bool:
    return not issubclass(type(value), _NEVER_LENT)


def likeness(value: Any, graders: Path) -> tuple[object, ...]:
    """The class that the host's stand-in must pass for, then what builds it if that class is immutable."""
    if is_mock(value):
        spec = vars(value).get("_spec_class")
        return (spec,) if spec and not _is_the_tests(spec, graders) else ()
    ancestors = () if callable(value) else type(value).__mro__[:-1]
    if base := next((known for known in ancestors if known in _IMMUTABLE), None):
        return base, *_IMMUTABLE[base](value)
    return next(((known,) for known in ancestors if library_name(known)), ())


def lent_operators(value: object, graders: Path) -> list[str]:
    kind = type(value)
    own = [
        name
        for name in _UNIVERSAL
        if getattr(kind, f"__{name}__", None) is not getattr(object, f"__{name}__", None)
    ]
    if kind is types.FunctionType:
        own.append("get")
    if _is_record(value, graders):
        own += _RECORD_OPERATORS
    own += _build_operators(value, graders)
    # A function's repr would show the test's name for it, and a mock's its whole set-up.
    return operators_of(kind) + [name for name in own if name != "repr" or not callable(value)]


def _build_operators(value: object, graders: Path) -> list[str]:
    kind = type(value)
    if kind in (types.FunctionType, types.MethodType):
        return ["signature"]
    if kind is type:
        return ["instancecheck"]
    if not _is_record(value, graders):
        return []
    facts = {"fields": dataclasses.is_dataclass(kind), "match_args": hasattr(kind, "__match_args__")}
    return ["new", *(name for name, holds in facts.items() if holds)]


def operate(name: str, target: object, operands: tuple[object, ...], graders: Path) -> object:
    if name in _UNIVERSAL:
        return _UNIVERSAL[name](target, *operands)
    if name in _RECORD_OPERATORS and _is_record(target, graders):
        return _RECORD_OPERATORS[name](target)
    if name in _build_operators(target, graders):
        return _BUILD_OPERATORS[name](target, *operands)
    if name not in OPERATORS or name not in operators_of(type(target)):
        raise TypeError(f"'{type(target).__name__}' object does not support this")
    return getattr(target, f"__{name}__")(*operands)


def _is_record(value: object, graders: Path) -> bool:
    """Every public member of it is the test's own."""
    kind = type(value)
    return (kind.__module__, kind.__name__) in _RECORDS or (
        not is_mock(value)
        and all(
            _is_the_tests(known, graders) or known.__module__ in ("builtins", "abc") for known in kind.__mro__
        )
        and _is_the_tests(kind, graders)
    )


def may_add(target: object, name: str, graders: Path) -> bool:
    """A new member, such as a mark on a visited node or a count of a function's calls, gives nothing away."""
    is_open = type(target) is types.FunctionType or _is_record(target, graders)
    return is_open and not name.startswith("__") and name not in dir(target)


def is_secret(target: object, name: str, graders: Path) -> bool:
    """No honest solution needs it."""
    if _is_record(target, graders):
        return False
    return name.startswith(("_", "gi_", "cr_", "ag_")) or name == "mro" or is_mock(target)


def may_use(target: Any, name: str, graders: Path, *, writing: bool = False) -> bool:
    """Hiding underscore names is not enough: a generator leads to frames, and a mock knows the answer."""
    kind = type(target)
    if name in _NAMED_TUPLE_MEMBERS and issubclass(kind, tuple):
        return not writing
    if name.startswith("_") or name == "mro":
        return not writing and name in ("__name__", "__doc__") and callable(target)
    if is_mock(target) or (kind is types.FunctionType and is_mock(vars(target).get("mock"))):
        own = hasattr(sys.modules["unittest.mock"].AsyncMock, name) or name in ("method_calls", "mock")
        return not own and not name.startswith("assert")
    if issubclass(kind, io.IOBase) and name in _STREAM_MEMBERS:
        return not writing
    if kind is types.GeneratorType:
        return name in ("send", "close") and not writing
    if (kind.__module__, kind.__name__) in _RECORDS:
        return True
    if kind.__module__ in _HARMLESS_MODULES:
        return not writing
    ancestors = target.__mro__ if isinstance(target, type) else kind.__mro__
    if not any(_is_the_tests(ancestor, graders) for ancestor in ancestors):
        return False
    owner = next((ancestor for ancestor in ancestors if name in vars(ancestor)), None)
    if owner is None or _is_the_tests(owner, graders):
        return True
    return not writing and (
        owner.__module__ in _HARMLESS_MODULES or owner in (list, tuple, dict, set, str, int, float)
    )


def _is_the_tests(kind: type, graders: Path) -> bool:
    module = sys.modules.get(kind.__module__)
    return type(module) is types.ModuleType and str(getattr(module, "__file__", "")).startswith(str(graders))
