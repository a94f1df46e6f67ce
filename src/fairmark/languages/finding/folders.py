"""Folders in a hand-in's tree. Each is written with its final slash, and the tree's root is ""."""

import os.path
import re
from collections.abc import Iterable

from fairmark.model.files import Files

# Where IDEs and build tools keep a project's sources.
SOURCE_FOLDER = re.compile(r"(?:^|(?<=/))src/(?:(?:main|test)/(?:java/)?)?$")


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def leading_to(path: str) -> list[str]:
    """From the root down to the folder that `path` is, or is in."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]


def common_folder(paths: Iterable[str]) -> str:
    return folder_of(os.path.commonprefix(list(paths)))  # noqa: RUF071 (cut back to a whole folder)


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}
