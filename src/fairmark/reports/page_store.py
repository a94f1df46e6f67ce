"""Keeps students/ and details/ in step with the class, rewriting only the pages that would change."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

from fairmark.files import write_whole
from fairmark.reports.naming import PageNames, folded
from fairmark.reports.pages import details_page, student_page
from fairmark.results import Header, SubmissionResult

FOLDERS = ("students", "details")
_STAMP_WITHIN_BYTES = 400


class PageStore:
    def __init__(self, out: Path, header: Header) -> None:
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
            write_whole(student, page)
            stamp = f"{_stamp(name)} {self._seal(record, page)}"
            write_whole(details, details_page(self._header, result, name, stamp))
        return name

    def remove_stale(self) -> None:
        """Remove our pages of students who are gone."""
        twins = {folded(name): name for name in self._written}
        for path in [path for folder in FOLDERS for path in (self._out / folder).glob("*.html")]:
            if path.name in self._written or path.is_symlink() or not path.is_file():
                continue
            # A disk that ignores case may list a page that was just written under its older spelling.
            if (twin := twins.get(folded(path.name))) and path.samefile(path.with_name(twin)):
                continue
            if _stamp(path.name).encode() in _read(path, _STAMP_WITHIN_BYTES):
                path.unlink()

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
