"""Tells someone with a plain install how to get the libraries that instructors need."""

import importlib.metadata
import re

from packaging.requirements import Requirement

from fairmark.course.libraries import install_line
from fairmark.model.errors import CourseError

_EXTRA = "instructor"


def advice_for(error: ModuleNotFoundError) -> CourseError | None:
    """None if the extra would not help. fairmark is in no package index, so the line names its libraries."""
    try:
        listed = map(Requirement, importlib.metadata.requires("fairmark") or ())
    except importlib.metadata.PackageNotFoundError:
        return None
    wanted = [f"{r.name}{r.specifier}" for r in listed if r.marker and r.marker.evaluate({"extra": _EXTRA})]
    module = (error.name or "").partition(".")[0].replace("PIL", "pillow")
    if not module or not any(re.match(rf"(py|python-)?{re.escape(module)}\b", line, re.I) for line in wanted):
        return None
    return CourseError(
        f"This needs {module}, which is in fairmark's extra [{_EXTRA}]. Install its libraries with:\n"
        + install_line(*wanted)
    )
