"""How the student's objects cross as handles, and what the student gets for an object of the test's."""

from __future__ import annotations

import sys

from fairmark.languages.wire import plain_types
from fairmark.languages.wire.codec import Codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_METHOD: Any = type(Codec(1).encode)
_PLAIN_FUNCTION: Any = type(lambda: 0)
_FUNCTIONS = (_PLAIN_FUNCTION, _METHOD, type(len), type(str.upper))
_ATOMS = (type(None), bool, int, float, str, bytes)
_MANY_ITEMS = 5000
_ABOUT_THE_BUILD = ("new", "fields", "match_args", "signature")
_LONGEST_CHAIN = 8
_PAUSE = 0.001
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
_BUILT_IN_BASES = (object, *(base for base, _ in _PLAIN_BASES))
_WITHHELD = {
    f"__{name}__": name for name in (*plain_types.ARITHMETIC, *plain_types.ORDERING, "eq", "ne", "contains")
}
_SEQUENCE_FLAG, _MAPPING_FLAG = 1 << 5, 1 << 6


class HostCodec(Codec):
    def __init__(self, ask_judge: Callable[..., Any], announce: Callable[[], None]) -> None:
        """`announce` is called when a message turns out to be large."""
        super().__init__(1)
        self._announce = announce
        self._items_left = _MANY_ITEMS
        self._ask_judge = ask_judge
        self._borrowed: dict[int, Any] = {}
        self._borrowed_ids: dict[int, int] = {}
        self._stand_in_classes: dict[tuple[object, ...], type] = {}

    def new_message(self) -> dict[str, Any]:
        self._items_left = _MANY_ITEMS
        return super().new_message()

    def before_encoding(self, count: int) -> None:
        before, self._items_left = self._items_left, self._items_left - count
        if before > 0 >= self._items_left:
            self._announce()

    def encode_other(self, value: Any, hashed: bool) -> Any:
        if id(value) in self._borrowed_ids:
            return ["yours", self._borrowed_ids[id(value)]]
        kind = type(value)
        key, is_new = self.export(value)
        if issubclass(kind, type):
            return self._describe_class(key, value) if is_new else ["class", key]
        if kind in _FUNCTIONS:
            return ["function", key, str(getattr(value, "__name__", "function")), _home_of(value)]
        if issubclass(kind, type(sys)):
            return ["module", key, value.__name__]
        if issubclass(kind, BaseException):
            return [
                "exception",
                key,
                self.encode(kind),
                [self.encode(a) for a in value.args],
                message_of(value),
                self.encode(hash_of(value)) if hashed else None,
            ]
        name = vars(value).get("_name_") if "_member_map_" in vars(kind) else None
        return ["object", key, self.encode(kind), name, self.encode(hash_of(value)) if hashed else None]

    def _describe_class(self, key: int, kind: type) -> list[Any]:
        bases = [self.encode(base) for base in kind.__bases__]
        operators = [plain_types.operators_of(kind) + _traits(kind), plain_types.operators_of(type(kind))]
        return ["class", key, str(kind.__module__), kind.__qualname__, bases, *operators]

    def decode_other(self, tag: str, fields: list[Any]) -> Any:
        if tag == "library":
            return find_in_library(*fields)
        key = fields[0]
        if key in self._borrowed and tag == "exception":
            for tree in fields[2]:
                self.decode(tree)
        elif key not in self._borrowed:
            make = {"exception": self._exception, "error class": self._error_class, "test": self._stand_in}[
                tag
            ]
            value = make(*fields[1:])  # type: ignore[operator]
            self._borrowed[key], self._borrowed_ids[id(value)] = value, key
        return self._borrowed[key]

    def about(self, error: BaseException) -> tuple[object, ...]:
        """What an exception, and those that led to it, hold besides their arguments."""
        chain, entries = [error], []
        for found in chain:
            links = found.__cause__, found.__context__
            chain += [link for link in links if link is not None and len(chain) < _LONGEST_CHAIN]
            members = _members_of(found)
            if id(found) not in self._borrowed_ids and (members or any(link is not None for link in links)):
                entries.append((found, *links, found.__suppress_context__, members))
        return tuple(entries)

    def _exception(self, kind_tree: Any, args: list[Any], message: str) -> BaseException:
        kind, arguments = self.decode(kind_tree), [self.decode(arg) for arg in args]
        try:
            error: BaseException = kind(*arguments)
        except Exception:
            error = kind.__new__(kind, *arguments)
        return error

    def _error_class(self, name: str, base: Any) -> type:
        def read(error: BaseException, attribute: str) -> Any:
            if id(error) not in self._borrowed_ids or attribute.startswith("_"):
                raise AttributeError(attribute)
            return self._ask_judge("getattr", error, attribute)

        return type(name, (self.decode(base),), {"__getattr__": read})

    def _stand_in(self, name: str, operators: list[str], likeness: Any, class_number: int) -> object:
        """`likeness` is the class that it must pass for, and the value too if that is an immutable one."""
        parts: tuple[Any, ...] = self.decode(likeness) or (None,)
        passes_for, value = parts[0], parts[1:]
        key = (class_number, passes_for, *operators)
        made: list[object] = []
        if key not in self._stand_in_classes:
            members = _forwarding_members(name, operators, self._ask_judge)
            members |= _class_members(
                name, operators, lambda *more: self._ask_judge("operate", more[0], made[0], *more[1:])
            )
            if value:
                members["__getattribute__"] = _read_past_the_base
            elif passes_for is not None:
                members["__class__"] = property(lambda _: passes_for)
            self._stand_in_classes[key] = type(name, (passes_for,) if value else (), members)
        made.append((passes_for if value else object).__new__(self._stand_in_classes[key], *value))
        return made[0]


def _traits(kind: type) -> list[str]:
    """What the judge must know of a class besides its operators."""
    own = {name for base in kind.__mro__ if base not in _BUILT_IN_BASES for name in vars(base)}
    traits = [f"own {_WITHHELD[name]}" for name in own & _WITHHELD.keys()]
    traits += [name for name in ("get", "set", "set_name") if f"__{name}__" in own]
    facts = {
        "own ne": "__eq__" in own,
        "unhashable": kind.__hash__ is None,
        "abstract": type(kind).__instancecheck__ is not type.__instancecheck__,
        "sequence": kind.__flags__ & _SEQUENCE_FLAG,
        "mapping": kind.__flags__ & _MAPPING_FLAG,
    }
    return traits + [name for name, holds in facts.items() if holds]


def hash_of(value: Any) -> object:
    """`None` hashes differently in each process, so a named tuple that holds it leaves that to the judge."""
    if type(value).__hash__ is tuple.__hash__:
        row = tuple(tuple.__iter__(value))
        if any(item is None for item in row) and all(type(item) in _ATOMS for item in row):
            return (row,)
    return hash(value)


def _read_past_the_base(stand_in: Any, name: str) -> Any:
    """A named tuple's field may be called `count`, like a method of the tuple that stands in for it."""
    if name.startswith("__"):
        return object.__getattribute__(stand_in, name)
    raise AttributeError(name)


def _members_of(error: BaseException) -> tuple[tuple[str, object], ...]:
    members: dict[str, object] = {}
    # A student's own exception is a handle, whose members the judge asks for when it needs them.
    if type(error).__module__.partition(".")[0] in sys.stdlib_module_names:
        members = {**vars(error), "filename": getattr(error, "filename", None)}
    members["__notes__"] = tuple(map(str, vars(error).get("__notes__", ()))) or None
    return tuple((name, value) for name, value in members.items() if value is not None)


def _forwarding_members(name: str, operators: list[str], ask: Callable[..., Any]) -> dict[str, Any]:
    def forward(operator: str) -> Callable[..., Any]:
        return lambda self, *args: ask("operate", operator, self, *args)

    def leave(operator: str) -> Callable[..., Any]:
        return lambda self, kind, error, _: ask("operate", operator, self, kind, error, None)

    def wait(self: object) -> Any:
        while not (done := ask("operate", "await", self)):
            yield from __import__("asyncio").sleep(_PAUSE).__await__()
        return done[0]

    special: dict[str, Any] = {
        "call": lambda self, /, *args, **named: ask("call", self, args, tuple(named.items())),
        "exit": leave("exit"),
        "aexit": leave("aexit"),
        "await": wait,
        "deepcopy": lambda self, memo: ask("operate", "deepcopy", self),
        "get": lambda self, owner, kind=None: self if owner is None else _METHOD(self, owner),
        "dict": property(forward("dict")),
    }
    members = {
        f"__{operator}__": special.get(operator) or forward(operator)
        for operator in operators
        if operator not in _ABOUT_THE_BUILD
    }
    if "signature" in operators:
        members |= _function_members(name, lambda function: ask("operate", "signature", function))
    members["__delattr__"] = lambda self, attribute: ask("delattr", self, attribute)
    if "call" in operators:
        members["__doc__"] = property(lambda self: ask("getattr", self, "__doc__"))
    members["__getattr__"] = lambda self, attribute: ask("getattr", self, attribute)
    members["__setattr__"] = lambda self, attribute, value: ask("setattr", self, attribute, value)
    return members


class _WhenAsked:
    """A member of a class whose value only the judge has."""

    def __init__(self, fetch: Callable[[], object]) -> None:
        self._fetch = fetch

    def __get__(self, instance: object, owner: object = None) -> object:
        return self._fetch()


def _class_members(name: str, operators: list[str], ask: Callable[..., Any]) -> dict[str, Any]:
    """What lets `type(point)(1, 2)`, `match` and the functions of `dataclasses` work."""

    def construct(kind: type, /, *args: object, **named: object) -> object:
        return ask("new", args, tuple(named.items()))

    def fields() -> object:
        import dataclasses

        rows = [(field, object, dataclasses.field(init=init)) for field, init in ask("fields")]
        return vars(dataclasses.make_dataclass(name, rows))["__dataclass_fields__"]

    offered = {
        "new": {"__new__": construct, "__init__": lambda self, /, *args, **named: None},
        "fields": {"__dataclass_fields__": _WhenAsked(fields)},
        "match_args": {"__match_args__": _WhenAsked(lambda: ask("match_args"))},
    }
    return {key: member for word in operators for key, member in offered.get(word, {}).items()}


def _function_members(name: str, parameters_of: Callable[[object], Any]) -> dict[str, Any]:
    """What `inspect` reads. A default may hold the answer, so each is shown as `None`."""

    def signature(function: object) -> Any:
        import inspect

        parameter: Any = inspect.Parameter
        return inspect.Signature(
            [
                parameter(called, kind, default=None if optional else parameter.empty)
                for called, kind, optional in parameters_of(function)
            ]
        )

    def of_an_empty_function(member: str) -> property:
        return property(lambda self: getattr(eval(f"lambda {str(signature(self))[1:-1]}: None"), member))

    members = {
        member: of_an_empty_function(member) for member in ("__code__", "__defaults__", "__kwdefaults__")
    }
    members["__signature__"] = property(signature)
    if name == "function":
        members["__class__"] = property(lambda _: _PLAIN_FUNCTION)
    return members


def _home_of(function: Any) -> str | None:
    """Where any host finds this very function, if it is at the top of a module."""
    if not isinstance(function, _PLAIN_FUNCTION):
        return None
    scope, name = function.__globals__, function.__name__
    return f"{scope.get('__name__')}.{name}" if scope.get(name) is function else None


def find_in_library(module: str, name: str) -> Any:
    if (module, name) in plain_types.UNPATCHED:
        return plain_types.UNPATCHED[module, name]
    if module not in sys.modules:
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
    for name in ("Counter", "OrderedDict"):
        if isinstance(value, getattr(sys.modules.get("collections"), name, ())):
            return (getattr(sys.modules["collections"], name)(value),)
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
    if ("collections", "deque") in ancestors:
        return (sys.modules["collections"].deque(value),)
    return (value.tolist(),) if ancestors & {("numpy", "generic"), ("numpy", "ndarray")} else ()
