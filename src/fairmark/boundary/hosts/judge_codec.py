"""The judge's side of the wire. It believes nothing that the host says without checking its shape."""

from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.boundary.hosts import lending
from fairmark.boundary.libraries import library_name
from fairmark.boundary.proxies.failed_imports import FailedImport, fault_of
from fairmark.boundary.proxies.objects import RemoteClass, RemoteFunction, RemoteModule
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import is_remote, traits
from fairmark.languages.wire import plain_types
from fairmark.languages.wire.codec import Codec

_MOST_HANDLES = 1_000_000
_ATOMS = frozenset((type(None), bool, int, float, str, bytes))


class TooManyHandles(Exception):
    """One check has been given more of the student's objects than the judge will hold."""


class JudgeCodec(Codec):
    def __init__(self, attempt: Attempt, registry: ProxyRegistry, mirrors: bool) -> None:
        super().__init__(-1)
        self._registry = registry
        self._attempt = attempt
        self._graders = attempt.examination.assignment.graders
        self.mirrors = mirrors
        self._as_lent: dict[int, tuple[Any, Any]] = {}
        self._proxies: dict[int, object] = {}
        self._kept: list[object] = []
        self._lent_classes: dict[type, int] = {}
        # These are keyed by the proxy's id.
        self.hashes: dict[int, int] = {}
        self.member_names: dict[int, str] = {}
        self.messages: dict[int, str] = {}
        # By the host's hash, so that objects that hash alike there do so here.
        self._own_hashes: dict[int, int] = {}

    def bind(self, proxy: object, handle: int) -> object:
        if type(handle) is not int:
            raise ValueError("not a handle")
        if len(self._kept) > _MOST_HANDLES:
            raise TooManyHandles
        self._proxies[handle] = proxy
        self._kept.append(proxy)
        self.handles[id(proxy)] = handle
        return proxy

    @property
    def shares_containers(self) -> bool:
        return bool(self._links)

    def is_lent(self, value: object) -> bool:
        return id(value) in self._export_ids

    def lent(self) -> list[object]:
        return list(self._exported.values())

    def proxies(self) -> list[object]:
        return list(self._kept)

    def hash_from(self, answer: Any) -> int:
        """An object that hashes as a tuple with `None` in it sends its hash and that tuple."""
        theirs, ours = (int(answer[0]), hash(answer[1])) if type(answer) is tuple else (int(answer),) * 2
        return self._own_hashes.setdefault(theirs, ours)

    def before_change(self, key: int, container: Any, snapshot: Any) -> None:
        if key < 0:
            self._as_lent.setdefault(id(container), (container, snapshot))

    def undo_changes(self) -> None:
        """A list at the top of a test file must reach the next check as its author wrote it."""
        for container, snapshot in self._as_lent.values():
            plain_types.refill(container, snapshot)
        self._as_lent.clear()

    def unbound(self, values: tuple[object, ...]) -> list[object]:
        """The proxies that the next message would hold and that this host has not yet been asked for."""
        self._just_seen = {key for key, link in self._links.items() if not link.changed()}
        changed = (link.container for key, link in self._links.items() if key not in self._just_seen)
        pending: list[Any] = [values, *changed]
        seen, found = set(map(id, pending)), []
        for container in pending:
            items = container if type(container) is tuple else plain_types.contents(container)
            for item in () if type(items) is bytes else items:
                kind = type(item)
                if (
                    kind in _ATOMS
                    or id(item) in seen
                    or id(item) in self.handles
                    or id(item) in self._link_ids
                ):
                    continue
                seen.add(id(item))
                if kind is tuple or kind is frozenset or plain_types.is_container(item):
                    pending.append(item)
                elif kind is FailedImport or is_remote(item):
                    found.append(item)
                elif issubclass(kind, BaseException):
                    pending.append(item.args)
                elif self.mirrors and id(item) not in self._export_ids:
                    pending.append(lending.likeness(item, self._graders))
        return found

    def encode_other(self, value: Any, hashed: bool) -> Any:
        if type(value) is FailedImport:
            raise fault_of(value)
        if name := library_name(value):
            return ["library", *name]
        if not lending.can_lend(value):
            raise unsupported(self._attempt, f"a {type(value).__name__} as a value")
        key, is_new = self.export(value)
        kind = type(value)
        if issubclass(kind, BaseException):
            known = kind if self.mirrors else _nearest_known(kind)
            return ["exception", key, self.encode(known), [*map(self.encode, value.args)], str(value)]
        if not self.mirrors:
            return ["test", key, kind.__name__, lending.lent_operators(value, self._graders)]
        if kind is type and issubclass(value, BaseException):
            base = next(parent for parent in value.__bases__ if issubclass(parent, BaseException))
            return ["error class", key, value.__name__, self.encode(base)]
        if not is_new:
            return ["test", key]
        likeness = self.encode(lending.likeness(value, self._graders))
        return [
            "test",
            key,
            kind.__name__,
            lending.lent_operators(value, self._graders),
            likeness,
            self._number_of(kind),
        ]

    def _number_of(self, kind: type) -> int:
        """Two of the test's classes may have one name."""
        return self._lent_classes.setdefault(kind, len(self._lent_classes))

    def decode_other(self, tag: str, fields: list[Any]) -> Any:
        handle = fields[0]
        if tag == "object":
            return self._object(*fields)
        if tag == "exception":
            return self._exception(*fields)
        if handle in self._proxies and tag in ("class", "function", "module"):
            return self._proxies[handle]
        if tag == "class":
            return self.bind(self._class(*fields[1:]), handle)
        if tag == "function":
            return self.bind(self._function(*fields[1:]), handle)
        if tag == "module":
            return self.bind(RemoteModule(_name(fields[1])), handle)
        raise ValueError("unknown tag")

    def _function(self, name: str, home: str | None = None) -> object:
        """A test file may hold this function already, from another host."""
        function = RemoteFunction(_name(name))
        known = function if home is None else self._registry.functions.setdefault(_name(home), function)
        return function if id(known) in self.handles else known

    def _class(self, module: str, name: str, bases: list[Any], operators: list[str], own: list[str]) -> type:
        key, parents = (_name(module), _name(name)), [self.decode(base) for base in bases]
        known = self._registry.classes.get(key)
        # A function that makes a class, such as `namedtuple`, may give different ones the same name.
        is_alike = known is not None and traits(known) == frozenset(operators)
        if known is not None and is_alike and id(known) not in self.handles:
            return known
        kind = self._registry.new_class(*key, parents, operators, own)
        if "<locals>" not in name:
            self._registry.classes.setdefault(key, kind)
        return kind

    def _object(self, handle: int, kind_tree: Any, name: str | None, hashed: Any) -> object:
        kind = self.decode(kind_tree)
        if handle not in self._proxies:
            if not isinstance(kind, RemoteClass):
                kind = self._registry.new_class("builtins", "object", [], [], [])
            proxy = _instance(kind)
            if name is not None:
                proxy = self._registry.members.setdefault((id(kind), _name(name)), proxy)
                self.member_names[id(proxy)] = f"{kind.__name__}.{_name(name)}"
            self.bind(proxy, handle)
        if hashed is not None:
            self.hashes[id(self._proxies[handle])] = self.hash_from(self.decode(hashed))
        return self._proxies[handle]

    def _exception(
        self, handle: int, kind_tree: Any, arg_trees: list[Any], message: str, hashed: Any = None
    ) -> object:
        kind, args = self.decode(kind_tree), tuple(self.decode(tree) for tree in arg_trees)
        if handle not in self._proxies:
            if isinstance(kind, RemoteClass):
                error = _instance(kind, *args)
            elif issubclass(kind, BaseException) and not issubclass(kind, self._registry.signals):
                error = _built_in_error(kind, args)
            else:
                raise ValueError("not an exception")
            self.bind(error, handle)
        if hashed is not None:
            self.hashes[id(self._proxies[handle])] = self.hash_from(self.decode(hashed))
        self.messages[id(self._proxies[handle])] = "" if message is None else str.__str__(message)
        return self._proxies[handle]


def _nearest_known(kind: type) -> type:
    return next(k for k in kind.__mro__ if plain_types.BUILT_IN.get(k.__name__) is k or library_name(k))


def _instance(kind: Any, *args: object) -> Any:
    if not issubclass(kind, BaseException):
        return object.__new__(kind)
    error = kind.__new__(kind)
    BaseException.args.__set__(error, args)  # type: ignore[attr-defined]
    return error


def _built_in_error(kind: type[BaseException], args: tuple[object, ...]) -> BaseException:
    try:
        return kind(*args)
    except (TypeError, ValueError):
        error = kind.__new__(kind)
        error.args = args
        return error


def _name(text: object) -> str:
    if type(text) is not str:
        raise ValueError("not a name")
    return text[:200].replace("\0", "").encode(errors="replace").decode()
