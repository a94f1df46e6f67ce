"""Finds the work in a hand-in, by one rule for every language."""

from dataclasses import dataclass

from fairmark.course.model import Assignment
from fairmark.files import Files
from fairmark.languages import registry


@dataclass(frozen=True)
class Reading:
    """One way to take a hand-in: a copy of the work, in a language."""

    # Short, the same at every run, and without a semicolon: the instructor types it to choose this one.
    label: str
    language: str
    # Whether it holds anything that the assignment asks for. If not, a zero is a doubt.
    holds_work: bool = True


def readings(files: Files, assignment: Assignment) -> tuple[Reading, ...]:
    """The likeliest first. An ordinary hand-in has one, and one without usable source files has none."""
    language, _ = registry.detect(files, assignment)
    return (Reading("./", language),) if language else ()
