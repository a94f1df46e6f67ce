"""Lays a hand-in out for building."""

from dataclasses import dataclass

from fairmark.decoding import source_text
from fairmark.languages.base import Build
from fairmark.languages.finding.folders import leading_to
from fairmark.languages.finding.readings import likeliest
from fairmark.languages.finding.working_folder import with_provided
from fairmark.languages.info import LanguageInfo
from fairmark.languages.reading import Reading
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files


@dataclass(frozen=True, kw_only=True)
class ProgramBuild(Build):
    """Nothing is compiled yet: a Makefile is student code, so that waits for the submission's sandbox."""

    language: LanguageInfo
    is_reference: bool


def arrange(
    files: Files, assignment: Assignment, language: LanguageInfo, reading: Reading | None, *markers: str
) -> ProgramBuild:
    """It starts where the reference's top is, or in the nearest folder above that holds one of `markers`."""
    reading = reading or likeliest(files, assignment, language.name)
    named = {
        path: _as_utf8(data) if language.reads(path) else data
        for path, data in reading.named_rightly(files).items()
    }
    marked = (f for f in reversed(leading_to(reading.home)) if any(f + name in named for name in markers))
    start = next(marked, reading.home)
    provided = {start + path: data for path, data in assignment.provided.items()}
    return ProgramBuild(
        with_provided(named, provided),
        reading.notes,
        reading.home,
        start,
        frozenset(reading.passed_over).difference(provided),
        language=language,
        is_reference=files == assignment.reference,
    )


def _as_utf8(source: bytes) -> bytes:
    """Compilers refuse UTF-16, and a `#!` line that ends as on Windows."""
    return (
        source
        if source.isascii() and b"\0" not in source and b"\r" not in source
        else source_text(source).encode(errors="replace")
    )
