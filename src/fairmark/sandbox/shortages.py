"""Whether the machine could give a sandbox all that the limits promise. If not, a failure says nothing."""

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from fairmark.model.assignment import Limits
from fairmark.sandbox.scratch import Scratch

MEGABYTE = 1024 * 1024
OPEN_FILES = 1024
SPARE_THREADS = 64
# Under a higher limit on processes, nobody's are counted.
_AMPLE_PROCESSES = 4096
# A JVM reserves this much address space beside its heap.
_RESERVED_MB = 2048
_CGROUPS = Path("/sys/fs/cgroup")
_COUNTERS = {
    (
        "pids.events",
        "max",
    ): "The container or service that runs fairmark allows no more processes.",
    ("memory.events", "oom_kill"): "The machine ran out of memory, and ended a process. Try fewer --jobs.",
}


class Shortages:
    """Watches the machine from the moment when a sandbox opens."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._refusals = _refusals()

    def first(self, limits: Limits) -> str | None:
        return next(self._found(limits), None)

    def _found(self, limits: Limits) -> Iterator[str]:
        if self._scratch.least_room() < limits.disk_mb * MEGABYTE:
            yield (
                f"The temporary disk lacks room for the {limits.disk_mb:g} MB that a check may write. "
                "Free some space, set TMPDIR to a folder on another disk, or lower disk_mb."
            )
        for flag, what in _low_ceilings(limits, self._scratch.owner):
            yield f"This machine allows too little for a check: {what}. Raise `ulimit {flag}`."
        yield from (reason for reason, count in _refusals().items() if count > self._refusals[reason])


def _low_ceilings(limits: Limits, owner: int | None) -> Iterator[tuple[str, str]]:
    if sys.platform == "win32":
        return
    try:
        import resource
    except ImportError:
        return

    def is_below(kind: int, needed: float, which: int = 1) -> bool:
        return 0 <= resource.getrlimit(kind)[which] < needed

    if is_below(resource.RLIMIT_NOFILE, OPEN_FILES):
        yield "-n", f"fewer than {OPEN_FILES} open files"
    if is_below(resource.RLIMIT_NPROC, _AMPLE_PROCESSES) and sys.platform == "linux":
        from fairmark.sandbox.landlock import threads_of_this_user

        taken = threads_of_this_user() if owner is None else 0
        if is_below(resource.RLIMIT_NPROC, taken + limits.processes + SPARE_THREADS):
            yield "-u", "too few processes"
    if is_below(resource.RLIMIT_FSIZE, limits.disk_mb * MEGABYTE):
        yield "-f", f"files of less than {limits.disk_mb:g} MB"
    if is_below(resource.RLIMIT_CPU, limits.seconds):
        yield "-t", f"less than {limits.seconds:g} s"
    if is_below(resource.RLIMIT_DATA, limits.memory_mb * MEGABYTE):
        yield "-d", f"less than {limits.memory_mb:g} MB of memory"
    if is_below(resource.RLIMIT_AS, (limits.memory_mb + _RESERVED_MB) * MEGABYTE, which=0):
        yield "-v", "too little address space"


def _refusals() -> dict[str, int]:
    """How often the kernel has held our control groups to their limits."""
    counts = dict.fromkeys(_COUNTERS.values(), 0)
    for path, key, reason in counters():
        with contextlib.suppress(OSError, ValueError):
            counts[reason] += int(dict(map(str.split, path.read_text().splitlines())).get(key, 0))
    return counts


@cache
def counters() -> list[tuple[Path, str, str]]:
    try:
        groups = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    except OSError:
        return []
    own = [_CGROUPS / controller / path.lstrip("/") for _, controller, path in groups]
    folders = {folder for group in own for folder in (group, *group.parents)}
    return [
        (folder / name, key, reason)
        for folder in folders
        for (name, key), reason in _COUNTERS.items()
        if folder.is_relative_to(_CGROUPS) and os.path.exists(folder / name)
    ]
