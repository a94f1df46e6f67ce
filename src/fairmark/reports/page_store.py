"""Keeps students/ and details/ in step with the class, rewriting only the pages that would change."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.draft import Draft
from fairmark.reports.naming import PageNames, folded
from fairmark.reports.pages import details_page, student_page

FOLDERS = ("students", "details")
_STAMP_WITHIN_BYTES = 400


class PageStore:
    def __init__(self, out: Path, draft: Draft, header: Header) -> None:
        self._draft = draft
        self._out = out
        self._header = header
        self._names = PageNames()
        self._written: set[str] = set()
        self._edition = _renderer_digest() + ascii(replace(header, warnings=())).encode()

    def write(self, result: SubmissionResult, record: bytes) -> str:
        """Write both pages of the submission whose line of results.json is `record`; return their name."""
        name = self._names.claim(result.id)
        self._written.add(name)
        student, details = (self._out / folder / name for folder in FOLDERS)
        if self._seal(record, _read(student)).encode() not in _read(details, _STAMP_WITHIN_BYTES):
            page = student_page(self._header, result, _stamp(name))
            self._draft.path(f"students/{name}").write_bytes(page)
            stamp = f"{_stamp(name)} {self._seal(record, page)}"
            self._draft.path(f"details/{name}").write_bytes(details_page(self._header, result, name, stamp))
        return name

    def write_for_student(self, result: SubmissionResult) -> bytes:
        """Write only the student's own page, and return it."""
        name = self._names.claim(result.id)
        self._written.add(name)
        page = student_page(self._header, result, _stamp(name))
        self._draft.path(f"students/{name}").write_bytes(page)
        return page

    def stale(self) -> Iterator[str]:
        """Our pages of students who are gone."""
        twins = {folded(name): name for name in self._written}
        for path in [path for folder in FOLDERS for path in (self._out / folder).glob("*.html")]:
            if path.name in self._written or path.is_symlink() or not path.is_file():
                continue
            # A disk that ignores case may list a page that is still wanted under its older spelling.
            twin = path.with_name(twins.get(folded(path.name), path.name))
            if twin.name in self._written and twin.exists() and path.samefile(twin):
                continue
            if _stamp(path.name).encode() in _read(path, _STAMP_WITHIN_BYTES):
                yield f"{path.parent.name}/{path.name}"

    def _seal(self, record: bytes, page: bytes) -> str:
        """Vouches for both pages. It derives from hidden values, so only the instructor's page bears it."""
        return hashlib.sha256(self._edition + record + page).hexdigest()[:32]


def _stamp(name: str) -> str:
    """Marks a page as written by us under this very name. A copy that someone renamed is theirs."""
    return "fairmark " + hashlib.sha256(folded(name).encode("utf-8", "replace")).hexdigest()[:12]


def _read(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(most)
    except OSError:
        return b""


@cache
def _renderer_digest() -> bytes:
    digest = hashlib.sha256()
    for pattern in ("*.py", "templates/*.*", "catalogues/*.json"):
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.digest()
