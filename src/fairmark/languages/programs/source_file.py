"""A source file of which only the name and the words are known."""

import re
from collections.abc import Sequence
from functools import cached_property

from fairmark.languages.source_files import Module, SourceFile
from fairmark.model.assignment import Assignment
from fairmark.model.spelling import folded


class PlainFile(SourceFile):
    @classmethod
    def reference_modules(cls, paths: Sequence[str], assignment: Assignment) -> dict[str, Module]:
        return {path: (*path.split("/")[:-1], cls(path, b"").stem) for path in paths}

    @property
    def package(self) -> Module:
        return tuple(self.path.split("/")[:-1])

    @property
    def code(self) -> str:
        return self.text

    @property
    def declared(self) -> frozenset[str]:
        return frozenset()

    @property
    def functions(self) -> Sequence[tuple[str, bool]]:
        return ()

    @cached_property
    def uses(self) -> frozenset[str]:
        return frozenset(map(folded, set(re.findall(r"\w+", self.code))))

    @property
    def imported(self) -> frozenset[str]:
        return frozenset()

    @property
    def is_program(self) -> bool:
        return True

    def looks_like_a_test(self, in_test_folder: bool) -> bool:
        return in_test_folder
