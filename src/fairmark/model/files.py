"""A tree of files held in memory, and writing that never leaves half a file."""

import hashlib
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

# Keys are relative paths with forward slashes.
Files: TypeAlias = Mapping[str, bytes]


def read_tree(folder: Path) -> dict[str, bytes]:
    """Read a folder of the instructor's. Students' folders go through `intake`, which trusts nothing."""
    found: dict[str, bytes] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        # As text, which is several times as fast as `Path`: the cache's key reads all of fairmark.
        inner = os.path.relpath(parent, folder).replace(os.sep, "/")
        for name in names:
            if name != ".DS_Store":
                with open(os.path.join(parent, name), "rb", buffering=0) as file:
                    found[name if inner == "." else f"{inner}/{name}"] = file.read()
    return dict(sorted(found.items()))


def write_tree(folder: Path, files: Files) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def fingerprint(files: Files) -> str:
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(f"{name!a} {len(data)}\n".encode())
        digest.update(data)
    return digest.hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only when the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".fairmark-{os.getpid()}-{threading.get_ident()}-{id(path)}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)
