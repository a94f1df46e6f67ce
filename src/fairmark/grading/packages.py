"""A digest of the installed packages, any of which a test or a student may import."""

import hashlib
import itertools
import os
import sys
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from fairmark.sandbox.view import library_folders

# Of a package with more files than this, the deepest are known only through the installer's record of them.
_MOST_PER_PACKAGE = 100
_OWN = Path(__file__).resolve().parents[1]


def installed_digest() -> str:
    """By names, sizes and times, which a reinstall changes even under one version. Contents would be slow."""
    digest = hashlib.sha256()
    for folder in library_folders():
        for package in filter(_is_installed, _entries(folder)):
            stamps = itertools.islice(_stamps(package), _MOST_PER_PACKAGE)
            digest.update(ascii(list(stamps)).encode())
    # Tests can also import from editable installs and PYTHONPATH. What they use there is heeded file by
    # file, so this only has to notice a module that arrives.
    modules = [entry.path for folder in _other_folders() for entry in _entries(folder) if _is_module(entry)]
    digest.update(ascii(modules).encode())
    return digest.hexdigest()


def own_digest(without: Collection[str]) -> str:
    """The same of fairmark's files, apart from these folders."""
    parts = [list(_stamps(entry)) for entry in _entries(str(_OWN)) if entry.name not in without]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _other_folders() -> list[str]:
    """Without the working folder and the script's, which depend on how fairmark was started."""
    starts = {os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0])), str(_OWN.parent)}
    return sorted(set(map(os.path.abspath, sys.path)) - starts - set(library_folders()))


def _is_installed(entry: os.DirEntry[str]) -> bool:
    """A package, a module, or an installer's record. Not another program's working folder."""
    return entry.name.isidentifier() or "." in entry.name


def _is_module(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(".py") or os.path.exists(os.path.join(entry, "__init__.py"))


def _stamps(package: os.DirEntry[str]) -> Iterator[tuple[str, int, int]]:
    waiting = deque([package])
    while waiting:
        entry = waiting.popleft()
        try:
            if entry.is_dir():
                waiting += _entries(entry.path)
                yield entry.name, 0, 0
            else:
                status = entry.stat()
                yield entry.name, status.st_size, status.st_mtime_ns
        except OSError:
            continue


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if entry.name != "__pycache__"), key=lambda e: e.name)
    except OSError:
        return []
