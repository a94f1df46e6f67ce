"""Finds the course and its assignments."""

import shutil
import tempfile
import zlib
from pathlib import Path

from fairmark.cache_folder import cache_folder
from fairmark.model.errors import CourseError

_PACKAGE = Path(__file__).resolve().parent.parent
_ARCHIVE = _PACKAGE / "bundled" / "course.zip"


def bundled_source() -> Path:
    """The folder that holds the examples' answers: the checkout, or one inside an installed package."""
    return _ARCHIVE.parent if _ARCHIVE.parent.is_dir() else _PACKAGE.parent.parent


def bundled_course() -> Path:
    """A checkout is itself the course. A wheel's is in the cache, once it has been unpacked."""
    if not _ARCHIVE.is_file():
        return bundled_source()
    return cache_folder() / f"examples-{zlib.crc32(_ARCHIVE.read_bytes()):08x}"


def unpacked_bundled_course() -> Path:
    course = bundled_course()
    if not course.is_dir():
        course.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=course.parent) as folder:
            shutil.unpack_archive(_ARCHIVE, draft := Path(folder, course.name))
            try:
                draft.rename(course)
            except OSError:
                # Another run may have been quicker.
                if not course.is_dir():
                    raise
    return course


def enclosing_course() -> Path | None:
    here = Path.cwd().resolve()
    return next((folder for folder in (here, *here.parents) if (folder / "graders").is_dir()), None)


def find_course(given: Path | None) -> Path:
    if given is None:
        return enclosing_course() or unpacked_bundled_course()
    if not (given / "graders").is_dir():
        raise CourseError(
            f"{given} is not a course: it has no graders folder. "
            f"Start one with: fairmark new NAME --course {given}"
        )
    return given.resolve()


def assignment_names(course: Path) -> list[str]:
    return sorted(
        folder.name
        for folder in (course / "graders").glob("*")
        if (folder / "assignment.toml").is_file()
        or (folder.is_dir() and (course / "reference" / folder.name).is_dir())
    )
