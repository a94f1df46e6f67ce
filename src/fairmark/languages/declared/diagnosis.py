"""Whether the programs that the course's toolchains name are installed."""

from collections.abc import Iterator, Sequence
from functools import partial

from fairmark.languages.capabilities.diagnosis import Diagnosis, Finding, finding
from fairmark.languages.declared.config import Toolchains
from fairmark.languages.declared.language import Declared
from fairmark.model.assignment import Assignment


class _Tools(Diagnosis):
    def findings(self, assignments: Sequence[Assignment]) -> Iterator[Finding]:
        for assignment in assignments:
            for each in assignment.extension(Toolchains).all:
                yield finding(each.info.title, partial(Declared(each.name).toolchain, assignment))


CAPABILITY = _Tools()
