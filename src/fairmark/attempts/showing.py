"""Writes values for a student to read. It runs none of the student's code, and its work is bounded."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

from fairmark.languages.wire import tables
from fairmark.model.text import shortened

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+| id='\d+'")
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
_LONGEST_INTEGER_BITS = 10_000


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


def show(value: object, name_remote: Callable[[Any], str | None], room: int) -> str:
    """Like `repr` in about `room` characters, with sets sorted. `name_remote` names the student's objects."""
    kind = type(value)
    if kind is str or kind is bytes:
        return shortened(repr(value[:room]), room)  # type: ignore[index]
    if kind is int and value.bit_length() > _LONGEST_INTEGER_BITS:  # type: ignore[attr-defined]
        return "<a very large integer>"
    if kind in (int, float, bool, type(None)):
        return repr(value)
    if kind in _BRACKETS:
        return _show_container(value, name_remote, room, ())
    if (name := name_remote(value)) is not None:
        return name
    if isinstance(value, type):
        return value.__name__
    if kind.__module__ == "collections" and kind.__name__ in (
        "deque",
        "OrderedDict",
        "Counter",
        "defaultdict",
    ):
        inner: Any = value
        items = dict(inner) if isinstance(inner, dict) else list(inner)
        return f"{kind.__name__}({show(items, name_remote, room)})"
    if tables.is_table(value) and kind.__name__.endswith(("DataFrame", "Series")):
        return _show_table(value, name_remote, room)
    try:
        return shortened(without_addresses(repr(value)), room).replace("\0", "")
    except Exception:
        return f"<{kind.__name__}>"


def _show_table(table: Any, name_remote: Callable[[Any], str | None], room: int) -> str:
    """As the call that makes it. Rows past the room are not read."""
    top = table.iloc[: room // 2 + 1]
    columns = islice(top.items(), room // 4 + 1)
    data = top.tolist() if table.ndim == 1 else {name: column.tolist() for name, column in columns}
    text = show(data, name_remote, room)
    if type(top.index).__name__ != "RangeIndex" or top.index.tolist() != [*range(len(top))]:
        text += f", index={show(top.index.tolist(), name_remote, room // 2)}"
    return f"{type(table).__name__}({text})"


def _show_container(
    value: Any, name_remote: Callable[[Any], str | None], room: int, within: tuple[int, ...]
) -> str:
    kind = type(value)
    if id(value) in within or len(within) > 20:
        return "…"
    if kind in (set, frozenset) and not value:
        return "set()"

    def item(inner: object) -> str:
        if type(inner) in _BRACKETS:
            return _show_container(inner, name_remote, room, (*within, id(value)))
        return show(inner, name_remote, max(room, 20))

    parts = []
    for entry in islice(_in_order(value), max(room, 0)):
        if room <= 0:
            break
        parts.append(f"{item(entry[0])}: {item(entry[1])}" if kind is dict else item(entry))
        room -= len(parts[-1]) + 2
    tail = ["…"] if len(parts) < len(value) else [""] if kind is tuple and len(parts) == 1 else []
    return _BRACKETS[kind][0] + ", ".join(parts + tail).rstrip() + _BRACKETS[kind][1]


def _in_order(value: Any) -> Any:
    if type(value) is dict:
        return value.items()
    if type(value) in (set, frozenset) and len(value) <= 10_000 and all(map(_is_sortable, value)):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    return value


def _is_sortable(value: Any) -> bool:
    return type(value) in (int, float, str, bool) or (type(value) is tuple and all(map(_is_sortable, value)))
