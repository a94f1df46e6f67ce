"""Values to JSON trees and back, with mutable containers kept the same on both sides."""

from __future__ import annotations

from sys import getrefcount

from fairmark.languages.wire import plain_types, tables
from fairmark.languages.wire.identity import same_items
from fairmark.languages.wire.plain_types import contents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NATIVE = frozenset((type(None), bool, str, float))
_DECODED = _NATIVE | {int}
_HANDLES = frozenset(("object", "class", "function", "module"))
_INT_LIMIT = 1 << 63
_MOST_HEX_DIGITS = 1 << 20


class _Link:
    __slots__ = ("container", "is_table", "seen")

    def __init__(self, container: Any) -> None:
        self.container = container
        self.is_table = type(container) is not list and tables.is_table(container)
        self.seen = contents(container)

    def changed(self) -> bool:
        now = self.container if type(self.container) is list else contents(self.container)
        if type(now) is bytes:
            return bool(now != self.seen)
        return not (tables.same_contents if self.is_table else same_items)(now, self.seen)

    def references(self) -> int:
        # A view of an array is in use for as long as the array is.
        if type(self.seen) is bytes and getattr(self.container, "base", None) is not None:
            return 0
        return getrefcount(self.container)


_UNUSED = _Link([]).references()


def _large_integer(value: int) -> list[str]:
    if len(digits := f"{value:x}") > _MOST_HEX_DIGITS:
        raise OverflowError("too large an integer")
    return ["int", digits]


class Codec:
    """One side's state. A subclass says how the things that are not data cross."""

    def __init__(self, sign: int) -> None:
        self._sign = sign
        self._last_id = 0
        self._links: dict[int, _Link] = {}
        self._link_ids: dict[int, int] = {}
        # The links that were found unchanged in preparing the next message, which need no second look.
        self._just_seen: set[int] = set()
        # The peer's id for each of its objects, by the `id` of what stands for it here.
        self.handles: dict[int, int] = {}
        self._exported: dict[int, Any] = {}
        self._export_ids: dict[int, int] = {}

    def encode_other(self, value: Any, hashed: bool) -> Any:
        raise NotImplementedError

    def decode_other(self, tag: str, fields: list[Any]) -> Any:
        raise NotImplementedError

    def before_change(self, key: int, container: Any, snapshot: Any) -> None:
        """Called when the peer is about to change a linked container."""

    def before_encoding(self, count: int) -> None:
        """Called with the number of items in each collection."""

    def export(self, value: object) -> tuple[int, bool]:
        """The id by which the peer names this object of ours, and whether it is new."""
        known = self._export_ids.get(id(value))
        if known is not None:
            return known, False
        key = self._export_ids[id(value)] = self._next_id()
        self._exported[key] = value
        return key, True

    def new_message(self) -> dict[str, Any]:
        """Start a message with the news about linked containers. Its values are encoded after this."""
        if not self._links:
            return {}
        changed, dropped = [], []
        unchanged, self._just_seen = self._just_seen, set()
        for key, link in list(self._links.items()):
            if key not in unchanged and link.changed():
                link.seen = contents(link.container)
                changed.append([key, self._encode_items(link)])
            if link.references() == _UNUSED:
                dropped.append(key)
                self._forget(key)
                # The containers inside it may now be unused too.
                link.container = link.seen = None
        return {"changed": changed, "dropped": dropped} if changed or dropped else {}

    def read_message(self, message: dict[str, Any], field: str) -> Any:
        """Apply a message's news, and decode the value under `field` (`args` is a list of values)."""
        for key, items in message.get("changed", ()):
            link = self._links[key]
            self.before_change(key, link.container, link.seen)
            self._fill(link, items)
        value = self._decode_each(message[field]) if field == "args" else self.decode(message.get(field))
        for key in message.get("dropped", ()):
            self._forget(key)
        return value

    def encode_at_once(self, values: tuple[Any, ...], nested: bool = False) -> list[Any] | None:
        """The usual arguments: atoms, the peer's objects, and tuples of those. None for any others."""
        trees: list[Any] = []
        for value in values:
            kind = type(value)
            if kind in _NATIVE or (kind is int and -_INT_LIMIT <= value < _INT_LIMIT):
                trees.append(value)
            elif id(value) in self.handles:
                trees.append(["yours", self.handles[id(value)]])
            elif kind is tuple and not nested and (items := self.encode_at_once(value, True)) is not None:
                trees.append(["tuple", items])
            else:
                return None
        return trees

    def encode(self, value: Any, hashed: bool = False) -> Any:
        kind = type(value)
        if kind in _NATIVE:
            return value
        if kind is int:
            return value if -_INT_LIMIT <= value < _INT_LIMIT else _large_integer(value)
        if id(value) in self.handles:
            return ["yours", self.handles[id(value)]]
        if kind is tuple or kind is frozenset:
            self.before_encoding(len(value))
            hashed = hashed or kind is frozenset
            return [
                kind.__name__,
                [item if type(item) in _NATIVE else self.encode(item, hashed) for item in value],
            ]
        if kind is bytes:
            return ["bytes", value.hex()]
        if kind is list or plain_types.is_container(value):
            return self._encode_container(value)
        if kind is type and plain_types.BUILT_IN.get(name := value.__name__) is value:
            return ["type", name]
        if (known := plain_types.value_parts(value)) and not (
            self._sign > 0 and plain_types.is_long_range(value)
        ):
            return ["value", known[0], [self.encode(part) for part in known[1]]]
        return self.encode_other(value, hashed)

    def decode(self, tree: Any) -> Any:
        if type(tree) in _DECODED:
            return tree
        if type(tree) is not list:
            raise ValueError("not a value")
        tag, *fields = tree
        if tag == "tuple":
            # Not `map`, whose recursion would be on the C stack.
            items = fields[0]
            return (
                tuple([one if type(one) in _DECODED else self.decode(one) for one in items]) if items else ()
            )
        if tag == "yours":
            return self._exported[fields[0]]
        if tag == "link":
            return self._links[fields[0]].container
        if tag in _HANDLES:
            return self.decode_other(tag, fields)
        if plain_types.is_container_tag(tag):
            return self._decode_container(tag, *fields)
        if tag == "table":
            key, items = self._new_key(fields[0]), [self.decode(item) for item in fields[1]]
            return self._link(key, tables.build(items)).container
        if tag == "frozenset":
            return frozenset([self.decode(item) for item in fields[0]])
        if tag == "view":
            return plain_types.build_view(self._links[fields[0]].container, *fields[1:])
        if tag == "bytes":
            return bytes.fromhex(fields[0])
        if tag == "int" and len(fields[0]) <= _MOST_HEX_DIGITS:
            return int(fields[0], 16)
        if tag == "type":
            return plain_types.BUILT_IN[fields[0]]
        if tag == "value":
            value = plain_types.build_value(fields[0], [self.decode(part) for part in fields[1]])
            if self._sign < 0 and plain_types.is_long_range(value):
                raise ValueError("too long a range")
            return value
        return self.decode_other(tag, fields)

    def _decode_each(self, trees: list[Any]) -> list[Any]:
        return [tree if type(tree) in _DECODED else self.decode(tree) for tree in trees]

    def _next_id(self) -> int:
        self._last_id += self._sign
        return self._last_id

    def _encode_container(self, container: Any) -> list[Any]:
        if (key := self._link_ids.get(id(container))) is not None:
            return ["link", key]
        if type(container).__name__ == "ndarray" and container.base is not None:
            for key, link in self._links.items():
                if not link.is_table and (place := plain_types.place_in(link.container, container)):
                    return ["view", key, *place]
        key = self._next_id()
        if (link := self._link(key, container)).is_table:
            return ["table", key, self._encode_items(link)]
        setting = [self.encode(part) for part in plain_types.container_setting(container)]
        return [type(container).__name__, key, self._encode_items(link), *setting]

    def _decode_container(self, tag: str, key: int, items: list[Any], *setting: Any) -> Any:
        container = plain_types.build_container(tag, [self.decode(part) for part in setting], items)
        self._fill(self._link(self._new_key(key), container), items)
        return container

    def _new_key(self, key: int) -> int:
        if key in self._links or key * self._sign >= 0:
            raise ValueError("not a new container")
        return key

    def _link(self, key: int, container: Any) -> _Link:
        link = self._links[key] = _Link(container)
        self._link_ids[id(container)] = key
        return link

    def _forget(self, key: int) -> None:
        del self._link_ids[id(self._links.pop(key).container)]

    def _encode_items(self, link: _Link) -> list[Any]:
        encode, container, items = self.encode, link.container, link.seen
        self.before_encoding(plain_types.size_of(container))
        if type(items) is bytes:
            return [encode(items)]
        if isinstance(container, dict):
            pairs = zip(items, items[len(items) // 2 :], strict=False)
            return [tree for key, item in pairs for tree in (encode(key, True), encode(item))]
        hashed = 2 + items[1] if link.is_table else len(items) if type(container) is set else 0
        return [encode(item, True) for item in items[:hashed]] + [encode(item) for item in items[hashed:]]

    def _fill(self, link: _Link, trees: list[Any]) -> None:
        items = [tree if type(tree) in _DECODED else self.decode(tree) for tree in trees]
        if type(link.seen) is bytes:
            plain_types.refill(link.container, b"".join(items))
        else:
            plain_types.refill(
                link.container, items[::2] + items[1::2] if isinstance(link.container, dict) else items
            )
        link.seen = contents(link.container)
