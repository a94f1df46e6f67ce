"""The modules that an assignment asks for, and which of them a student's file is."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from fairmark.languages import registry
from fairmark.languages.finding.folders import common_folder
from fairmark.languages.info import LanguageInfo
from fairmark.languages.source_files import Module, SourceFile, asked_stems, without_suffix
from fairmark.model.assignment import Assignment
from fairmark.model.spelling import folded


@dataclass(frozen=True)
class Place:
    # The folder that holds what the reference has at its top.
    home: str
    # Folded.
    module: Module
    # The outer packages that the reference has around this module, and the student has not.
    lacks: Module = ()


@lru_cache(maxsize=1)
def _declared(files: tuple[tuple[str, bytes], ...], languages: tuple[LanguageInfo, ...]) -> frozenset[str]:
    sources = [source for each in languages for source in registry.source_files(dict(files), each)]
    return frozenset(name for one in sources if not one.looks_like_a_test(False) for name in one.declared)


class Wanted:
    """Made from the reference's paths, so that a student pack chooses as its course does."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.languages = registry.known(assignment)
        self.stems = asked_stems(assignment)
        self.mains = {folded(without_suffix(main, assignment).rpartition("/")[2]) for main in assignment.main}
        # As the reference spells each.
        self.spelling: dict[Module, Module] = {}
        self.headers: set[str] = set()
        for language in self.languages.values():
            if paths := [path for path in assignment.reference_paths if language.owns(path)]:
                if language.header_suffixes and all(path in assignment.provided for path in paths):
                    # Then the work is in the headers, as a template is.
                    paths = [p for p in assignment.reference_paths if language.reads(p) and p not in paths]
                    self.headers |= {folded(PurePosixPath(path).stem) for path in paths}
                kind = registry.file_type(language)
                for path, parts in kind.reference_modules(paths, assignment).items():
                    is_test = kind(path, b"").looks_like_a_test(parts[0] in ("test", "tests"))
                    if path not in assignment.provided and parts[-1] != "__init__" and not is_test:
                        self.spelling[tuple(map(folded, parts))] = parts
        # Any project may have a main program, so that tells where the work is only if nothing else does.
        programs = {(main,) for main in self.mains}
        self.telling = (self.spelling.keys() - programs) or programs
        self._modules = self.telling | programs
        self._packages = {module[0] for module in self.spelling if len(module) > 1}
        self._tails = {module[n:]: module for module in self.spelling for n in range(1, len(module))}

    @cached_property
    def declared(self) -> frozenset[str]:
        """The reference's classes and functions. A student pack has none."""
        return _declared(tuple(self._assignment.reference.items()), tuple(self.languages.values()))

    def tells(self, module: Module) -> bool:
        return module in self.telling or module[0] in self._packages

    def place(self, source: SourceFile, stem: str) -> Place | None:
        """By the whole of a module's name, or else by its outer package, or else by its end."""
        if stem == "__init__" and not (source.declared or source.uses):
            return None
        parts = source.package if stem == "__init__" else (*source.package, stem)
        names = tuple(map(folded, parts))
        starts = range(len(names))

        def home(start: int) -> str:
            return common_folder([source.path, "".join(f"{part}/" for part in parts[:start])])

        whole = [n for n in starts if names[n:] in self._modules]
        packaged = [n for n in reversed(starts) if names[n] in self._packages]
        for n in [*(n for n in whole if names[n:] in self.telling), *packaged, *whole]:
            return Place(home(n), names[n:])
        for n in starts:
            if module := self._tails.get(names[n:]):
                return Place(home(n), module, self.spelling[module][: n - len(names)])
        return None
