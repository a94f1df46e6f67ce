"""The languages: one for each folder here that has a module `info`. Each is loaded when it is needed."""

import importlib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.languages.info import LanguageInfo
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files, read_tree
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
    return built_in()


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
    module = importlib.import_module(f"fairmark.languages.{name}.language")
    language: Language = getattr(module, name.capitalize())()
    return language


def template(name: str) -> Files:
    """A small working assignment, by its paths in a course, less the assignment's own folders."""
    return read_tree(Path(__file__).with_name(name) / "template")


def file_type(language: LanguageInfo) -> type["SourceFile"]:
    """The class `NameFile` in its folder's module `source_file`. It needs no toolchain."""
    module = importlib.import_module(f"fairmark.languages.{language.name}.source_file")
    kind: type[SourceFile] = getattr(module, f"{language.name.capitalize()}File")
    return kind


def source_files(files: Files, language: LanguageInfo | str) -> list["SourceFile"]:
    info = built_in()[language] if isinstance(language, str) else language
    return [file_type(info)(path, files[path]) for path in sorted(files) if info.reads(path)]
