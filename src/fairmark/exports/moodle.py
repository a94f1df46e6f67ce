"""Fills in Moodle's offline grading worksheet."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from fairmark.exports import entries
from fairmark.model.results import Header, SubmissionResult
from fairmark.model.text import say
from fairmark.reports.findings import findings
from fairmark.reports.notices import tally
from fairmark.reports.redaction import for_student
from fairmark.reports.visible import legible
from fairmark.reports.wording import Wording, wording
from fairmark.sheets.sheet import Sheet, plain
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import parse_moment
from fairmark.spreadsheet_cells import inert

_IDENTIFIER = {"identifier", "identificador"}
_GRADE = {"grade", "calificacion", "qualificacio"}
_MAXIMUM = {"maximumgrade", "calificacionmaxima", "qualificaciomaxima"}
_FEEDBACK = {"feedbackcomments", "comentariosderetroalimentacion", "comentarisderetroaccio"}
_CHANGEABLE = {"gradecanbechanged", "lacalificacionpuedesercambiada", "lacalificacionpuedecambiarse"}
# Moodle writes these times in the teacher's language, and reads them back only in English or in figures.
_TRANSLATED_TIME = {"ultimamodificacioncalificacion", "darreramodificacioqualificacio"}
UPLOAD_ORDER = (
    "Upload the worksheet before the feedback zip, and download it afresh before each export: Moodle skips "
    "a grade that it has touched since, unless you tick 'Allow updating records that have been modified "
    "more recently in Moodle'."
)
# The brackets let a later export replace our words and keep the teacher's.
_OUR_FEEDBACK = re.compile(r"\[fairmark: [^\]]*\]")
_MOST_FINDINGS = 5


def read_worksheet(path: Path) -> Sheet:
    wanted = "the columns Identifier and Grade: download the grading worksheet in English, Spanish or Catalan"
    return read_sheet(path, _is_header, wanted)


def fill_worksheet(header: Header, results: Iterable[SubmissionResult], path: Path) -> entries.Export:
    sheet = read_worksheet(path)
    grade, maximum, feedback, changeable = map(sheet.column, (_GRADE, _MAXIMUM, _FEEDBACK, _CHANGEABLE))
    if grade is None or maximum is None:
        fix = "there is no column Maximum Grade. In Moodle, grade this assignment with points, not a scale."
        raise sheet.error(sheet.header_row, None, fix)
    warnings: list[str] = []
    changes: dict[tuple[int, int], str] = {}
    remarks: dict[str, list[str]] = defaultdict(list)
    filled, waiting = entries.final_marks(
        sheet, results, warnings, partial(_feedback, wording(header.locale))
    )
    modified = sheet.column(_TRANSLATED_TIME)
    for entry in filled:
        row, student = entry.person.row, entry.result.id
        if plain(sheet.cell(row, changeable)) == "no":
            remarks["Left as they were, because Moodle has locked their grades"].append(student)
            continue
        most = entries.maximum_in(sheet, row, maximum)
        points = entries.scaled(entry.result, most)
        if points > most:
            remarks["Capped at the maximum, because Moodle skips a higher grade"].append(student)
        changes[row, grade] = entries.written(min(points, most), sheet.cell(row, maximum))
        if entries.replaces_another_mark(sheet, row, grade, changes[row, grade]):
            remarks["A different grade was replaced"].append(student)
        if feedback is not None:
            changes[row, feedback] = _merged(_raw(sheet, row, feedback), entry.feedback)
        if modified is not None:
            with suppress(ValueError):
                changes[row, modified] = f"{parse_moment(sheet.cell(row, modified), None):%Y-%m-%d %H:%M}"
    count = sum(column == grade for _, column in changes)
    for person in waiting:
        # The sheet may be an earlier export. Moodle skips an empty grade.
        if sheet.cell(person.row, grade):
            changes[person.row, grade] = ""
            remarks["Moodle keeps any earlier grade while the mark waits"].append(person.name or person.id)
        if feedback is not None and _OUR_FEEDBACK.search(old := _raw(sheet, person.row, feedback)):
            changes[person.row, feedback] = _merged(old, "")
    for what, students in remarks.items():
        entries.warn(warnings, what, students)
    if sheet.delimiter not in ("", ","):
        warnings.append(f"When you upload it, choose the separator {sheet.delimiter!r}.")
    warnings.append(UPLOAD_ORDER)
    return entries.Export(entries.for_upload(sheet, changes), f"grades filled in: {count}", tuple(warnings))


def _raw(sheet: Sheet, row: int, column: int) -> str:
    return [*sheet.grid[row], *[""] * column][column]


def _is_header(headings: Sequence[str]) -> bool:
    spellings = set(map(plain, headings))
    return bool(spellings & _IDENTIFIER and spellings & _GRADE)


def _feedback(words: Wording, result: SubmissionResult) -> str:
    """A few sentences for the student. Moodle shows the cell as HTML."""
    result = for_student(result)
    score, most = words.number(result.score or 0), words.number(result.max_score)
    sentences = [words(say("Score: {score} of {maximum}.", score=score, maximum=most))]
    if passed := tally(result):
        sentences.append(words(passed) + ".")
    if titles := list(dict.fromkeys(finding.lead.title for finding in findings(result))):
        shown = "; ".join(titles[:_MOST_FINDINGS]) + ("; …" if len(titles) > _MOST_FINDINGS else "")
        sentences.append(words(say("To fix: {titles}.", titles=shown)))
    sentences += [f"{words.change(item.points)}: {words.adjustment(item)}" for item in result.adjustments]
    text = inert(legible(" ".join(" ".join([*sentences, result.comment]).split())))
    return "[fairmark: " + html.escape(text, quote=False).replace("]", "&#93;") + "]"


def _merged(old: str, ours: str) -> str:
    if _OUR_FEEDBACK.search(old):
        return _OUR_FEEDBACK.sub(lambda _: ours, old, count=1)
    return f"{old} {ours}" if old.strip() else ours
