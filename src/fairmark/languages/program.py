"""Joins a submission's files: which type a name means, and what each type inherits."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.structure import Structure
from fairmark.languages.declarations import Declaration, Unit, dotted
from fairmark.languages.finding.folders import common_folder, under
from fairmark.languages.finding.ranking import set_aside_words
from fairmark.languages.parsing import source_texts
from fairmark.model.files import Files
from fairmark.model.spelling import folded

# Far beyond any honest program; they keep cycles and endless chains cheap.
_MOST_ANCESTORS = 64
_MOST_LOOKUPS = 256
_LINE = re.compile(r", line=\d+")


@dataclass(frozen=True)
class Lineage:
    # The type itself, then its ancestors within the submission, nearest first.
    own: tuple[Declaration, ...]
    # The simple names of its ancestors from libraries.
    foreign: tuple[str, ...]

    @property
    def ancestors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(each.name for each in self.own[1:]), *self.foreign]))


class Program:
    def __init__(self, files: Files, language: str, home: str = "") -> None:
        rules = capability(language, Structure)
        assert rules, "The caller asks first whether the language has the capability."
        self.rules = rules
        at_home = frozenset(path.partition("/")[0].partition(".")[0] for path in under(home, files))
        self.units = {unit.file: _as_seen_from(home, at_home, unit) for unit in _read(files, language, rules)}
        self._modules = {unit.namespace: unit for unit in self.units.values() if unit.module}
        self._folder_sizes = Counter(file.rpartition("/")[0] for file in self.units)
        self._addresses: dict[str, Declaration] = {}
        self._by_name: dict[str, Declaration] = {}
        self.declarations: list[Declaration] = []
        everything = [each for unit in self.units.values() for each in unit.declarations]
        for each in sorted(everything, key=self._precedence):
            if self._addresses.setdefault(dotted(self.units[each.file].namespace, each.path), each) is each:
                self._addresses.setdefault(self.qualified_name(each), each)
                self._by_name.setdefault(each.name, each)
                self.declarations.append(each)

    @cached_property
    def outline(self) -> str:
        """A digest of all that is declared, which an edit inside a method leaves as it is."""
        units = (replace(unit, text="") if unit.is_read else unit for unit in self.units.values())
        return hashlib.sha256(_LINE.sub("", ascii([*units])).encode()).hexdigest()

    def qualified_name(self, declaration: Declaration) -> str:
        if declaration.kind == "module":
            return declaration.path
        namespace = self.units[declaration.file].namespace
        if self.rules.files_are_modules and _has_own_file(declaration):
            namespace = namespace.rpartition(".")[0]
        return dotted(namespace, declaration.path)

    def named(self, name: str) -> Declaration | None:
        """The type that an author's simple or dotted name means."""
        package, _, simple = name.rpartition(".")
        found = self._at(name) if package else self._by_name.get(name)
        if found or not simple[:1].islower():
            return found
        modules = [unit.module for unit in self._modules.values() if unit.module]
        for each in modules if self.rules.files_are_modules else self.declarations:
            same_package = package in ("", self.qualified_name(each).rpartition(".")[0])
            if same_package and folded(each.name) == folded(simple):
                return each
        return None

    def lineage(self, declaration: Declaration) -> Lineage:
        visited: set[int] = set()
        order: list[Declaration] = []
        foreign: list[str] = []

        def visit(current: Declaration) -> None:
            visited.add(id(current))
            # Reversed twice, so that a shared base comes after all that inherit from it.
            for written in reversed(current.bases[:_MOST_ANCESTORS]):
                base = self._base(current, written)
                if isinstance(base, str):
                    foreign[:0] = self.rules.library_lineage(base.rpartition(".")[2])
                elif id(base) not in visited and len(visited) < _MOST_ANCESTORS:
                    visit(base)
            order.append(current)

        visit(declaration)
        return Lineage(tuple(reversed(order)), tuple(foreign))

    def _base(self, child: Declaration, written: str) -> Declaration | str:
        unit = self.units[child.file]
        head, _, rest = written.partition(".")
        imported = dotted(unit.imports.get(head, head), rest)
        nested = dotted(unit.namespace, child.path.rpartition(".")[0], written)
        local = dotted(unit.namespace, written)
        whole = [dotted(each, written) for each in unit.wildcards[:_MOST_ANCESTORS]]
        for address in (imported, local) if head in unit.imports else (nested, local, *whole, written):
            if (found := self._at(address)) and found is not child:
                return found
        # A search path can be bent in ways that no reader of the source can follow.
        namesake = self._by_name.get(imported.rpartition(".")[2])
        is_library = self.rules.is_library(imported)
        return namesake if namesake and namesake is not child and not is_library else imported

    def _at(self, address: str) -> Declaration | None:
        """Follow re-exports from a dotted name to the class itself."""
        waiting = [address]
        for _, current in zip(range(_MOST_LOOKUPS), waiting, strict=False):
            if current in self._addresses:
                return self._addresses[current]
            module, _dot, name = current.rpartition(".")
            if unit := self._modules.get(module):
                targets = [dotted(each, name) for each in unit.wildcards[:_MOST_ANCESTORS]]
                if target := unit.imports.get(name):
                    targets = [target, dotted(module, target)]
                waiting.extend(targets)
        return None

    def _precedence(self, declaration: Declaration) -> tuple[object, ...]:
        """Of two types with one name, prefer the one that is not a stray copy or an earlier exercise."""
        file = declaration.file
        folder = file.rpartition("/")[0]
        # A declared package's depth says nothing.
        company = 0 if self.rules.files_are_modules else -self._folder_sizes[folder]
        place = set_aside_words(folder), company, file.count("/"), file, declaration.line
        return "." in declaration.path, not _has_own_file(declaration), place


def _has_own_file(declaration: Declaration) -> bool:
    stem = declaration.file.rpartition("/")[2].rpartition(".")[0]
    return folded(stem) == folded(declaration.path.partition(".")[0])


def _as_seen_from(home: str, at_home: frozenset[str], unit: Unit) -> Unit:
    """Authors know `src.model.board` as `model.board`."""
    if not home or not unit.module:
        return unit
    folders = home.split("/")[:-1]
    prefixes = [".".join(folders[first:]) + "." for first in range(len(folders))]
    # That of a module which lies above the home.
    wrapper = "" if unit.file.startswith(home) else common_folder([home, unit.file]).replace("/", ".")

    def short(name: str) -> str:
        # A wrapper may have the name of the package inside it.
        rests = (name.removeprefix(prefix) for prefix in prefixes if name.startswith(prefix))
        return next((rest for rest in rests if rest.partition(".")[0] in at_home), name.removeprefix(wrapper))

    return replace(
        unit,
        namespace=short(unit.namespace),
        imports={name: short(target) for name, target in unit.imports.items()},
        wildcards=tuple(map(short, unit.wildcards)),
        module=replace(unit.module, path=short(unit.module.path)),
    )


def _read(files: Files, language: str, rules: Structure) -> Iterator[Unit]:
    texts, too_large = source_texts(files, registry.built_in()[language])
    for file, text in texts.items():
        yield replace(rules.skim(file, text), too_large=True) if file in too_large else rules.read(file, text)
