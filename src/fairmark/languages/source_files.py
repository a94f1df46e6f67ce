"""What each language tells about a source file, and the one rule for which files are a student's tests."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import ClassVar

from fairmark.decoding import source_text
from fairmark.languages import registry
from fairmark.languages.finding.folders import common_folder
from fairmark.languages.info import LanguageInfo
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.spelling import folded

# No more of a file is read to tell what it is.
_MOST_BYTES = 256 * 1024
TEST_FOLDERS = frozenset(("test", "tests"))

# A module's name, part by part.
Module = tuple[str, ...]


class SourceFile(ABC):
    """Facts found by patterns, so they need no compiler and hold for broken code. Names are folded."""

    language: ClassVar[LanguageInfo]

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        name = path.rpartition("/")[2]
        found = re.search(f"{self.language.suffix_pattern}(?![a-z])", name, re.IGNORECASE)
        self.stem = name[: found.start()] if found else name.partition(".")[0]
        # The one that it should have.
        known = (each for each in self.language.suffixes if found and each.lower() == found[0].lower())
        self.suffix = next(known, found[0].lower() if found else self.language.suffixes[0])

    @cached_property
    def text(self) -> str:
        return source_text(self.data[:_MOST_BYTES])

    @classmethod
    @abstractmethod
    def reference_modules(cls, paths: Sequence[str], assignment: Assignment) -> dict[str, Module]:
        """The name by which tests know each file of a reference."""

    @property
    @abstractmethod
    def package(self) -> Module:
        """Its package, as if imports started at the hand-in's root."""

    @property
    @abstractmethod
    def code(self) -> str:
        """Without comments and documentation."""

    @property
    @abstractmethod
    def declared(self) -> frozenset[str]:
        """The classes and functions that it offers to other files."""

    @property
    @abstractmethod
    def functions(self) -> Sequence[tuple[str, bool]]:
        """Each function or method, and whether its body is more than a placeholder."""

    @property
    @abstractmethod
    def uses(self) -> frozenset[str]:
        """Among them are the names of the files and folders that it needs."""

    @property
    def imported(self) -> frozenset[str]:
        """The words of its imports."""
        return self.uses

    @property
    @abstractmethod
    def is_program(self) -> bool: ...

    @abstractmethod
    def looks_like_a_test(self, in_test_folder: bool) -> bool: ...

    @classmethod
    def as_reference(cls, files: Files, folder: Path, graders: Path) -> Files:
        """With each source in the language's usual form. Raises CourseError if one cannot be read."""
        return files

    def adds_nothing_to(self, twin: "SourceFile") -> bool:
        """`twin` has the same folder and name, and another suffix."""
        return False

    def could_be(self, stem: str) -> bool:
        """Whether it would serve as the file of that name, once renamed."""
        return True


def reference_sources(files: Files, folder: Path, graders: Path) -> Files:
    """`files` of a reference, as read from `folder`."""
    for language in registry.built_in().values():
        if any(path.endswith(language.suffixes[1:]) for path in files):
            files = registry.file_type(language).as_reference(files, folder, graders)
    return files


def redundant(sources: Sequence[SourceFile]) -> list[SourceFile]:
    """Of one file in two forms, the one that need not be graded."""
    forms: dict[tuple[str, str], dict[str, SourceFile]] = {}
    for source in sources:
        forms.setdefault((source.path.rpartition("/")[0], source.stem), {})[source.suffix] = source
    pairs = (permutations(found.values(), 2) for found in forms.values())
    spare = (next((one for one, twin in pair if one.adds_nothing_to(twin)), None) for pair in pairs)
    return [source for source in spare if source]


def asked_stems(assignment: Assignment) -> frozenset[str]:
    """The folded names of the files that the reference has or a golden case runs."""
    mains = (*assignment.main, *(main for case in assignment.cases for main in case.main))
    paths = [path.rpartition(".")[0] for path in assignment.reference_paths]
    paths += [without_suffix(main, assignment) for main in mains]
    names = (name.replace(".", "/").rpartition("/")[2] for name in paths)
    return frozenset(folded(name) for name in names if folded(name) and name not in ("__init__", "conftest"))


def own_tests(sources: Sequence[SourceFile], asked: Collection[str] = ()) -> list[SourceFile]:
    """What looks like a test, unless the assignment asks for it or the work uses it."""
    wrapper = common_folder(source.path for source in sources)
    suspects = [
        source
        for source in sources
        if folded(source.stem) not in asked
        and source.looks_like_a_test(not TEST_FOLDERS.isdisjoint(source.path[len(wrapper) :].split("/")))
    ]
    return unused(suspects, by=set(sources) - set(suspects))


def unused(sources: Sequence[SourceFile], by: Iterable[SourceFile]) -> list[SourceFile]:
    """Those that `by` does not use, even through one another."""
    waiting: dict[str, list[SourceFile]] = {}
    for source in sources:
        waiting.setdefault(folded(source.stem), []).append(source)
    users = list(by)
    while users and waiting:
        for name in users.pop().uses & waiting.keys():
            users += waiting.pop(name)
    return [source for source in sources if folded(source.stem) in waiting]


def used_by_others(sources: Iterable[SourceFile]) -> set[str]:
    return {name for source in sources for name in source.uses - {folded(source.stem)}}


def without_suffix(main: str, assignment: Assignment) -> str:
    return main.rpartition(".")[0] if registry.is_source(main, assignment) else main
