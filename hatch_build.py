"""Puts the bundled course into the wheel."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_COURSE = ("graders", "reference", "fixtures", "expected_output", "submissions")


class BundledCourse(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install uses the checkout. A copy of the answers beside it would be readable.
        if version == "editable":
            return
        root = Path(self.root)
        for path in (path for folder in _COURSE for path in (root / folder).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                build_data["force_include"][str(path)] = (
                    f"fairmark/bundled/{path.relative_to(root).as_posix()}"
                )
