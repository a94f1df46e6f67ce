"""Decides which mark goes in which row of the teacher's own sheet, and writes the sheet for upload."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from fairmark.decoding import decode
from fairmark.model.errors import CourseError
from fairmark.model.results import Header, SubmissionResult
from fairmark.sheets.delimited import as_text, changed_rows
from fairmark.sheets.matching import Directory, ids_of, key
from fairmark.sheets.people import Person, read_people
from fairmark.sheets.sheet import Changes, Sheet, plain
from fairmark.sheets.values import may_mean_thousands, parse_number


@dataclass(frozen=True)
class Export:
    data: bytes
    # What it holds, such as "28 marks in the column 'Grade'".
    summary: str
    # Who was left out and why, and how to upload it. None is about a mark in the file that may be wrong.
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entry:
    """A final mark, and the row that it belongs in."""

    person: Person
    # Without its checks and sources.
    result: SubmissionResult
    feedback: str


def is_final(result: SubmissionResult) -> bool:
    is_zero_by_policy = result.state == "missing" and result.score == 0
    return (result.state == "graded" or is_zero_by_policy) and result.score is not None and not result.doubts


def people_of(sheet: Sheet, results: list[SubmissionResult], warnings: list[str]) -> dict[str, list[Person]]:
    """The rows that each result may fill. A row that two claim goes to neither, unless their marks agree."""
    return _undisputed(_claims(sheet, results, warnings), results, warnings)


def _claims(sheet: Sheet, results: list[SubmissionResult], warnings: list[str]) -> dict[str, list[Person]]:
    found, named = Directory(person for person in read_people(sheet) if person.id).match(results)
    for result in results:
        if result.id in named:
            found[result.id] = [person for person in found[result.id] if not _is_namesake(person, result)]
    short = [result.id for result in results if len(found[result.id]) < (len(result.members) or 1)]
    warn(warnings, f"Not found in {sheet.path.name}, or not with every member", short)
    return found


def _is_namesake(person: Person, result: SubmissionResult) -> bool:
    addresses = set(map(key, ids_of(result, "email")))
    all_known = len(addresses) >= (len(result.members) or 1)
    return all_known and "email" in person.ids and key(person.ids["email"]) not in addresses


def _undisputed(
    found: dict[str, list[Person]], results: list[SubmissionResult], warnings: list[str]
) -> dict[str, list[Person]]:
    claims = defaultdict(list)
    for result in results:
        for person in found[result.id]:
            claims[person.row].append(result)
    owners = {}
    for row, rivals in claims.items():
        if len({(is_final(rival), rival.exact_score, rival.score) for rival in rivals}) == 1:
            owners[row] = rivals[0].id
        else:
            ids = (rival.id for rival in rivals)
            warn(warnings, f"Row {row + 1} was left out, because it fits several hand-ins", ids)
    return {student: [p for p in people if owners.get(p.row) == student] for student, people in found.items()}


def final_marks(
    sheet: Sheet,
    results: Iterable[SubmissionResult],
    warnings: list[str],
    feedback: Callable[[SubmissionResult], str] = lambda _: "",
) -> tuple[list[Entry], list[Person]]:
    """The marks to write, and the people who handed in and whose mark waits."""
    handed_in, texts, without_mark = [], {}, defaultdict(list)
    for result in results:
        if is_final(result):
            texts[result.id] = feedback(result)
        else:
            without_mark["provisional" if result.doubts else result.state].append(result.id)
        if result.state != "missing" or is_final(result):
            handed_in.append(replace(result, checks=(), sources={}))
    graded = [result for result in handed_in if result.id in texts]
    if len({result.max_score for result in graded}) > 1:
        raise CourseError("The marks are out of different maxima. Grade again, without --only.")
    claims = _claims(sheet, handed_in, warnings)
    if handed_in and not any(claims.values()):
        raise CourseError(
            f"No row of {sheet.path} fits a graded hand-in. Use the sheet of this assignment, "
            "or grade with a roster that gives each id's email address."
        )
    people = _undisputed(claims, handed_in, warnings)
    for state, students in without_mark.items():
        warn(warnings, f"Left without a mark, because they are {state.replace('_', ' ')}", students)
    filled = [Entry(person, result, texts[result.id]) for result in graded for person in people[result.id]]
    rows = {entry.person.row for entry in filled}
    return filled, [person for own in claims.values() for person in own if person.row not in rows]


def assignment_column(sheet: Sheet, titles: Mapping[int, str], header: Header, heading: str | None) -> int:
    """Among the columns that have these titles."""
    wanted = {plain(heading)} if heading else {plain(header.title), plain(header.assignment)} - {""}
    found = [column for column in titles if sheet.headings[column] == heading] or [
        column for column, title in titles.items() if wanted & {plain(title), plain(sheet.headings[column])}
    ]
    if not found and not heading and len(titles) == 1:
        # Under another title, a column that holds grades may well be another assignment's.
        rows = [person.row for person in read_people(sheet) if person.id and not person.aside]
        found = [c for c in titles if not any(re.search(r"\d", sheet.cell(row, c)) for row in rows)]
    if len(found) != 1:
        columns = (
            "; ".join(sheet.headings[column] for column in titles) or "none; create the assignment first"
        )
        raise CourseError(
            f"{sheet.path}: name this assignment's column with --column. Its columns: {columns}."
        )
    return found[0]


def grade_changes(
    sheet: Sheet, column: int, filled: Iterable[Entry], maximum: Fraction, like: str, warnings: list[str]
) -> Changes:
    changes, excused, replaced = {}, [], []
    for entry in filled:
        row, mark = entry.person.row, written(scaled(entry.result, maximum), like)
        if plain(sheet.cell(row, column)) in ("ex", "excused", "exempt"):
            excused.append(entry.result.id)
            continue
        if replaces_another_mark(sheet, row, column, mark):
            replaced.append(entry.result.id)
        changes[row, column] = mark
    warn(warnings, "Left as they were, because they are excused", excused)
    warn(warnings, "A different grade was replaced", replaced)
    return changes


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
        text, encoding = decode(sheet.rewritten(changes))
        if not text.lstrip('"').lower().startswith("sep="):
            return text.encode("utf-8-sig" if encoding in ("utf_8_sig", "utf_16") else "utf-8")
    return excerpt(sheet, changes, range(sheet.header_row, len(sheet.grid)), range(len(sheet.headings)))


def excerpt(sheet: Sheet, changes: Changes, rows: Iterable[int], columns: Collection[int]) -> bytes:
    changed = changed_rows(sheet.grid, changes)
    whole = ([*changed.get(row, sheet.grid[row]), *[""] * len(sheet.headings)] for row in rows)
    cells = ([row[column] for column in columns] for row in whole)
    return as_text(filter(any, cells), sheet.delimiter or ",").encode("utf-8-sig")


def replaces_another_mark(sheet: Sheet, row: int, column: int, mark: str) -> bool:
    old = sheet.cell(row, column)
    try:
        return parse_number(old) != parse_number(mark)
    except ValueError:
        return old not in ("", "-")


def warn(warnings: list[str], what: str, students: Iterable[str]) -> None:
    if listed := ", ".join(dict.fromkeys(students)):
        warnings.append(f"{what}: {listed}.")
