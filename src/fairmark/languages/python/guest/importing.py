"""Imports the student's modules without searching for them.

Every check imports them again, and the search costs more than running them does. Whenever anything is out of
the ordinary, Python's own import is used.
"""

from __future__ import annotations

import _frozen_importlib as importing
import _frozen_importlib_external as machinery
import _thread
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fairmark.languages.python.guest.sources import Sources

_MODULE = type(sys)


class DirectImports:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._finders = list(sys.meta_path)
        # By name: the folder that it is found in, and what its module holds before it runs.
        self._known: dict[str, tuple[str, dict[str, Any]]] = {}
        root, compiled = sources.project, sources.compiled
        for path in compiled:
            stem = path.removesuffix(".py").removesuffix("/__init__")
            parts = stem[len(root) + 1 :].split("/")
            has_rival = f"{stem}.py" in compiled and f"{stem}/__init__.py" in compiled
            is_named = path.startswith(f"{root}/") and all(map(str.isidentifier, parts))
            if is_named and parts[0] not in sys.stdlib_module_names and not has_rival:
                spec: Any = machinery.spec_from_file_location(".".join(parts), path)
                self._known[spec.name] = stem.rpartition("/")[0], vars(importing.module_from_spec(spec))
        internals: Any = importing
        self._search, internals._find_and_load = internals._find_and_load, self._load

    def _load(self, name: str, import_: Any) -> Any:
        if name not in self._known or name in sys.modules:
            return self._search(name, import_)
        package, _, last = name.rpartition(".")
        folder, members = self._known[name]
        if package and package not in sys.modules:
            import_(package)
        places = getattr(sys.modules.get(package), "__path__", ()) if package else sys.path
        ordinary = next(iter(places), None) == folder and sys.meta_path == self._finders
        is_direct = ordinary and not _thread._count() and name not in sys.modules
        if not (code := is_direct and self._sources.unchanged_code(members["__file__"])):
            return self._search(name, import_)
        module = sys.modules[name] = _MODULE(name)
        vars(module).update(members)
        spec = members["__spec__"]
        if "__path__" in members:
            module.__path__ = spec.submodule_search_locations = [f"{folder}/{last}"]
        spec._initializing = True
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
