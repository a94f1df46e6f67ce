"""Follows test files to the helper code and the drivers that they need."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import PurePosixPath

from fairmark.kinds.pytest.finding import NOT_TESTS
from fairmark.languages.capabilities.packing import UNNAMED, packing_of_file
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.spelling import folded


class Helpers:
    """Paths are under graders/NAME. It reads the code and runs none of it."""

    def __init__(self, graders: Files, assignment: Assignment, submission_modules: Collection[str]) -> None:
        self._assignment = assignment
        self._submission_modules = submission_modules
        self._packing = {path: packing for path in graders if (packing := packing_of_file(path, assignment))}
        self._drivers = {f"drivers/{path}" for path in assignment.drivers} & self._packing.keys()
        self._code = {
            path for path in self._packing if path.partition("/")[0] not in NOT_TESTS
        } - assignment.provided.keys()
        self._outlines = {
            path: self._packing[path].outline(graders[path]) for path in self._code | self._drivers
        }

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
        if found := self._outlines.get(path):
            packing, is_driver = self._packing[path], path in self._drivers
            yield from self._drivers_called(packing.drivers(found, is_driver))
            if is_driver:
                yield from packing.included(path, found) & self._drivers
            else:
                yield from packing.helpers(path, found, self._code, self._submission_modules)

    def _drivers_called(self, names: Iterable[str]) -> list[str]:
        wanted = {self._driver_name(name) for name in names}
        return [path for path in self._drivers if self._driver_name(path) in wanted]

    def _driver_name(self, path: str) -> str:
        name = PurePosixPath(path)
        return folded(name.stem if packing_of_file(path, self._assignment) else name.name)


def _reached(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = set(), list(start)
    while waiting:
        if (item := waiting.pop()) not in found:
            found.add(item)
            waiting += following(item)
    return found
