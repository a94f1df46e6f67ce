"""Writes the output folder of `grade` and of `check --out`."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType, TracebackType
from typing import Self

from fairmark.files import replacing, write_whole
from fairmark.reports.findings import in_group_order
from fairmark.reports.naming import page_name
from fairmark.reports.page_store import FOLDERS, PageStore
from fairmark.reports.pages import render, student_page
from fairmark.reports.patterns import Pattern, find_patterns
from fairmark.reports.record import RecordWriter, encoded, read_at
from fairmark.reports.redaction import for_student
from fairmark.reports.spreadsheet import grades_csv
from fairmark.reports.summary import LETTERS, ClassSummary, Roll, tenth
from fairmark.results import CheckResult, Header, SubmissionResult

__all__ = ["ClassReport", "ClassSummary", "page_name", "write_page", "write_self_check"]


class ClassReport:
    """Takes a class one student at a time. Left without `finish`, it keeps the old results.json."""

    def __init__(self, out: Path, header: Header) -> None:
        self._out = out
        self._header = header
        self._pages = PageStore(out, header)
        self._roll = Roll()
        self._draft = ExitStack()

    def __enter__(self) -> Self:
        for folder in ("", *FOLDERS):
            (self._out / folder).mkdir(parents=True, exist_ok=True)
            for left_by_a_killed_run in (self._out / folder).glob(".fairmark-*.part"):
                left_by_a_killed_run.unlink(missing_ok=True)
        stream = self._draft.enter_context(replacing(self._out / "results.json"))
        self._record = RecordWriter(stream, self._header)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # Only an exception makes `replacing` drop its draft. After `finish` there is none to drop.
        self._draft.__exit__(InterruptedError, InterruptedError(), None)

    def add(self, result: SubmissionResult) -> None:
        record = encoded(result)
        name = self._pages.write(result, record)
        self._roll.add(in_group_order(self._header, result), name, self._record.append(record))

    def finish(self, extra_links: Mapping[str, str] = MappingProxyType({})) -> ClassSummary:
        """Write the class's own files. `extra_links` maps a label to a path relative to the folder."""
        self._record.close()
        self._draft.close()
        summary = self._roll.summary()
        write_whole(self._out / "grades.csv", grades_csv(summary.rows))
        patterns = find_patterns([row.signatures for row in summary.rows])
        page = render(
            "class.html",
            header=self._header,
            summary=summary,
            patterns=[(pattern, self._example(summary, pattern)) for pattern in patterns],
            groups={group.name: group.title for group in self._header.groups},
            links=extra_links,
            tenth=tenth,
            letters=LETTERS,
            mixed_languages=len({row.language for row in summary.rows} - {None}) > 1,
        )
        write_page(self._out / "index.html", page)
        self._pages.remove_stale()
        return summary

    def _example(self, summary: ClassSummary, pattern: Pattern) -> CheckResult:
        result = read_at(self._out / "results.json", summary.rows[pattern.students[0]].position)
        return next(check for check in result.checks if check.id == summary.checks[pattern.checks[0]].id)


def write_self_check(out: Path, header: Header, result: SubmissionResult) -> None:
    """Write one submission's report, all of it safe for its student."""
    header, result = replace(header, warnings=()), for_student(result)
    page = student_page(header, result)
    write_whole(out / "students" / page_name(result.id), page)
    write_whole(out / "index.html", page)
    with replacing(out / "results.json") as stream:
        record = RecordWriter(stream, header)
        record.append(encoded(result))
        record.close()


def write_page(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(piece.encode("utf-8", "replace") for piece in pieces)
