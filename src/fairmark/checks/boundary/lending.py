"""The test's own objects in the student's hands: what may be done with them, and nothing more."""

import io
import operator
import sys
import types
from pathlib import Path
from typing import Any

from fairmark.languages.wire.plain_types import OPERATORS, operators_of

_NEVER_LENT = (types.FrameType, types.TracebackType, types.CodeType, types.ModuleType, types.CellType)
_FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType, type)
_UNIVERSAL: dict[str, Any] = {
    "eq": operator.eq, "ne": operator.ne, "hash": hash, "str": str, "repr": repr, "bool": bool,
    "format": format,
}  # fmt: skip
_STREAM_MEMBERS = frozenset(
    """read readline readlines write writelines flush seek tell close closed getvalue truncate readable
    writable seekable isatty encoding""".split()  # noqa: SIM905
)
# Library classes whose public members lead nowhere else.
_HARMLESS_MODULES = frozenset(("random", "re", "queue", "_queue", "threading", "_thread", "array", "enum"))


def can_lend(value: object) -> bool:
    return not isinstance(value, _NEVER_LENT)


def library_name(value: object) -> tuple[str, str] | None:
    """Where the host finds its own copy of a function, class or module of the standard library."""
    if type(value) is types.ModuleType:
        return (value.__name__, "") if value.__name__.partition(".")[0] in sys.stdlib_module_names else None
    if not isinstance(value, _FUNCTIONS):
        return None
    module = getattr(getattr(value, "__objclass__", value), "__module__", None) or ""
    found: object = sys.modules.get(module)
    for part in value.__qualname__.split("."):
        found = getattr(found, part, None)
    in_library = found is value and module.partition(".")[0] in sys.stdlib_module_names
    return (module, value.__qualname__) if in_library else None


def lent_operators(value: object) -> list[str]:
    kind = type(value)
    own = [
        name
        for name in _UNIVERSAL
        if getattr(kind, f"__{name}__", None) is not getattr(object, f"__{name}__", None)
    ]
    # A function's repr would show the test's name for it, and a mock's its whole set-up.
    return operators_of(kind) + [name for name in own if name != "repr" or not callable(value)]


def operate(name: str, target: object, *operands: object) -> object:
    if name in _UNIVERSAL:
        return _UNIVERSAL[name](target, *operands)
    if name not in OPERATORS or name not in operators_of(type(target)):
        raise TypeError(f"'{type(target).__name__}' object does not support this")
    return getattr(target, f"__{name}__")(*operands)


def may_use(target: Any, name: str, graders: Path, *, writing: bool = False) -> bool:
    """Hiding underscore names is not enough: a generator leads to frames, and a mock knows the answer."""
    kind = type(target)
    if name.startswith("_") or name == "mro":
        return not writing and name in ("__name__", "__doc__") and callable(target)
    mock = sys.modules.get("unittest.mock")
    if mock and issubclass(kind, mock.NonCallableMock):
        return not hasattr(mock.AsyncMock, name) and not name.startswith("assert") and name != "method_calls"
    if issubclass(kind, io.IOBase):
        return name in _STREAM_MEMBERS and not writing
    if kind is types.GeneratorType:
        return name in ("send", "close") and not writing
    if kind is types.SimpleNamespace:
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
        owner.__module__ in _HARMLESS_MODULES or owner in (list, tuple, dict, set, str, int)
    )


def _is_the_tests(kind: type, graders: Path) -> bool:
    module = sys.modules.get(kind.__module__)
    return type(module) is types.ModuleType and str(getattr(module, "__file__", "")).startswith(str(graders))
