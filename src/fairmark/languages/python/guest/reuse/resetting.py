"""Takes the student's modules out of a host, and tells whether it is as good as new."""

from __future__ import annotations

import builtins
import gc
import io
import os
import sys
import warnings

from fairmark.languages.python.guest import interpreter
from fairmark.languages.python.guest.reuse.reach import OF_SYS, Reach
from fairmark.languages.python.guest.reuse.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fairmark.languages.python.guest.sources import Sources

# A test can send their values to code that never imports them. Those of the second kind lead anywhere.
_CROSSING, _FAR_REACHING = ("collections", "fractions", "uuid"), ("numpy", "pathlib")
_HARMLESS_EXTRAS = {
    "reflection": ("is_async", "bound", "special_member", "library_names", "inherited", "own_members"),
    "watching": ("watch", "capture"),
}
_REPLACED_BY_US = (
    *((builtins, name) for name in ("input", "open", "__import__")),
    *((io, "open"), (os, "read"), (warnings, "showwarning")),
)
_MADE_ANEW = ("argv", "stdin", "stdout", "stderr")
_FUNCTION = type(lambda: 0)
# Memory that has been freed may stay with the process, and would count against the next check.
_MOST_GROWTH_KB = 12 * 1024


class Resetter:
    """Made before any of the student's code runs, and before the fork where there is one."""

    def __init__(self, sources: Sources) -> None:
        paths = [path[len(sources.root) :].removesuffix(".py") for path in sources.compiled]
        self._own = {"fairmark", *sources.own, *(part for path in paths for part in path.split(os.sep))}
        self.reach = Reach([code for _, code in sources.compiled.values()], self._own - {"fairmark"})
        self.is_possible = self.reach.contains_any and sys.modules.keys().isdisjoint(_FAR_REACHING)
        if self.is_possible:
            loaded = self.reach.libraries.union(name for name in _CROSSING if name in sys.modules)
            of_sys = [vars(sys)[name] for name in OF_SYS.difference(_MADE_ANEW)]
            self._snapshot = Snapshot({"builtins", *loaded} - {"sys"}, of_sys)

    def start(self) -> None:
        """In the host, once it is ready for its first check."""
        self._modules, self._finders = dict(sys.modules), dict(sys.path_importer_cache)
        self._sys, self._path, self._arguments = dict(vars(sys)), [*sys.path], [*sys.argv]
        self._replaced = [(vars(module), name, vars(module)[name]) for module, name in _REPLACED_BY_US]
        self._peak_kb = _peak_kb()
        gc.freeze()

    def reset(self) -> bool:
        """Nothing else may hold an object of the student's. Finalisers run here."""
        for name in sys.modules.keys() - self._modules.keys():
            if name.partition(".")[0] not in self._own:
                return False
            del sys.modules[name]
        sys.modules["__main__"] = self._modules["__main__"]
        self._snapshot.empty_caches()
        self._undo_our_changes()
        gc.collect()
        self._undo_our_changes()
        kinds = set(map(type, gc.get_objects()))
        has_survivors = _FUNCTION in kinds or any(issubclass(kind, type) for kind in kinds)
        is_alike = len(vars(sys)) == len(self._sys) and len(sys.modules) == len(self._modules)
        is_small = _peak_kb() - self._peak_kb < _MOST_GROWTH_KB
        return is_alike and is_small and not has_survivors and self._snapshot.is_unchanged()

    def _undo_our_changes(self) -> None:
        """Those that running a whole program makes, and capturing its output."""
        vars(sys).update(self._sys)
        sys.path[:], sys.argv = self._path, [*self._arguments]
        sys.path_importer_cache.clear()
        sys.path_importer_cache.update(self._finders)
        for members, name, original in self._replaced:
            members[name] = original
        interpreter.stop_counting_frames()


def is_undone_by_a_reset(extra: str, function: str) -> bool:
    """Watching changes the handlers of `logging`, if that is loaded."""
    package, _, module = extra.rpartition(".")
    is_harmless = package == "fairmark.languages.python.guest" and function in _HARMLESS_EXTRAS.get(
        module, ()
    )
    return is_harmless and not (module == "watching" and "logging" in sys.modules)


def _peak_kb() -> int:
    """It is loaded wherever memory has a limit."""
    resource = sys.modules.get("resource") if sys.platform == "linux" else None
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss if resource else 0
