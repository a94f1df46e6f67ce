"""Finds the course and its assignments."""

from pathlib import Path

from fairmark.model.errors import CourseError

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_course() -> Path:
    """A checkout is itself the course; a wheel carries a copy inside the package."""
    packaged = _PACKAGE / "bundled"
    return packaged if (packaged / "graders").is_dir() else _PACKAGE.parent.parent


def enclosing_course() -> Path | None:
    here = Path.cwd().resolve()
    return next((folder for folder in (here, *here.parents) if (folder / "graders").is_dir()), None)


def find_course(given: Path | None) -> Path:
    if given is None:
        return enclosing_course() or bundled_course()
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
