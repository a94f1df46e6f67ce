"""The sandbox in which a course's submissions run."""

from collections.abc import Iterable
from pathlib import Path

from fairmark.cache_folder import cache_folder
from fairmark.course.location import bundled_source
from fairmark.sandbox.backends import Backend, choose


def backend_for(
    course: Path, secret: Iterable[Path | None] = (), name: str | None = None
) -> tuple[Backend, list[str]]:
    """The best sandbox, hiding the courses, the cache and `secret`; and why no better one works."""
    chosen, problems = (name, []) if name else choose()
    hidden = (course, bundled_source(), cache_folder(), *filter(None, secret))
    return Backend(chosen, tuple(path.resolve() for path in hidden)), problems
