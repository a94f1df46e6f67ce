"""Whether the compiler works, with the sanitizers and tools that the course's assignments ask for."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from fairmark.languages.c.language import C
from fairmark.languages.capabilities.diagnosis import Diagnosis, Finding, finding
from fairmark.model.assignment import Assignment


class Compilers(Diagnosis):
    def __init__(self, language: C) -> None:
        self._language = language

    def findings(self, assignments: Sequence[Assignment]) -> Iterator[Finding]:
        for assignment in assignments or [Assignment("", Path(), "")]:
            yield finding(self._language.info.title, partial(self._language.toolchain, assignment))


CAPABILITY = Compilers(C())
