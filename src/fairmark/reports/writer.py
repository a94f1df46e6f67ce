"""Writes the output folder of `grade` and of `check --out`."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Self

from fairmark.model.errors import CourseError
from fairmark.model.files import replacing
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.draft import RECORD, SHEET, Draft, locked
from fairmark.reports.findings import Finding, findings
from fairmark.reports.naming import page_name
from fairmark.reports.outcomes import in_group_order
from fairmark.reports.page_store import FOLDERS, PageStore
from fairmark.reports.pages import render
from fairmark.reports.record import DamagedRecord, RecordWriter, encoded, read_at, read_results
from fairmark.reports.redaction import for_student
from fairmark.reports.shared_causes import SharedCause, shared_causes, signature
from fairmark.reports.spreadsheet import grades_csv
from fairmark.reports.summary import LETTERS, ClassSummary, Roll, tenth

__all__ = ["ClassReport", "ClassSummary", "page_name", "write_page", "write_self_check"]

# They describe the hand-ins of an earlier run. A run that compares them again writes these afterwards.
_SIMILARITY = ("similarity.html", "similarity.csv")
_MOST_NAMED = 12


class ClassReport:
    """Takes a class one student at a time. Until `finish`, the folder stays as it was."""

    def __init__(self, out: Path, header: Header) -> None:
        self._out = out
        self._header = header
        self._roll = Roll()

    def __enter__(self) -> Self:
        for folder in ("", *FOLDERS):
            for left_by_a_killed_run in (self._out / folder).glob(".fairmark-*.part"):
                left_by_a_killed_run.unlink(missing_ok=True)
        with ExitStack() as undo:
            self._draft = undo.enter_context(closing(Draft(self._out)))
            self._pages = PageStore(self._out, self._draft, self._header)
            self._stream = self._draft.path(RECORD).open("wb")
            self._record = RecordWriter(self._stream, self._header)
            undo.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        # On a full disk, closing fails too.
        with suppress(OSError):
            self._stream.close()
        self._draft.close()

    def add(self, result: SubmissionResult) -> None:
        record = encoded(result)
        name = self._pages.write(result, record)
        self._roll.add(in_group_order(self._header, result), name, self._record.append(record))

    def finish(self, extra_links: Mapping[str, str] = MappingProxyType({})) -> ClassSummary:
        """Write the class's own files. `extra_links` maps a label to a path relative to the folder."""
        self._record.close()
        self._stream.close()
        summary = self._roll.summary()
        self._draft.path(SHEET).write_bytes(grades_csv(summary.rows))
        shared = shared_causes([row.signatures for row in summary.rows])
        page = render(
            "class.html",
            header=self._header,
            summary=summary,
            shared=[(cause.students, self._examples(summary, cause)) for cause in shared],
            groups={group.name: group.title for group in self._header.groups},
            links=extra_links,
            tenth=tenth,
            letters=LETTERS,
            mixed_languages=len({row.language for row in summary.rows} - {None}) > 1,
        )
        write_page(self._draft.path("index.html"), page)
        self._draft.publish([*self._pages.stale(), *_SIMILARITY])
        return summary

    def _examples(self, summary: ClassSummary, shared: SharedCause) -> list[Finding]:
        """The cause as each of the students who are named on the page has it."""
        rows = (summary.rows[student] for student in shared.students[:_MOST_NAMED])
        results = (in_group_order(self._header, read_at(self._draft.path(RECORD), r.position)) for r in rows)
        return [next(f for f in findings(result) if signature(f) == shared.signature) for result in results]


def write_self_check(out: Path, header: Header, result: SubmissionResult) -> None:
    """Write one submission's report, all of it safe for its student."""
    header, result = replace(header, warnings=()), for_student(result)
    with locked(out), closing(Draft(out)) as draft:
        if _holds_a_class(out):
            raise CourseError(
                f"{out} holds a class's marks, which this would replace. Choose another --out folder."
            )
        pages = PageStore(out, draft, header)
        draft.path("index.html").write_bytes(pages.write_for_student(result))
        with draft.path(RECORD).open("wb") as stream:
            record = RecordWriter(stream, header)
            record.append(encoded(result))
            record.close()
        draft.publish(pages.stale())


def _holds_a_class(out: Path) -> bool:
    if (out / SHEET).exists() or any(out.glob("details/*.html")):
        return True
    with suppress(DamagedRecord):
        return (out / RECORD).exists() and sum(1 for _ in read_results(out / RECORD)[1]) > 1
    return False


def write_page(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(piece.encode("utf-8", "replace") for piece in pieces)
