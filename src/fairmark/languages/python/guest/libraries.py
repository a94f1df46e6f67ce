"""Imports libraries once, before the forks, and lets each fork use them as if it had imported them itself."""

from __future__ import annotations

import _thread
import os
import stat
import sys

# A fork closes or replaces the descriptors below this one.
_FIRST_KEPT, _MOST_KEPT = 64, 192
# The files that libraries hold open: descriptor, path, flags and position.
_held: list[tuple[int, str, int, int]] = []


def warm(names: list[str]) -> None:
    """What fails here fails again in the check that needs it, and is reported there."""
    if sys.platform != "linux" or all(name in sys.stdlib_module_names for name in names):
        _import(names)
        return
    fillers = [os.open(os.devnull, os.O_RDONLY)]
    while fillers[-1] < _FIRST_KEPT - 1:
        fillers.append(os.dup(fillers[0]))
    _import(names)
    for descriptor in fillers:
        os.close(descriptor)
    _held[:] = filter(None, map(_describe, range(_FIRST_KEPT, _FIRST_KEPT + _MOST_KEPT)))


def _import(names: list[str]) -> None:
    threaded = set()
    for name in names:
        parent, _, last = name.rpartition(".")
        top, threads = name.partition(".")[0], _threads()
        try:
            if top not in threaded:
                __import__(parent or last, fromlist=[last] if parent else [])
        except (Exception, SystemExit):
            continue
        if _threads() - threads:
            threaded.add(top)
    # A thread does not survive the fork, so each fork must import its library anew.
    for name in [name for name in sys.modules if name.partition(".")[0] in threaded]:
        del sys.modules[name]


def _threads() -> set[object]:
    """Those that last, and not a timer that is about to end."""
    threading = sys.modules.get("threading")
    running = threading.enumerate() if threading and _thread._count() else ()
    return {thread for thread in running if thread.daemon and not hasattr(thread, "interval")}


def _describe(descriptor: int) -> tuple[int, str, int, int] | None:
    import fcntl

    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            return None
        path = os.readlink(f"/proc/self/fd/{descriptor}")
        return descriptor, path, fcntl.fcntl(descriptor, fcntl.F_GETFL), os.lseek(descriptor, 0, os.SEEK_CUR)
    except OSError:
        return None


def reopen_files() -> None:
    """In a fork. Forks share a file's position, so one check would move it for the next."""
    for descriptor, path, flags, position in _held:
        try:
            own = os.open(path, flags)
        except OSError:
            # It was in the scratch folder, which has been emptied since.
            own = os.open(os.devnull, os.O_RDWR)
        os.lseek(own, position, os.SEEK_SET)
        os.dup2(own, descriptor, inheritable=False)
        os.close(own)
