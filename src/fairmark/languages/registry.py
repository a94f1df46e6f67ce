"""The languages, each loaded when it is first needed."""

import importlib
from typing import TYPE_CHECKING

from fairmark.languages.source_files import SourceFile
from fairmark.model.files import Files

if TYPE_CHECKING:
    from fairmark.languages.base import Language


def load(name: str) -> "Language":
    """A language is the class `Name` in the module `fairmark.languages.name.language`."""
    module = importlib.import_module(f"fairmark.languages.{name}.language")
    language: Language = getattr(module, name.capitalize())()
    return language


def file_type(name: str) -> type[SourceFile]:
    """The class `NameFile` in `fairmark.languages.name.source_file`. It needs no toolchain."""
    module = importlib.import_module(f"fairmark.languages.{name}.source_file")
    kind: type[SourceFile] = getattr(module, f"{name.capitalize()}File")
    return kind


def source_files(files: Files, name: str) -> list[SourceFile]:
    kind = file_type(name)
    return [kind(path, files[path]) for path in sorted(files) if path.endswith(kind.suffix)]
