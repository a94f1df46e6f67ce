"""An assistant's pack: their students' work and reports, and the rubric, with nothing of anyone else."""

import re
import secrets
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from fairmark.markers import marker_file
from fairmark.markers.desk_folder import FOLDER, DeskFolder, DeskFolderWriter, Setup
from fairmark.markers.entries import EVERYONE, Action, Reply
from fairmark.markers.journal import Journal
from fairmark.markers.sections import in_section, no_such_section
from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole
from fairmark.model.results import Doubt, SubmissionResult
from fairmark.reports.draft import RECORD, locked
from fairmark.reports.record import read_results
from fairmark.reports.writer import ClassReport
from fairmark.sheets.matching import aliases

_MARKS = "marks"
_ABOUT_OTHERS = Doubt("The instructor has a question to settle, which concerns other students.", column=None)
_INSTRUCTIONS = """\
Marking: {title}

1. Install fairmark with its extra, [instructor].
2. In this folder, run:  fairmark mark . --as YOUR-NAME
3. Send back the one file that appears in the folder marks. The instructor puts it in the course's marks.

This folder holds students' work and hidden checks. Do not pass it on.
"""


def write(assignment: str, source: Path, out: Path, section: str | None) -> int:
    """`source` is the output folder of `grade`. Returns the number of students."""
    folder = DeskFolder(source)
    setup = folder.setup()
    if out.exists() and any(out.iterdir()):
        raise CourseError(f"--out {out} is not empty, and may hold someone's marks. Choose a new folder.")
    with locked(source):
        header = read_results(source / RECORD)[0]
        if header.assignment != assignment:
            raise CourseError(
                f"--from {source} holds the marks of '{header.assignment}', not '{assignment}'."
            )
        journal = Journal(assignment, folder.marks_folders(setup))
        journal.refresh()
        names, others = _names(source, section)
        works, questions = [], set[str]()
        with DeskFolderWriter(out) as desk, ClassReport(out, replace(header, warnings=())) as report:
            for result in read_results(source / RECORD)[1]:
                if in_section(result.section, section):
                    report.add(result := _without(others, result))
                    listing = folder.listing(result.fingerprint)
                    if result.fingerprint:
                        desk.keep(
                            result.fingerprint, {path: folder.content(d) for path, d in listing.items()}
                        )
                    works.append(result.fingerprint)
                    questions.update(doubt.question for doubt in result.doubts)
            report.finish()
            label = re.sub(r"\W+", "-", f"{section or ''} {secrets.token_hex(2)}").strip("-").lower()
            in_sheet = {student: marks for student, marks in setup.in_sheet.items() if student in names}
            disputes = tuple(sorted(questions.intersection(setup.disputes)))
            desk.finish(Setup((_MARKS, FOLDER), setup.criteria, in_sheet, disputes, pack=label), works)
    earlier = marker_file.heading_line(assignment) + marker_file.lines_of(_history(journal, names, others))
    write_whole(out / FOLDER / f"earlier{marker_file.ENDING}", earlier)
    write_whole(out / "README.txt", _INSTRUCTIONS.format(title=header.title or assignment).encode())
    return len(works)


def _names(source: Path, section: str | None) -> tuple[set[str], set[str]]:
    """What the section's students are called, and what the rest are."""
    names: set[str] = set()
    others: set[str] = set()
    sections = set()
    for result in read_results(source / RECORD)[1]:
        sections.add(result.section)
        (names if in_section(result.section, section) else others).update(aliases(result), [result.name])
    if section is not None and not names:
        raise no_such_section(source, section, sections)
    return names, others - names - {""}


def _mentions(text: str, others: Collection[str]) -> bool:
    return bool(text) and any(
        name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in others
    )


def _without(others: Collection[str], result: SubmissionResult) -> SubmissionResult:
    def is_about_others(doubt: Doubt) -> bool:
        return _mentions(" ".join([doubt.question, *(choice.answer for choice in doubt.answers)]), others)

    doubts = tuple(_ABOUT_OTHERS if is_about_others(doubt) else doubt for doubt in result.doubts)
    # A mend that was found in a classmate's work is that classmate's code.
    causes = tuple(
        replace(cause, mend=(), written="", meant="") if cause.origin == "classmate" else cause
        for cause in result.causes
    )
    return replace(result, doubts=doubts, causes=causes)


def _history(journal: Journal, names: Collection[str], others: Collection[str]) -> Iterator[Action]:
    """What was done to these students and to the rubric, so that the assistant goes on from there."""
    kept = set()
    for action in journal.actions:
        edits = tuple(
            edit
            for edit in action.edits
            if edit.student == EVERYONE or edit.student in names
            if not (isinstance(edit, Reply) and _mentions(" ".join([edit.question, *edit.choices]), others))
        )
        if edits or action.undoes in kept:
            kept.add(action.id)
            why = "" if _mentions(action.why, others) else action.why
            yield msgspec.structs.replace(action, edits=edits, why=why)
