"""Chooses the students of one section, for the desk and for a marker's pack."""

from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion
from fairmark.sheets.matching import key


def in_section(found: str, wanted: str | None) -> bool:
    """No section is everyone. A team that spans sections is in each."""
    return wanted is None or key(wanted) in map(key, (found, *found.split(", ")))


def no_such_section(out: Path, wanted: str, sections: set[str]) -> CourseError:
    advice = (
        suggestion(wanted, sections - {""}) if any(sections) else "Grade with a roster that has sections."
    )
    return CourseError(f"--section {wanted}: nobody in {out} is in that section. {advice}")
