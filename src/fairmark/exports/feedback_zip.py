"""Each student's page, in a zip that Moodle takes as "multiple feedback files"."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from fairmark.exports.entries import Export, people_of, warn
from fairmark.exports.moodle import UPLOAD_ORDER, read_worksheet
from fairmark.model.errors import CourseError
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.pages import student_page
from fairmark.sheets.matching import ids_of
from fairmark.sheets.people import Person


def feedback_zip(
    header: Header, read: Callable[[], Iterable[SubmissionResult]], worksheet: Path | None = None
) -> Export:
    """`read` is called twice. The worksheet gives numbers that the download lacks, such as a partner's."""
    warnings: list[str] = []
    results = [replace(result, checks=(), sources={}) for result in read() if result.state != "missing"]
    people = people_of(read_worksheet(worksheet), results, warnings) if worksheet else None
    numbers = {result.id: _numbers(result, people[result.id] if people else None) for result in results}
    claims = Counter(number for own in numbers.values() for number in own)
    numbers = {student: [number for number in own if claims[number] == 1] for student, own in numbers.items()}
    if not any(numbers.values()):
        raise CourseError("No hand-in has a Moodle number. Give the grading worksheet with --sheet.")
    # A page shows its score. That of work which was not graded has none, and says why.
    waiting = {result.id for result in results if result.state == "provisional" or result.doubts}
    warn(warnings, "Left out, because they are provisional", sorted(waiting))
    results = [result for result in results if result.id not in waiting]
    numbers = {result.id: numbers[result.id] for result in results}
    if not worksheet:
        short = [result.id for result in results if len(numbers[result.id]) < _recipients(result)]
        warn(warnings, "Moodle numbers are missing (give the grading worksheet with --sheet)", short)
    else:
        lacking = [result.id for result in results if not numbers[result.id]]
        warn(warnings, "Left out, because Moodle has no number to file them under", lacking)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for result in read():
            for number in numbers.get(result.id, ()):
                # Moodle splits the name at underscores, and goes by the number alone.
                name = re.sub(r"[\W_]+", " ", result.name).strip()[:60] or "Participant"
                entry = zipfile.ZipInfo(f"{name}_{number}_assignsubmission_file/fairmark-feedback.html")
                archive.writestr(entry, student_page(header, result), zipfile.ZIP_DEFLATED)
    warnings.append(UPLOAD_ORDER)
    return Export(stream.getvalue(), f"pages: {sum(map(len, numbers.values()))}", tuple(warnings))


def _numbers(result: SubmissionResult, people: list[Person] | None) -> list[str]:
    """In a group assignment Moodle reads every number as a group's, so a member's must not be used."""
    own = ids_of(result, "moodle_group") or ids_of(result, "moodle")
    if people is None or "moodle_group" in result.lms_ids:
        return [number for number in own if number != "0"]
    if any(person.group for person in people):
        return [number for number in own if number != "0" and not result.members]
    return [person.ids["moodle"] for person in people if "moodle" in person.ids]


def _recipients(result: SubmissionResult) -> int:
    return 1 if "moodle_group" in result.lms_ids else len(result.members) or 1
