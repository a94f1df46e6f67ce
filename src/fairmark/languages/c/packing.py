"""What a pack must know of C and C++."""

import posixpath

from fairmark.languages.c.config import CTables
from fairmark.languages.c.source_file import CFile
from fairmark.languages.capabilities.packing import Outline, Packing
from fairmark.model.assignment import Assignment


class _CPacking(Packing):
    def outline(self, data: bytes) -> Outline:
        return Outline(imports=set(CFile("", data).includes))

    def included(self, path: str, found: Outline) -> set[str]:
        return {posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in found.imports}

    def system_packages(self, assignment: Assignment) -> list[str]:
        tables = assignment.extension(CTables).by_language.values()
        wants_clang = any("clang" in (options.compiler or "") for options in tables)
        return ["build-essential", *["clang", "libclang-rt-dev|clang"] * wants_clang]


CAPABILITY = _CPacking()
