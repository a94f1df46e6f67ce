"""What of the machine's files a sandbox may read."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/alternatives")


@dataclass(frozen=True)
class View:
    """Read-only paths, and paths hidden even inside those. Where both apply, the deeper one wins."""

    visible: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()

    def showing(self, paths: Iterable[Path]) -> "View":
        return View(tuple(dict.fromkeys([*self.visible, *paths])), self.hidden)

    def hiding(self, paths: Iterable[Path]) -> "View":
        return View(self.visible, tuple(dict.fromkeys([*self.hidden, *(path.resolve() for path in paths)])))


@cache
def interpreter() -> str:
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


@cache
def library_folders() -> list[str]:
    """Where installed packages are. Entries that lead into a project, such as an editable one, stay out."""
    wanted = ("site-packages", "dist-packages")
    found = [entry for entry in sys.path if os.path.basename(entry) in wanted and os.path.isdir(entry)]
    return list(dict.fromkeys(map(os.path.realpath, found)))


@cache
def system_view() -> View:
    python = [os.path.realpath(sys.base_prefix), os.path.realpath(sys.base_exec_prefix), sys.base_prefix]
    paths = [*_SYSTEM, *_SYSTEM_FILES, *python, interpreter(), *library_folders()]
    return View().showing(Path(path) for path in paths if os.path.exists(path))
