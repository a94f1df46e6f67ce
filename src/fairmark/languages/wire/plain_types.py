"""The closed lists of types that cross as data. Nothing else is ever built from a peer's words."""

from __future__ import annotations

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BASIC = (
    object,
    type,
    bool,
    int,
    float,
    complex,
    str,
    bytes,
    bytearray,
    list,
    tuple,
    dict,
    set,
    frozenset,
    range,
)
BUILT_IN: dict[str, type] = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type)
    and kind.__name__ == name
    and (issubclass(kind, BaseException) or kind in _BASIC)
}

_ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "lshift",
    "rshift",
    "and",
    "or",
    "xor",
)
ARITHMETIC = frozenset(f"{side}{name}" for name in _ARITHMETIC for side in ("", "r", "i")) | {
    "divmod",
    "rdivmod",
}
ORDERING = frozenset(("lt", "le", "gt", "ge"))
OPERATORS = ARITHMETIC | ORDERING | {
    "len", "iter", "next", "reversed", "contains", "getitem", "setitem", "delitem", "call", "enter", "exit",
    "neg", "pos", "abs", "invert", "int", "float", "complex", "index", "round", "floor", "ceil", "trunc",
    "bytes", "fspath",
}  # fmt: skip
# Every object has these.
UNIVERSAL = frozenset(("eq", "ne", "hash", "str", "repr", "bool", "format", "dir"))
_DUNDERS = {f"__{name}__": name for name in OPERATORS}


def operators_of(kind: type) -> list[str]:
    found: dict[str, object] = {}
    for ancestor in reversed(kind.__mro__):
        members = vars(ancestor)
        for dunder in _DUNDERS.keys() & members.keys():
            found[_DUNDERS[dunder]] = members[dunder]
    return sorted(name for name, member in found.items() if member is not None)


def _clock(value: Any) -> tuple[object, ...]:
    return value.hour, value.minute, value.second, value.microsecond, value.tzinfo


def _text(value: object) -> tuple[str]:
    return (str(value),)


# Each type's module, and the arguments that build a value again.
_VALUES: dict[str, tuple[str, Callable[[Any], tuple[object, ...]]]] = {
    "complex": ("builtins", lambda value: (value.real, value.imag)),
    "range": ("builtins", lambda value: (value.start, value.stop, value.step)),
    "slice": ("builtins", lambda value: (value.start, value.stop, value.step)),
    "ellipsis": ("builtins", lambda value: ()),
    "NotImplementedType": ("builtins", lambda value: ()),
    "Decimal": ("decimal", _text),
    "Fraction": ("fractions", lambda value: (value.numerator, value.denominator)),
    "date": ("datetime", lambda value: (value.year, value.month, value.day)),
    "time": ("datetime", _clock),
    "datetime": ("datetime", lambda value: (value.year, value.month, value.day, *_clock(value))),
    "timedelta": ("datetime", lambda value: (value.days, value.seconds, value.microseconds)),
    "timezone": ("datetime", lambda value: value.__getinitargs__()),
    "UUID": ("uuid", _text),
    **dict.fromkeys(("PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath"), ("pathlib", _text)),
}
_CONTAINERS = {
    **dict.fromkeys(("list", "set", "dict", "bytearray"), "builtins"),
    **dict.fromkeys(("deque", "OrderedDict", "Counter", "defaultdict"), "collections"),
}
_LARGEST_EXPONENT = 1_000_000


def _is(kind: type, module: str) -> bool:
    return kind.__module__.partition(".")[0] == module


def value_parts(value: object) -> tuple[object, ...] | None:
    kind = type(value)
    module, parts = _VALUES.get(kind.__name__, ("", None))
    if parts is None or not _is(kind, module):
        return None
    zone = getattr(value, "tzinfo", None)
    return parts(value) if zone is None or type(zone).__name__ == "timezone" else None


def build_value(name: str, parts: list[Any]) -> object:
    if name in ("ellipsis", "NotImplementedType"):
        return ... if name == "ellipsis" else NotImplemented
    if name == "Fraction" and any(type(part) is not int for part in parts):
        raise ValueError("a fraction is two integers")
    value = getattr(__import__(_VALUES[name][0]), name)(*parts)
    # Comparing such a number with an integer would fill the judge's memory.
    if name == "Decimal" and value.is_finite() and abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise ValueError("too large a number")
    return value


def is_container(kind: type) -> bool:
    return kind.__name__ in _CONTAINERS and _is(kind, _CONTAINERS[kind.__name__])


def is_container_tag(tag: str) -> bool:
    return tag in _CONTAINERS


def container_setting(container: Any) -> tuple[object, ...]:
    """What a container needs to be built, besides its items."""
    name = type(container).__name__
    if name == "deque":
        return (), container.maxlen
    return (container.default_factory,) if name == "defaultdict" else ()


def build_container(name: str, setting: list[Any]) -> Any:
    if setting and name not in ("deque", "defaultdict"):
        raise ValueError("this container takes no setting")
    return getattr(__import__(_CONTAINERS[name]), name)(*setting)
