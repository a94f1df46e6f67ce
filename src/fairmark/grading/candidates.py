"""Everything in one student's hand-in that could be the work: each version, read in each way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fairmark.languages.finding.readings import readings
from fairmark.languages.reading import Reading
from fairmark.model.assignment import Assignment
from fairmark.model.files import fingerprint
from fairmark.model.handins import Contents, Handin, Version

_FINGERPRINT_LENGTH = 16


@dataclass(frozen=True)
class Candidate:
    label: str
    # With this version's files and time.
    handin: Handin
    contents: Contents
    reading: Reading | None
    # A later version replaces it, so it matters only if it scores more.
    superseded: bool = False
    # The label of its version.
    version: str = ""

    @property
    def matters_only_if_better(self) -> bool:
        return self.superseded or bool(self.reading and self.reading.is_spare)


def candidates(handin: Handin, assignment: Assignment) -> list[Candidate]:
    """The likeliest first."""
    only = Version("", handin.load, handin.submitted_at, handin.late)
    return [found for version in handin.versions or (only,) for found in _of(version, handin, assignment)]


def _of(version: Version, handin: Handin, assignment: Assignment) -> Iterator[Candidate]:
    handin = replace(
        handin, load=version.load, submitted_at=version.submitted_at, late=version.late, versions=()
    )
    contents = version.load()
    ways = () if contents.problem else readings(contents.files, assignment)
    for reading in ways or (None,):
        named = [version.label, reading.label if reading and (len(ways) > 1 or not version.label) else ""]
        label = " ".join(filter(None, named))
        yield Candidate(label, handin, contents, reading, version.superseded, version.label.rstrip("/"))


def work_fingerprint(found: list[Candidate]) -> str:
    versions = dict.fromkeys(fingerprint(candidate.contents.files) for candidate in found)
    whole = fingerprint(dict.fromkeys(versions, b"")) if len(versions) > 1 else next(iter(versions))
    return whole[:_FINGERPRINT_LENGTH]
