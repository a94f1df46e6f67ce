"""Inputs and answers as JSON, and when a submission's answer counts as the reference's."""

import json
import math
import re
from collections import deque
from dataclasses import dataclass
from typing import Any

from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import running_session
from fairmark.languages.wire import plain_types

_COLLECTIONS: dict[str, Any] = {"list": list, "set": set, "frozenset": frozenset}
_SEQUENCES = (list, tuple, deque)
_MEMBER = re.compile(r"\w+\.\w+")
# Sums that are taken in another order differ by less than this.
_TOLERANCE, _NEAR_ZERO = 1e-9, 1e-12


class NotData(Exception):
    """Its argument is the name of a type that cannot be recorded."""


@dataclass(frozen=True, repr=False)
class Member:
    """A member of one of the submission's enums, such as CellStatus.HIT."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Raised:
    """An exception, known by its class. The words of its message are the student's choice."""

    name: str

    def __repr__(self) -> str:
        return self.name


def text_of(tree: object) -> str:
    return json.dumps(tree, ensure_ascii=False, separators=(",", ":"))


def encode(value: Any, *, answer: bool = False) -> Any:
    """A tuple is an array, and what JSON lacks is an object with one key. Only answers may be errors."""
    if answer and type(named := _named(value)) in (Member, Raised):
        return {type(named).__name__.lower(): named.name}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, dict):
        return {"dict": [encode(item, answer=answer) for item in value.items()]}
    if isinstance(value, (*_SEQUENCES, set, frozenset)):
        items = [encode(item, answer=answer) for item in value]
        if isinstance(value, set | frozenset):
            return {"set" if isinstance(value, set) else "frozenset": sorted(items, key=text_of)}
        return items if isinstance(value, tuple) else {"list": items}
    if type(value) is bytes:
        return {"bytes": value.hex()}
    if not is_remote(value) and (parts := plain_types.value_parts(value)):
        return {parts[0]: encode(parts[1])}
    raise NotData(type(value).__name__)


def decode(tree: Any) -> Any:
    if type(tree) is list:
        return tuple(map(decode, tree))
    if type(tree) is not dict:
        return tree
    [(tag, content)] = tree.items()
    if tag in ("member", "raised"):
        return (Member if tag == "member" else Raised)(content)
    if tag == "bytes":
        return bytes.fromhex(content)
    if tag == "dict" or tag in _COLLECTIONS:
        return _COLLECTIONS.get(tag, dict)(decode(content))
    return plain_types.build_value(tag, list(decode(content)))


def matches(expected: Any, actual: Any) -> bool:
    """Like `==`, but a list is as good as a tuple, floats have a tolerance, and True is not 1."""
    if type(expected) is Raised:
        return any(kind.__name__ == expected.name for kind in error_classes(actual))
    if type(expected) is Member:
        return bool(_named(actual) == expected)
    if type(expected) in (list, tuple):
        alike = isinstance(actual, _SEQUENCES) and len(actual) == len(expected)
        return alike and all(map(matches, expected, _exactly(actual, len(expected))))
    if type(expected) in (set, frozenset):
        return isinstance(actual, set | frozenset) and set(map(_named, actual)) == expected
    if type(expected) is dict:
        items = {_named(key): item for key, item in actual.items()} if isinstance(actual, dict) else None
        return items is not None and items.keys() == expected.keys() and all(
            matches(item, items[key]) for key, item in expected.items()
        )  # fmt: skip
    if (type(expected) is bool) != (type(actual) is bool):
        return False
    if type(expected) is float and type(actual) in (int, float) and abs(actual) < 1e308:
        return math.isclose(expected, actual, rel_tol=_TOLERANCE, abs_tol=_NEAR_ZERO)
    if type(expected) is float and math.isnan(expected):
        return type(actual) is float and math.isnan(actual)
    return bool(actual == expected)


def error_classes(value: object) -> tuple[type, ...]:
    """The class of an exception, or an exception class itself, and then its ancestors."""
    kind: Any = value if issubclass(type(value), type) else type(value)
    return tuple(k for k in kind.__mro__ if issubclass(k, Exception))


def _exactly(items: Any, count: int) -> list[object]:
    """A student's own kind of list may give fewer items than its length says."""
    iterator, nothing = iter(items), object()
    return [next(iterator, nothing) for _ in range(count)]


def _named(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_named, value))
    if classes := error_classes(value):
        # Java's own exceptions go by their Python names, which submissions in both languages can match.
        return Raised(next(kind for kind in classes if not kind.__module__.startswith("java.")).__name__)
    label = running_session().narrator.label(value) if is_remote(value) else None
    return Member(label) if label and _MEMBER.fullmatch(label) else value
