"""Which files the instructor's tests open, so that a pack holds those and the cache heeds them."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from fairmark.cache_folder import cache_folder
from fairmark.model.assignment import Assignment
from fairmark.sandbox.view import system_view

_MACHINE = tuple(map(Path, ("/proc", "/dev", "/sys", "/etc")))
# The last is a cluster worker's copy of the course.
_PASSING = ("__pycache__", "fairmark-box-", "fairmark-course-")


def watch_opened_files() -> set[str]:
    """The set grows for the rest of this process's life, which in a judge's fork is one job."""
    opened: set[str] = set()

    def note(event: str, args: tuple[object, ...]) -> None:
        # What a test only writes to, such as its log, cannot change a verdict.
        if event == "open" and isinstance(args[2], int) and args[2] & os.O_WRONLY:
            return
        if event in ("open", "sqlite3.connect") and isinstance(args[0], str | bytes | os.PathLike):
            opened.add(os.path.abspath(os.fsdecode(args[0])))

    sys.addaudithook(note)
    return opened


def watch_listed_folders() -> set[str]:
    """Without the folders that an import searches."""
    listed: set[str] = set()

    def note(event: str, args: tuple[object, ...]) -> None:
        if event in ("os.listdir", "os.scandir") and isinstance(args[0], str | bytes | os.PathLike):
            importing = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            listed.update(() if importing else [os.path.abspath(os.fsdecode(args[0]))])

    sys.addaudithook(note)
    return listed


def lasting(opened: Iterable[str]) -> set[str]:
    """The files that are neither the machine's nor a run's own. A compiled module stands for its source."""
    known = [Path(__file__).parents[1], cache_folder(), *system_view().visible, *_MACHINE]
    prefixes = tuple(os.path.join(folder, "") for folder in known)
    paths = (_source_of(path) for path in opened if not path.startswith(prefixes))
    return {path for path in paths if not any(word in path for word in _PASSING)}


def _source_of(path: str) -> str:
    folder, name = os.path.split(path)
    if os.path.basename(folder) != "__pycache__":
        return path
    return os.path.join(os.path.dirname(folder), f"{name.partition('.')[0]}.py")


def outside(used: set[str], assignment: Assignment) -> frozenset[str]:
    """What the tests used that is neither the assignment's nor the machine's, such as a shared helper."""
    loaded = [vars(module) for module in list(sys.modules.values()) if type(module) is type(sys)]
    modules: list[str] = [members.get("__file__") or "" for members in loaded]
    own = [assignment.course / folder / assignment.name for folder in ("graders", "fixtures", "reference")]
    package = Path(__file__).parents[1]
    known = [*own, assignment.goldens, package, cache_folder(), *system_view().visible, *_MACHINE]
    prefixes = tuple(os.path.join(os.path.realpath(folder), "") for folder in known)
    # A link in the grader's folder may lead out of it. Libraries are many, and are not asked.
    libraries = tuple(os.path.join(folder, "") for folder in (sys.prefix, sys.base_prefix, package))
    paths = {os.path.realpath(p) for p in (*used, *modules) if p and not p.startswith(libraries)}
    return frozenset(
        path
        for path in paths
        if not os.path.join(path, "").startswith(prefixes) and not any(word in path for word in _PASSING)
    )
