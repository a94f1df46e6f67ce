"""One view of folders on disk, archives and commits: a tree whose files are read on demand."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from fairmark.intake import limits
from fairmark.intake.names import escapes, is_junk, parts_of, repaired

# "unsafe" is an entry whose path would leave the hand-in; "special" is a device, socket or pipe.
Kind = Literal["file", "folder", "link", "special", "unsafe"]


def _no_bytes(limit: int) -> bytes:
    return b""


@dataclass(frozen=True)
class Node:
    name: str
    kind: Kind
    size: int = 0
    # Returns at most that many bytes, whatever `size` claims.
    read: Callable[[int], bytes] = _no_bytes
    children: Callable[[], list["Node"]] = list
    on_disk: Path | None = None

    def renamed(self, name: str) -> "Node":
        return replace(self, name=name)


def disk_node(path: Path) -> Node:
    """Describe `path` itself, never what it links to."""
    status = path.lstat()
    name = repaired(path.name)
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    if stat.S_ISLNK(status.st_mode) or junction:
        return Node(name, "link")
    if stat.S_ISDIR(status.st_mode):
        return Node(name, "folder", children=partial(_disk_children, path), on_disk=path)
    if stat.S_ISREG(status.st_mode):
        return Node(name, "file", status.st_size, partial(_read_disk, path), on_disk=path)
    return Node(name, "special")


def file_names(nodes: Iterable[Node]) -> Iterator[str]:
    """Of the files at any depth, junk apart. None is read."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if is_junk(node.name):
            continue
        if node.kind == "folder":
            waiting += node.children()
        else:
            yield node.name


def tree(entries: Iterable[Node]) -> list[Node]:
    """Arrange nodes whose names are whole paths into folders. Files of one name are all kept."""
    return _arranged([(parts_of(entry.name), entry) for entry in entries])


def _arranged(entries: list[tuple[list[str], Node]]) -> list[Node]:
    nodes: list[Node] = []
    folders: dict[str, list[tuple[list[str], Node]]] = {}
    for parts, entry in entries:
        if not parts:
            continue
        # An unsafe entry stays under its first folder, so that in a class's archive it hits one student.
        if entry.kind != "folder" and (escapes(entry.name) or len(parts) > limits.PATH_PARTS):
            entry = Node(entry.name, "unsafe")
        if entry.kind == "unsafe" and (len(parts) == 1 or parts[0] == ".." or entry.name[0] == "/"):
            nodes.append(entry)
        elif len(parts) == 1 and entry.kind != "folder":
            nodes.append(entry.renamed(parts[0]))
        elif parts[0] != "..":
            folders.setdefault(parts[0], []).append((parts[1:], entry))
    nodes += [Node(name, "folder", children=partial(_arranged, inner)) for name, inner in folders.items()]
    return sorted(nodes, key=lambda node: node.name)


def _disk_children(folder: Path) -> list[Node]:
    nodes = sorted(map(disk_node, folder.iterdir()), key=lambda node: node.name)
    # Unpacking a zip from Windows on another system leaves files named model\board.py.
    flattened = [node for node in nodes if "/" in node.name]
    return [node for node in nodes if "/" not in node.name] + tree(flattened)


def _read_disk(path: Path, limit: int) -> bytes:
    def without_following(name: str, flags: int) -> int:
        return os.open(name, flags | getattr(os, "O_NOFOLLOW", 0))

    with open(path, "rb", opener=without_following) as stream:
        return stream.read(min(limit, os.fstat(stream.fileno()).st_size))
