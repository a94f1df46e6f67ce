"""A student's files, as the desk shows them. The page asks by number, so no path ever comes from it."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from fairmark.decoding import source_text
from fairmark.desk.graded_class import GradedClass, Student
from fairmark.desk.workspace import BadRequest
from fairmark.markers.desk_folder import DeskFolder

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
}
_LARGEST_TEXT = 1_000_000
_BYTES_SNIFFED = 8000
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class StoredFile:
    path: str
    digest: str
    folder: DeskFolder

    @property
    def ending(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    def content(self) -> bytes:
        return self.folder.content(self.digest)

    def lines(self) -> list[str] | None:
        """None for what is no text, or too long to show."""
        data = self.content()
        if len(data) > _LARGEST_TEXT or (
            b"\0" in data[:_BYTES_SNIFFED] and not data.startswith(_UTF_16_MARKS)
        ):
            return None
        return source_text(data).removesuffix("\n").split("\n")


def files_of(graded: GradedClass, student: Student) -> list[StoredFile]:
    listing = graded.folder.listing(student.work)
    return [StoredFile(path, listing[path], graded.folder) for path in sorted(listing, key=_in_order)]


def _in_order(path: str) -> tuple[bool, str, str]:
    """Hidden files, such as an editor's settings, come last."""
    return "/." in f"/{path}", path.casefold(), path


def stored(graded: GradedClass, student: Student, number: int) -> StoredFile:
    files = files_of(graded, student)
    if not 0 <= number < len(files):
        raise BadRequest(f"This student has no file number {number}.")
    return files[number]


def numbers_of(files: list[StoredFile], name: str | None) -> list[int]:
    """The files that a report may mean, which names them from the root of the work."""
    exact = [number for number, file in enumerate(files) if file.path == name]
    return exact or [number for number, file in enumerate(files) if name and file.path.endswith(f"/{name}")]


def place_of(
    graded: GradedClass, student: Student, name: str | None, line: int | None
) -> tuple[int | None, int]:
    """The file's number and the line, or None where that would be a guess."""
    files = files_of(graded, student)
    found = numbers_of(files, name)
    if line and len(found) == 1 and line <= len(files[found[0]].lines() or ()):
        return found[0], line
    return None, 0
