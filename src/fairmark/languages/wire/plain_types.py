"""The closed lists of types that cross as data. Nothing else is ever built from a peer's words."""

from __future__ import annotations

import builtins
from sys import modules

from fairmark.languages.wire import table_values, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BASIC = (
    object, type, bool, int, float, complex, str, bytes, bytearray, list, tuple, dict, set, frozenset, range,
    type(None),
)  # fmt: skip
BUILT_IN: dict[str, type] = {
    name: kind
    for name, kind in [*vars(builtins).items(), ("NoneType", type(None))]
    if isinstance(kind, type)
    and kind.__name__ == name
    and (issubclass(kind, BaseException) or kind in _BASIC)
}

_ARITHMETIC = (
    "add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or",
    "xor",
)  # fmt: skip
ARITHMETIC = frozenset(
    ["divmod", "rdivmod", *(f"{side}{name}" for name in _ARITHMETIC for side in ("", "r", "i"))]
)
ORDERING = frozenset(("lt", "le", "gt", "ge"))
OPERATORS = ARITHMETIC | ORDERING | {
    "len", "iter", "next", "reversed", "contains", "getitem", "setitem", "delitem", "call", "enter", "exit",
    "neg", "pos", "abs", "invert", "int", "float", "complex", "index", "round", "floor", "ceil", "trunc",
    "bytes", "fspath", "await", "aiter", "anext", "aenter", "aexit",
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
    "ZoneInfo": ("zoneinfo", lambda value: (value.key,)),
    "UUID": ("uuid", _text),
    "GenericAlias": ("types", lambda value: (value.__origin__, value.__args__)),
    "UnionType": ("types", lambda value: value.__args__),
    **dict.fromkeys(("PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath"), ("pathlib", _text)),
}
_CONTAINERS = {
    **dict.fromkeys(("list", "set", "dict", "bytearray"), "builtins"),
    **dict.fromkeys(("deque", "OrderedDict", "Counter", "defaultdict"), "collections"),
    "ndarray": "numpy",
}
_LARGEST_EXPONENT = 1_000_000
# `list()` of a longer range would fill the judge's memory, so it stays in the host, within its limits.
_LONGEST_RANGE = 10_000_000
# NumPy's letters for the types that are nothing but their bytes.
_NUMPY_KINDS = "biufcSUMm"


# What a test's patches have replaced in a host, by module and name. The wire always means the real thing.
UNPATCHED: dict[tuple[str, str], Any] = {}


def _real(module: str, name: str) -> Any:
    return UNPATCHED.get((module, name)) or getattr(__import__(module), name)


def _is(kind: type, module: str) -> bool:
    return kind.__module__.partition(".")[0] == module


def is_long_range(value: Any) -> bool:
    return type(value) is range and bool(value[_LONGEST_RANGE:])


def value_parts(value: Any) -> tuple[str, tuple[object, ...]] | None:
    """The name and the arguments from which `build_value` makes the value again."""
    kind = type(value)
    if kind.__name__ in _VALUES and _is(kind, _VALUES[kind.__name__][0]):
        zone = value.tzinfo if kind.__name__ in ("time", "datetime") else None
        if zone is None or type(zone).__name__ == "timezone" or (value_parts(zone) and not value.fold):
            return kind.__name__, _VALUES[kind.__name__][1](value)
    elif "numpy" in modules and _is(kind, "numpy"):
        numpy = modules["numpy"]
        if isinstance(value, numpy.generic) and value.dtype.kind in _NUMPY_KINDS and value.itemsize:
            return "numpy scalar", (value.dtype.str, value.tobytes())
        if isinstance(value, numpy.dtype) and value.kind in _NUMPY_KINDS + "O":
            return "numpy dtype", (value.str,)
    elif _is(kind, "pandas") or _is(kind, "geopandas"):
        return table_values.pandas_parts(value) or tables.dtype_parts(value)
    elif _is(kind, "shapely"):
        return table_values.shapely_parts(value)
    return None


def _dtype(code: str) -> Any:
    if (
        code[0] not in "<>|"
        or code[1] not in _NUMPY_KINDS
        or not code[2:].replace("[", "").strip("]").isalnum()
    ):
        raise ValueError("not a plain dtype")
    return __import__("numpy").dtype(code)


def _union(first: Any, *others: Any) -> object:
    if not all(isinstance(part, type) or type(part) is type(list[int]) for part in (first, *others)):
        raise ValueError("not a union of types")
    return first | _union(*others) if others else first


_BUILDERS: dict[str, Callable[..., object]] = {
    "ellipsis": lambda: ...,
    "NotImplementedType": lambda: NotImplemented,
    "UnionType": _union,
    "numpy dtype": lambda code: __import__("numpy").dtype(object) if code == "|O" else _dtype(code),
    "pandas dtype": tables.build_dtype,
    **table_values.BUILDERS,
    "numpy scalar": lambda code, data: __import__("numpy").frombuffer(data, _dtype(code))[0],
}


def build_value(name: str, parts: list[Any]) -> object:
    if name in _BUILDERS:
        return _BUILDERS[name](*parts)
    if name == "Fraction" and any(type(part) is not int for part in parts):
        raise ValueError("a fraction is two integers")
    value = _real(_VALUES[name][0], name)(*parts)
    # Comparing such a number with an integer would fill the judge's memory.
    if name == "Decimal" and value.is_finite() and abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise ValueError("too large a number")
    return value


def is_container(value: Any) -> bool:
    kind = type(value)
    name = kind.__name__
    if name not in _CONTAINERS or not _is(kind, _CONTAINERS[name]):
        return tables.is_table(value)
    return name != "ndarray" or value.dtype.kind in _NUMPY_KINDS + "O"


def is_container_tag(tag: str) -> bool:
    return tag in _CONTAINERS


def container_setting(container: Any) -> tuple[object, ...]:
    """What a container needs to be built, besides its items."""
    name = type(container).__name__
    if name == "deque":
        return (), container.maxlen
    if name == "ndarray":
        return container.dtype.str, container.shape, container.flags.writeable
    return (container.default_factory,) if name == "defaultdict" else ()


def build_container(name: str, setting: list[Any], trees: list[Any]) -> Any:
    """An empty container, or an array with just the room that `trees` will fill."""
    if name == "ndarray":
        code, shape, writeable = setting
        numpy, room = __import__("numpy"), len(trees[0][1]) // 2
        array = numpy.zeros(room, "u1").view(_dtype(code)).reshape(shape).copy()
        array.flags.writeable = writeable
        return array
    if setting and name not in ("deque", "defaultdict"):
        raise ValueError("this container takes no setting")
    if name == "deque" and setting[0] != ():
        raise ValueError("a deque starts empty")
    return _real(_CONTAINERS[name], name)(*setting)


def place_in(whole: Any, view: Any) -> list[object] | None:
    """Where an array lies in another one's memory, if it does, as the arguments of `build_view`."""
    if type(whole) is not type(view) or not whole.flags.c_contiguous or not view.size:
        return None
    offset = view.__array_interface__["data"][0] - whole.__array_interface__["data"][0]
    place: list[Any] = [offset, [*view.shape], [*view.strides], view.dtype.str, view.flags.writeable]
    try:
        return place if 0 <= offset < whole.nbytes and build_view(whole, *place) is not None else None
    except (TypeError, ValueError):
        return None


def build_view(whole: Any, offset: int, shape: Any, strides: Any, code: str, writeable: bool) -> Any:
    """NumPy checks that it lies inside. One that repeats items could still be far larger than the whole."""
    view = __import__("numpy").ndarray(shape, _dtype(code), whole, offset, strides)
    if type(whole) is not type(view) or not 0 < view.nbytes <= whole.nbytes or offset < 0:
        raise ValueError("not a view")
    view.flags.writeable = writeable and view.flags.writeable
    return view


def size_of(container: Any) -> int:
    """In items. An array's bytes cost far less each."""
    if tables.is_table(container):
        return int(container.size)
    return container.nbytes // 64 if type(container).__name__ == "ndarray" else len(container)


def contents(container: Any) -> Any:
    """A snapshot: bytes, or a list of the items (a dict's keys, then its values)."""
    kind = type(container)
    if kind is list or kind is set:
        return [*container]
    if isinstance(container, dict):
        return [*container, *container.values()]
    if tables.is_table(container):
        return tables.contents(container)
    if kind is bytearray:
        return bytes(container)
    return container.tobytes() if kind.__name__ == "ndarray" else [*container]


def refill(container: Any, items: Any) -> None:
    """Make a container hold what a snapshot from `contents` says, in place."""
    kind = type(container)
    if kind is list or kind is bytearray:
        container[:] = items
    elif tables.is_table(container):
        tables.refill(container, items)
    elif kind.__name__ == "ndarray":
        writeable, container.flags.writeable = container.flags.writeable, True
        container[...] = __import__("numpy").frombuffer(items, container.dtype).reshape(container.shape)
        container.flags.writeable = writeable
    else:
        container.clear()
        if isinstance(container, dict):
            half = len(items) // 2
            for key, item in zip(items[:half], items[half:], strict=True):
                container[key] = item
        elif kind is set:
            container.update(items)
        else:
            container.extend(items)
