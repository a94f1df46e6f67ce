"""Whether the packages that assignments require are installed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from fairmark.languages.capabilities.diagnosis import Diagnosis, Finding, finding
from fairmark.languages.python import requirements
from fairmark.model.assignment import Assignment


class _Packages(Diagnosis):
    def findings(self, assignments: Sequence[Assignment]) -> Iterator[Finding]:
        for assignment in assignments:
            for package in assignment.requires:
                alone = replace(assignment, requires=(package,))
                yield finding(f"{assignment.name} requires {package}", partial(_installed, alone))


def _installed(assignment: Assignment) -> str:
    list(requirements.versions(assignment))
    return "installed."


CAPABILITY = _Packages()
