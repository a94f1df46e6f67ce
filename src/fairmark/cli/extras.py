"""Tells someone with a plain install how to get the libraries that instructors need."""

import importlib.metadata
import re
import subprocess
import sys

from fairmark.model.errors import CourseError

_EXTRA = "instructor"


def advice_for(error: ModuleNotFoundError) -> CourseError | None:
    """None if the extra would not help. fairmark is in no package index, so the line names its libraries."""
    try:
        lines = importlib.metadata.requires("fairmark") or ()
    except importlib.metadata.PackageNotFoundError:
        return None
    wanted = [line.partition(";")[0].strip() for line in lines if re.search(rf"extra == .{_EXTRA}.", line)]
    module = (error.name or "").partition(".")[0].replace("PIL", "pillow")
    if not module or not any(re.match(rf"(py)?{re.escape(module)}\b", line, re.I) for line in wanted):
        return None
    command = subprocess.list2cmdline([sys.executable, "-m", "pip", "install"])
    return CourseError(
        f"This needs {module}, which is in fairmark's extra [{_EXTRA}]. Install its libraries with:\n"
        + " ".join([command, *(f'"{line}"' for line in wanted)])
    )
