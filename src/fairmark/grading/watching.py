"""Waits for a student to save their work. It polls, which works alike on every system and disk."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fairmark.intake import names

_LEAST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5
# Waiting takes about this share of a core, however many files there are.
_SHARE_OF_A_CORE = 0.03

_Stamps = dict[str, tuple[int, int, int]]


def changes(path: Path, ignored: Path | None) -> Iterator[None]:
    """Yields at once, and then whenever files have changed and come to rest."""
    path, ignored = path.resolve(), ignored and ignored.resolve()
    checked = _stamps(path, ignored)
    while True:
        yield
        before, pause = checked, _LEAST_PAUSE
        while True:
            time.sleep(pause)
            began = time.process_time()
            now = _stamps(path, ignored)
            idle_pause = min(_LONGEST_PAUSE, (time.process_time() - began) / _SHARE_OF_A_CORE)
            pause = max(_LEAST_PAUSE, idle_pause if now == checked else 0)
            # An editor may remove a file for a moment as it saves it.
            if now == before and now != checked and path.exists():
                break
            before = now
        checked = now


def _stamps(path: Path, ignored: Path | None) -> _Stamps:
    found = {}
    for file in _files(path, ignored):
        with suppress(OSError):
            status = os.lstat(file)
            found[file] = status.st_mtime_ns, status.st_size, status.st_ino
    return found


def _files(path: Path, ignored: Path | None) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    for parent, folders, files in os.walk(path):
        skipped = names.environment_parts([*folders, *files])
        folders[:] = [f for f in folders if _is_work(f) and f not in skipped and Path(parent, f) != ignored]
        yield from (os.path.join(parent, name) for name in files if _is_work(name))


def _is_work(name: str) -> bool:
    is_editors_own = name.startswith((".", "#")) or name.endswith("~")
    return not (is_editors_own or names.is_junk(name) or names.is_compiled(name))
