"""The languages: one for each folder here that has a module `info`. Each is loaded when it is needed."""

import importlib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.languages.declared.config import Toolchains
from fairmark.languages.info import LanguageInfo
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.plugins import modules_named

if TYPE_CHECKING:
    from fairmark.languages.base import Language
    from fairmark.languages.source_files import SourceFile

# What `fairmark new` starts in.
DEFAULT = "python"


@cache
def built_in() -> Mapping[str, LanguageInfo]:
    """The default first."""
    found = {name: module.INFO for name, module in modules_named("info", "languages").items()}
    return {DEFAULT: found[DEFAULT], **found}


def known(assignment: Assignment) -> Mapping[str, LanguageInfo]:
    """With those of its [toolchains]. One of these takes a suffix from a language that is not listed."""
    declared = {each.name: each.info for each in assignment.extension(Toolchains).all}
    if not declared:
        return built_in()
    taken = {suffix for info in declared.values() for suffix in info.suffixes}
    kept = (i for i in built_in().values() if i.name in assignment.languages or taken.isdisjoint(i.suffixes))
    return {**{info.name: info for info in kept}, **declared}


def folder_of(name: str) -> str:
    return name if name in built_in() else "declared"


def in_use(assignment: Assignment) -> list[LanguageInfo]:
    """Those of the hand-ins and of the reference."""
    names = (*assignment.languages, assignment.reference_language)
    return [info for name, info in known(assignment).items() if name in names]


def is_source(path: str, assignment: Assignment) -> bool:
    return any(info.reads(path) for info in known(assignment).values())


def language_of(paths: Collection[str], assignment: Assignment) -> str | None:
    """The language of most of the files. One that tests cannot call leads only where it is listed."""

    def rank(info: LanguageInfo) -> tuple[bool, int, bool]:
        is_listed = info.name in assignment.languages
        return is_listed or info.is_callable, sum(map(info.owns, paths)), is_listed and not info.is_callable

    present = [info for info in known(assignment).values() if any(map(info.owns, paths))]
    return max(present, key=rank).name if present else None


def load(name: str) -> "Language":
    """A language is the class `Name` in its folder's module `language`."""
    module = importlib.import_module(f"fairmark.languages.{folder_of(name)}.language")
    language: Language = getattr(module, name.capitalize())() if name in built_in() else module.Declared(name)
    return language


def templates() -> dict[str, Path]:
    """For each language that has one, the folder of a small working assignment."""
    here = Path(__file__).parent
    own = {name: here / name / "template" for name in built_in()}
    return own | {folder.name: folder for folder in sorted((here / "declared" / "template").iterdir())}


@cache
def file_type(language: LanguageInfo) -> type["SourceFile"]:
    """The class `NameFile` in its folder's module `source_file`. It needs no toolchain."""
    if language.name not in built_in():
        plain = importlib.import_module("fairmark.languages.programs.source_file").PlainFile
        return type("DeclaredFile", (plain,), {"language": language})
    module = importlib.import_module(f"fairmark.languages.{language.name}.source_file")
    kind: type[SourceFile] = getattr(module, f"{language.name.capitalize()}File")
    return kind


def source_files(files: Files, language: LanguageInfo | str) -> list["SourceFile"]:
    info = built_in()[language] if isinstance(language, str) else language
    return [file_type(info)(path, files[path]) for path in sorted(files) if info.reads(path)]
