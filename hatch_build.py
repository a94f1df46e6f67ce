"""Puts the bundled course into the wheel, as one archive. Its loose files would take ten times the room."""

import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_COURSE = ("graders", "reference", "fixtures", "expected_output", "submissions")


class BundledCourse(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install uses the checkout. A copy of the answers beside it would be readable.
        if version == "editable":
            return
        self._scratch = tempfile.TemporaryDirectory()
        root, packed = Path(self.root), Path(self._scratch.name, "course.zip")
        with zipfile.ZipFile(packed, "w") as archive:
            for path in sorted(path for folder in _COURSE for path in (root / folder).rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    entry = zipfile.ZipInfo(path.relative_to(root).as_posix())
                    archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
        build_data["force_include"][str(packed)] = "fairmark/bundled/course.zip"
