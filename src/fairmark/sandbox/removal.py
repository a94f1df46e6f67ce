"""Removes what a program has left, whatever its modes and however deep."""

import os
import stat
from pathlib import Path


def unlock(folder: Path | str) -> None:
    os.chmod(folder, 0o700)


def remove(path: Path) -> None:
    try:
        is_folder = stat.S_ISDIR(path.lstat().st_mode)
    except FileNotFoundError:
        return
    if is_folder:
        empty(path)
        path.rmdir()
    else:
        path.unlink()


def empty(folder: Path) -> None:
    """Moves nested folders up instead of descending, so that no depth of nesting can stop it."""
    unlock(folder)
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            unlock(entry.path)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    unlock(inner.path)
                    os.rename(inner.path, folder / os.urandom(8).hex())
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)
