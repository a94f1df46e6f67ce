"""Keeps imports working that name the folders around the work, such as `from src.model import Board`.

Those folders are stripped. Each such import gets the very module that the tests know by its shorter name.
"""

from __future__ import annotations

import _frozen_importlib_external as machinery
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_import = builtins.__import__


class Wrappers:
    def __init__(self, root: str, folders: Sequence[str], own: Sequence[str]) -> None:
        """Make it before `root` is on the path, so that a library wins over a folder of its name."""
        self._root = root
        self._folders = list(folders)
        self._heads = [
            (name, place)
            for place, name in enumerate(folders)
            if name not in (*own, *sys.stdlib_module_names) and not machinery.PathFinder.find_spec(name)
        ]
        builtins.__import__ = self._load

    def _load(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        parts = name.split(".") if name else []
        if level and globals and str(globals.get("__file__")).startswith(self._root):
            package = globals.get("__package__") or ""
            if level == len(list(filter(None, package.split(".")))) + 1:
                return _import(name, fromlist=fromlist) if name else self._package(len(self._folders))
        for head, place in self._heads if parts and not level else ():
            shared = min(len(parts), len(self._folders) - place)
            if head == parts[0] and parts[:shared] == self._folders[place : place + shared]:
                rest = ".".join(parts[shared:])
                module = _import(rest, fromlist=fromlist) if rest else self._package(place + shared)
                return module if fromlist else self._package(place + 1)
        return _import(name, globals, locals, fromlist, level)

    def _package(self, depth: int) -> Any:
        """Stands for the package that the first `depth` folders lead to."""

        def member(name: str) -> Any:
            if depth < len(self._folders):
                if name == self._folders[depth]:
                    return self._package(depth + 1)
            elif not name.startswith("__") and (self._has(f"{name}.py") or self._has(name)):
                return _import(name)
            elif self._has("__init__.py") and name != "__path__":
                initial = _import("__init__")
                if name == "__all__" and not hasattr(initial, name):
                    return [public for public in vars(initial) if not public.startswith("_")]
                return getattr(initial, name)
            raise AttributeError(name)

        package = type(sys)(self._folders[depth - 1])
        vars(package)["__getattr__"] = member
        return package

    def _has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self._root, name))
