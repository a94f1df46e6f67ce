"""How the student's objects cross as handles, and what the student gets for an object of the test's."""

from __future__ import annotations

import sys

from fairmark.languages.wire import plain_types
from fairmark.languages.wire.codec import Codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FUNCTIONS = (type(lambda: 0), type(Codec(1).encode), type(len), type(str.upper))
_PLAIN_BASES: tuple[tuple[type, Callable[[Any], object]], ...] = (
    (int, int.__int__),
    (float, float.__float__),
    (str, str.__str__),
    (bytes, bytes),
    (list, list),
    (tuple, tuple),
    (dict, dict),
    (set, set),
    (frozenset, frozenset),
)


class HostCodec(Codec):
    def __init__(self, ask_judge: Callable[..., Any]) -> None:
        super().__init__(1)
        self._ask_judge = ask_judge
        self._borrowed: dict[int, Any] = {}
        self._borrowed_ids: dict[int, int] = {}
        self._stand_in_classes: dict[tuple[str, ...], type] = {}

    def encode_other(self, value: Any, hashed: bool) -> Any:
        if id(value) in self._borrowed_ids:
            return ["yours", self._borrowed_ids[id(value)]]
        kind = type(value)
        key, is_new = self.export(value)
        if issubclass(kind, type):
            return self._describe_class(key, value) if is_new else ["class", key]
        if kind in _FUNCTIONS:
            return ["function", key, str(getattr(value, "__name__", "function"))]
        if issubclass(kind, type(sys)):
            return ["module", key, value.__name__]
        if issubclass(kind, BaseException):
            return [
                "exception",
                key,
                self.encode(kind),
                [self.encode(a) for a in value.args],
                message_of(value),
            ]
        name = vars(value).get("_name_") if "_member_map_" in vars(kind) else None
        return ["object", key, self.encode(kind), name, hash(value) if hashed else None]

    def _describe_class(self, key: int, kind: type) -> list[Any]:
        bases = [self.encode(base) for base in kind.__bases__]
        operators = [plain_types.operators_of(kind), plain_types.operators_of(type(kind))]
        return ["class", key, str(kind.__module__), kind.__qualname__, bases, *operators]

    def decode_other(self, tag: str, fields: list[Any]) -> Any:
        if tag == "library":
            return _find_in_library(*fields)
        key = fields[0]
        if key not in self._borrowed:
            value = self._exception(*fields[1:]) if tag == "exception" else self._stand_in(*fields[1:])
            self._borrowed[key], self._borrowed_ids[id(value)] = value, key
        return self._borrowed[key]

    def _exception(self, kind_tree: Any, args: list[Any], message: str) -> BaseException:
        kind, arguments = self.decode(kind_tree), [self.decode(arg) for arg in args]
        try:
            error: BaseException = kind(*arguments)
        except Exception:
            error = kind.__new__(kind, *arguments)
        return error

    def _stand_in(self, name: str, operators: list[str]) -> object:
        if (name, *operators) not in self._stand_in_classes:
            self._stand_in_classes[name, *operators] = _stand_in_class(name, operators, self._ask_judge)
        return object.__new__(self._stand_in_classes[name, *operators])


def _stand_in_class(name: str, operators: list[str], ask: Callable[..., Any]) -> type:
    def forward(operator: str) -> Callable[..., Any]:
        return lambda self, *args: ask("operate", operator, self, *args)

    members: dict[str, Any] = {f"__{operator}__": forward(operator) for operator in operators}
    if "call" in operators:
        members["__call__"] = lambda self, /, *args, **named: ask("call", self, args, tuple(named.items()))
    if "exit" in operators:
        members["__exit__"] = lambda self, kind, error, _: ask("operate", "exit", self, kind, error, None)
    members["__getattr__"] = lambda self, attribute: ask("getattr", self, attribute)
    members["__setattr__"] = lambda self, attribute, value: ask("setattr", self, attribute, value)
    return type(name, (), members)


def _find_in_library(module: str, name: str) -> Any:
    __import__(module)
    found = sys.modules[module]
    for part in filter(None, name.split(".")):
        found = getattr(found, part)
    return found


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def plain_view(value: Any) -> tuple[object, ...]:
    """The data that an object holds, if it is a kind of built-in value. The judge compares that itself."""
    for base, convert in _PLAIN_BASES:
        if isinstance(value, base):
            return (convert(value),)
    abstract = sys.modules["_collections_abc"]
    if isinstance(value, abstract.Mapping):
        return (dict(value.items()),)
    if isinstance(value, abstract.Set):
        return (set(value),)
    ancestors = {(kind.__module__, kind.__name__) for kind in type(value).__mro__}
    if ancestors & {("collections", "UserList"), ("collections", "UserString")}:
        return (value.data,)
    return (value.item(),) if ("numpy", "generic") in ancestors else ()
