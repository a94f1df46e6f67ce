"""Decides which mark goes in which row of the teacher's own sheet, and writes the sheet for upload."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from fairmark.errors import CourseError
from fairmark.languages import copies
from fairmark.results import SubmissionResult
from fairmark.sheets.decoding import decode
from fairmark.sheets.delimited import BOM, as_text, changed_rows
from fairmark.sheets.matching import Directory
from fairmark.sheets.people import Person, read_people
from fairmark.sheets.sheet import Changes, Sheet
from fairmark.sheets.values import may_mean_thousands, parse_number


@dataclass(frozen=True)
class Export:
    data: bytes
    # What it holds, such as "28 marks in the column 'Grade'".
    summary: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entry:
    """A final mark, and the row that it belongs in."""

    person: Person
    # Without its checks and sources.
    result: SubmissionResult
    feedback: str


def people_of(sheet: Sheet, results: list[SubmissionResult], warnings: list[str]) -> dict[str, list[Person]]:
    """The rows of each result. A row that two results claim goes to neither."""
    found, named = Directory(person for person in read_people(sheet) if person.id).match(results)
    warn(warnings, f"Found in {sheet.path.name} by name alone, so check them", named)
    short = [result.id for result in results if len(found[result.id]) < (len(result.members) or 1)]
    warn(warnings, f"Not found in {sheet.path.name}, or not with every member", short)
    claims = defaultdict(list)
    for student, people in found.items():
        for person in people:
            claims[person.row].append(student)
    for row, students in claims.items():
        if len(students) > 1:
            warn(warnings, f"Row {row + 1} was left out, because it fits several hand-ins", students)
    return {student: [p for p in people if len(claims[p.row]) == 1] for student, people in found.items()}


def final_marks(
    sheet: Sheet,
    results: Iterable[SubmissionResult],
    warnings: list[str],
    feedback: Callable[[SubmissionResult], str] = lambda _: "",
) -> list[Entry]:
    handed_in, texts, without_mark = [], {}, defaultdict(list)
    for result in results:
        if result.state == "graded":
            texts[result.id] = feedback(result)
        else:
            without_mark[result.state].append(result.id)
        if result.state != "missing":
            handed_in.append(replace(result, checks=(), sources={}))
    people = people_of(sheet, handed_in, warnings)
    if handed_in and not any(people.values()):
        raise CourseError(
            f"No row of {sheet.path} fits a graded hand-in. Use the sheet of this assignment, "
            "or grade with a roster that gives each id's email address."
        )
    for state, students in without_mark.items():
        warn(warnings, f"Left as they were, because they are {state.replace('_', ' ')}", students)
    graded = [result for result in handed_in if result.id in texts]
    warnings += copies.warnings(result.id for result in graded if copies.are_noted(result.notes))
    if len({result.max_score for result in graded}) > 1:
        warnings.append("The marks are out of different maxima. Grade again, without --only.")
    return [Entry(person, result, texts[result.id]) for result in graded for person in people[result.id]]


def maximum_in(sheet: Sheet, row: int, column: int) -> Fraction:
    text = sheet.cell(row, column)
    # An LMS writes two decimals, so what comes before them can only be a thousands separator.
    digits = text[:-3].replace(",", "").replace(".", "") + text[-3:] if text[-3:-2] in (",", ".") else text
    if may_mean_thousands(text):
        raise sheet.error(row, column, f"the maximum {text} can be read in two ways. Give it two decimals.")
    try:
        return parse_number(digits)
    except ValueError:
        raise sheet.error(row, column, f"the maximum '{text}' is not a number. Grade with points.") from None


def scaled(result: SubmissionResult, maximum: Fraction) -> Fraction:
    """From the exact score, so that the mark is rounded only once."""
    score = Fraction(result.exact_score or str(result.score))
    if not result.max_score or not maximum:
        return score
    # A maximum of 2/3 is shown, and may be typed, as 0.67. Full marks must stay full.
    if result.score == result.max_score:
        return maximum
    return score * maximum / Fraction(result.exact_max_score or str(result.max_score))


def written(points: Fraction, like: str) -> str:
    """Two decimals, half up, with the decimal mark of the cell `like`."""
    whole, hundredths = divmod(math.floor(max(points, Fraction(0)) * 100 + Fraction(1, 2)), 100)
    return f"{whole}{',' if like.rfind(',') > like.rfind('.') else '.'}{hundredths:02}"


def for_upload(sheet: Sheet, changes: Changes) -> bytes:
    """UTF-8 CSV that starts with its header, as an LMS needs. Other cells stay as they were."""
    if sheet.delimiter and sheet.header_row == 0:
        text, _ = decode(sheet.rewritten(changes), sheet.path)
        if not text.lstrip(BOM + '"').lower().startswith("sep="):
            return text.encode()
    changed = changed_rows(sheet.grid, changes)
    rows = [changed.get(number, row) for number, row in enumerate(sheet.grid)][sheet.header_row :]
    return (BOM + as_text(filter(any, rows), sheet.delimiter or ",")).encode()


def replaces_another_mark(sheet: Sheet, row: int, column: int, mark: str) -> bool:
    old = sheet.cell(row, column)
    try:
        return parse_number(old) != parse_number(mark)
    except ValueError:
        return old not in ("", "-")


def warn(warnings: list[str], what: str, students: Iterable[str]) -> None:
    if listed := ", ".join(dict.fromkeys(students)):
        warnings.append(f"{what}: {listed}.")
