"""Imports the student's modules without searching for them.

Every check imports them again, in a new fork, where the search costs more than running them does. So the
empty modules are made before the fork. Whenever anything is out of the ordinary, Python's own import is used.
"""

from __future__ import annotations

import _frozen_importlib as importing
import _frozen_importlib_external as machinery
import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

_open, _read, _close = os.open, os.read, os.close


class Shortcuts:
    def __init__(self, root: str, compiled: dict[str, tuple[bytes, CodeType]]) -> None:
        self._finders = list(sys.meta_path)
        # By name: the folder that it is found in, its source and code, and the module, which has not run.
        self._unused: dict[str, tuple[str, bytes, CodeType, ModuleType]] = {}
        for path, (source, code) in compiled.items():
            stem = path.removesuffix(".py").removesuffix("/__init__")
            parts = stem[len(root) + 1 :].split("/")
            has_rival = f"{stem}.py" in compiled and f"{stem}/__init__.py" in compiled
            if (
                all(map(str.isidentifier, parts))
                and parts[0] not in sys.stdlib_module_names
                and not has_rival
            ):
                spec: Any = machinery.spec_from_file_location(".".join(parts), path)
                self._unused[spec.name] = (
                    os.path.dirname(stem),
                    source,
                    code,
                    importing.module_from_spec(spec),
                )
        internals: Any = importing
        self._search, internals._find_and_load = internals._find_and_load, self._load

    def _load(self, name: str, import_: Any) -> Any:
        package, _, last = name.rpartition(".")
        if name not in self._unused or name in sys.modules:
            return self._search(name, import_)
        folder, source, code, module = self._unused.pop(name)
        if package and package not in sys.modules:
            import_(package)
        places = getattr(sys.modules.get(package), "__path__", ()) if package else sys.path
        ordinary = next(iter(places), None) == folder and sys.meta_path == self._finders
        if not ordinary or _thread._count() or name in sys.modules or not _holds(code.co_filename, source):
            return self._search(name, import_)
        spec: Any = module.__spec__
        sys.modules[name], spec._initializing = module, True
        try:
            exec(code, vars(module))
        except BaseException:
            sys.modules.pop(name, None)
            raise
        finally:
            spec._initializing = False
        if package:
            setattr(sys.modules[package], last, sys.modules[name])
        return sys.modules[name]


def _holds(path: str, source: bytes) -> bool:
    try:
        descriptor = _open(path, os.O_RDONLY)
        try:
            return _read(descriptor, len(source) + 1) == source
        finally:
            _close(descriptor)
    except OSError:
        return False
