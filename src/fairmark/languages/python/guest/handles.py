"""How the student's objects cross as handles, and the test's objects the other way."""

from __future__ import annotations

import builtins
import sys

from fairmark.languages.python.guest.borrowed import METHOD, PLAIN_FUNCTION, first_stand_in, stand_in
from fairmark.languages.wire import plain_types
from fairmark.languages.wire.codec import Codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FUNCTIONS = (PLAIN_FUNCTION, METHOD, type(len), type(str.upper))
_ATOMS = (type(None), bool, int, float, str, bytes)
_hash = hash
_NONE_HASHES_ALIKE = sys.version_info >= (3, 12)
_MANY_ITEMS = 5000
_LONGEST_CHAIN = 8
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
        self._stand_in_classes: dict[tuple[object, ...], type] = {}

    def new_message(self) -> dict[str, Any]:
        self._items_left = _MANY_ITEMS
        return super().new_message()

    def before_encoding(self, count: int) -> None:
        before, self._items_left = self._items_left, self._items_left - count
        if before > 0 >= self._items_left:
            self._announce()

    def encode_other(self, value: Any, hashed: bool) -> Any:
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
            self._borrowed[key], self.handles[id(value)] = value, key
        return self._borrowed[key]

    def about(self, error: BaseException) -> tuple[object, ...]:
        """What an exception, and those that led to it, hold besides their arguments."""
        chain, entries = [error], []
        for found in chain:
            links = found.__cause__, found.__context__
            chain += [link for link in links if link is not None and len(chain) < _LONGEST_CHAIN]
            members = _members_of(found)
            if id(found) not in self.handles and (members or any(link is not None for link in links)):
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
            if id(error) not in self.handles or attribute.startswith("_"):
                raise AttributeError(attribute)
            return self._ask_judge("getattr", error, attribute)

        return type(name, (self.decode(base),), {"__getattr__": read})

    def _stand_in(self, name: str, operators: list[str], likeness_tree: Any, class_number: int) -> object:
        likeness: tuple[Any, ...] = self.decode(likeness_tree) or (None,)
        key = (class_number, likeness[0], *operators)
        if key in self._stand_in_classes:
            return stand_in(self._stand_in_classes[key], likeness)
        first = first_stand_in(name, operators, likeness, self._ask_judge)
        self._stand_in_classes[key] = type(first)
        return first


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
    """Before Python 3.12, `None` hashes differently in each process. The judge hashes a key that holds it."""
    if _NONE_HASHES_ALIKE:
        return hash(value)
    keys: list[object] = []

    def noting(key: object) -> int:
        keys.append(key)
        return _hash(key)

    own, builtins.hash = builtins.hash, noting
    try:
        number = _hash(value)
    finally:
        builtins.hash = own
    # What its `__hash__` hashed last, or the tuple that it is.
    for key in (*keys[-1:], value):
        atoms: list[object] = []
        plain = _plain_key(key, atoms)
        if (
            any(atom is None for atom in atoms)
            and all(type(a) in _ATOMS for a in atoms)
            and _hash(plain) == number
        ):
            return number, plain
    return number


def _plain_key(key: object, atoms: list[object]) -> object:
    """With built-in tuples and frozen sets in place of their subclasses."""
    kinds: tuple[Any, ...] = (tuple, frozenset)
    for kind in kinds:
        if issubclass(type(key), kind):
            return kind([_plain_key(item, atoms) for item in kind.__iter__(key)])
    atoms.append(key)
    return key if type(key) in _ATOMS else None


def _members_of(error: BaseException) -> tuple[tuple[str, object], ...]:
    members: dict[str, object] = {}
    # A student's own exception is a handle, whose members the judge asks for when it needs them.
    if type(error).__module__.partition(".")[0] in sys.stdlib_module_names:
        members = {**vars(error), "filename": getattr(error, "filename", None)}
    members["__notes__"] = tuple(map(str, vars(error).get("__notes__", ()))) or None
    return tuple((name, value) for name, value in members.items() if value is not None)


def _home_of(function: Any) -> str | None:
    """Where any host finds this very function, if it is at the top of a module."""
    if not isinstance(function, PLAIN_FUNCTION):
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
