"""Writes the output folder of `grade` and of `check --out`."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType, TracebackType
from typing import Self

from fairmark.files import replacing, write_whole
from fairmark.reports.naming import PageNames, folded, page_name
from fairmark.reports.pages import details_page, render, stamp, student_page
from fairmark.reports.patterns import Pattern, find_patterns
from fairmark.reports.record import RecordWriter, read_at
from fairmark.reports.redaction import for_student
from fairmark.reports.spreadsheet import grades_csv
from fairmark.reports.summary import LETTERS, ClassSummary, Roll, tenth
from fairmark.results import CheckResult, Header, SubmissionResult

__all__ = ["ClassReport", "ClassSummary", "page_name", "write_page", "write_self_check"]

_PAGE_FOLDERS = ("students", "details")
_STAMP_WITHIN_BYTES = 400


class ClassReport:
    """Takes a class one student at a time. Left without `finish`, it keeps the old results.json."""

    def __init__(self, out: Path, header: Header) -> None:
        self._out = out
        self._header = header
        self._names = PageNames()
        self._roll = Roll()
        self._draft = ExitStack()

    def __enter__(self) -> Self:
        for folder in ("", *_PAGE_FOLDERS):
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
        abandoned = InterruptedError()
        self._draft.__exit__(InterruptedError, abandoned, None)

    def add(self, result: SubmissionResult) -> None:
        name = self._names.claim(result.id)
        write_whole(self._out / "students" / name, student_page(self._header, result, name))
        write_whole(self._out / "details" / name, details_page(self._header, result, name))
        self._roll.add(result, name, self._record.append(result))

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
            links=extra_links,
            tenth=tenth,
            letters=LETTERS,
            mixed_languages=len({row.language for row in summary.rows} - {None}) > 1,
        )
        write_page(self._out / "index.html", page)
        for folder in _PAGE_FOLDERS:
            _remove_stale_pages(self._out / folder, {row.page for row in summary.rows})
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
        record.append(result)
        record.close()


def write_page(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(piece.encode("utf-8", "replace") for piece in pieces)


def _remove_stale_pages(folder: Path, current: set[str]) -> None:
    twins = {folded(name): folder / name for name in current}
    for path in folder.glob("*.html"):
        if path.name in current or path.is_symlink() or not path.is_file():
            continue
        # A disk that ignores case may list a page that was just written under its older spelling.
        if (twin := twins.get(folded(path.name))) and path.samefile(twin):
            continue
        with path.open("rb") as stream:
            ours = stamp(path.name).encode() in stream.read(_STAMP_WITHIN_BYTES)
        if ours:
            path.unlink()
