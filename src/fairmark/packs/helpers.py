"""Follows test files to the helper code and the drivers that they need."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import PurePosixPath

from fairmark.kinds.pytest.loader import NOT_TESTS
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.spelling import folded
from fairmark.packs.outline import UNNAMED, outline

_SOURCES = (".py", ".java")


class Helpers:
    """Paths are under graders/NAME. It reads the code and runs none of it."""

    def __init__(self, graders: Files, assignment: Assignment, submission_modules: Collection[str]) -> None:
        self._submission_modules = submission_modules
        self._drivers = {f"drivers/{path}" for path in assignment.drivers if path.endswith(_SOURCES)}
        self._code = {
            path for path in graders if path.endswith(_SOURCES) and path.partition("/")[0] not in NOT_TESTS
        } - assignment.provided.keys()
        self._outlines = {path: outline(path, graders[path]) for path in self._code | self._drivers}

    def needed_by(self, files: Iterable[str], drivers: Iterable[str] = ()) -> set[str]:
        """These files and drivers, with all the code that they lead to."""
        return _reached([*files, *self._drivers_called(drivers)], self._next_files)

    def only_for_hidden(
        self, packed: set[str], visible: Collection[str], hidden: set[str]
    ) -> dict[str, list[str]]:
        """What each packed file defines that hidden tests use and visible ones do not.

        Names are matched by their spelling alone, whatever file defines them.
        """
        packed = packed & self._code
        start = {UNNAMED}.union(
            *(
                (name for name in self._outlines[path].defined if "test" in name.lower())
                for path in packed.intersection(visible)
            )
        )
        shown = self._names_reached(start, packed)
        own = [self._outlines[path].names for path in hidden & self._code - packed]
        secret = self._names_reached(set().union(*own), packed) - shown
        return {
            path: names for path in sorted(packed) if (names := sorted(self._outlines[path].defined & secret))
        }

    def _names_reached(self, start: set[str], files: set[str]) -> set[str]:
        tables = [self._outlines[path].uses for path in files]
        return _reached(start, lambda name: [used for table in tables for used in table.get(name, ())])

    def _next_files(self, path: str) -> Iterator[str]:
        if (found := self._outlines.get(path)) is None:
            return
        if path in self._drivers:
            # Java's drivers are compiled together, whereas a Python one stands alone.
            yield from self._drivers_called(found.names if path.endswith(".java") else ())
        elif path.endswith(".java"):
            names = found.names
            yield from (p for p in self._code if p.endswith(".java") and PurePosixPath(p).stem in names)
        else:
            folders = PurePosixPath(path).parents
            beside = (str(folder / name) for folder in folders for name in ("conftest.py", "__init__.py"))
            yield from self._code.intersection(beside)
            yield from self._code.intersection(
                f for name in found.imports for f in self._files_of(name, path)
            )
            yield from self._drivers_called(found.texts)

    def _files_of(self, module: str, importer: str) -> Iterator[str]:
        parts = module.lstrip(".").split(".")
        folders = list(PurePosixPath(importer).parents)
        if level := len(module) - len(module.lstrip(".")):
            folders = folders[level - 1 : level]
        elif parts[0] in self._submission_modules:
            return
        for folder in folders:
            for depth in range(1, len(parts) + 1):
                stem = folder.joinpath(*parts[:depth])
                yield from (f"{stem}.py", f"{stem}/__init__.py")

    def _drivers_called(self, names: Iterable[str]) -> list[str]:
        wanted = {_driver_name(name) for name in names}
        return [path for path in self._drivers if _driver_name(path) in wanted]


def _driver_name(path: str) -> str:
    return folded(path.rpartition("/")[2].removesuffix(".py").removesuffix(".java"))


def _reached(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = set(), list(start)
    while waiting:
        if (item := waiting.pop()) not in found:
            found.add(item)
            waiting += following(item)
    return found
