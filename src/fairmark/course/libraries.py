"""Hypothesis is no part of a plain install, yet a suite may take it for granted."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import PurePosixPath

from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import read_tree

_NAME = "hypothesis"


def install_line(*requirements: str) -> str:
    command = subprocess.list2cmdline([sys.executable, "-m", "pip", "install"])
    return " ".join([command, *(f'"{requirement}"' for requirement in requirements)])


def has_hypothesis() -> bool:
    return find_spec(_NAME) is not None


def lacking_hypothesis(need: str) -> CourseError:
    return CourseError(f"{need}, which is not installed. Install it with:\n{install_line(f'{_NAME}<7')}")


def require_test_libraries(assignment: Assignment) -> None:
    """Before anything runs: a test that cannot import it would fail, or be skipped and change the total."""
    if has_hypothesis():
        return
    from fairmark.languages.capabilities.packing import packing_of_file

    files = read_tree(assignment.graders)
    own = [PurePosixPath(path) for path in (*files, *assignment.reference_paths, *assignment.provided)]
    if _NAME in assignment.modules or any(_NAME in path.with_suffix("").parts for path in own):
        return
    for path, data in files.items():
        packing = packing_of_file(path) if _NAME.encode() in data else None
        if packing and any(module.partition(".")[0] == _NAME for module in packing.outline(data).imports):
            raise lacking_hypothesis(f"{assignment.graders / path} imports {_NAME}")
