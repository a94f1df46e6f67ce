"""Which of a hand-in's files the checks get, by the `files` of the suite's .cs50.yml."""

from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from fairmark.kinds.check50.file_names import SETTINGS_FILES
from fairmark.kinds.check50.workspace import PROGRAM
from fairmark.model.errors import CourseError
from fairmark.model.files import Files

_KEEPS = {"!include": True, "!require": True, "!exclude": False}


class Selection:
    def __init__(self, folder: Path) -> None:
        file = next((folder / name for name in SETTINGS_FILES if (folder / name).is_file()), None)
        self._rules = _rules_in(file) if file else []

    def of(self, files: Files) -> dict[str, bytes]:
        return {path: data for path, data in files.items() if self._keeps(path, data)}

    def _keeps(self, path: str, data: bytes) -> bool:
        # Unless it is asked for, a program that came with its sources may be older than they are.
        usual = not data.startswith(PROGRAM)
        return next((keeps for pattern, keeps in reversed(self._rules) if _fits(pattern, path)), usual)


def _fits(pattern: str, path: str) -> bool:
    """A folder stands for all that it holds, and a lone pattern that starts with `*` holds at any depth."""
    wanted, parts = pattern.removeprefix("./").strip("/").split("/"), path.split("/")
    if len(wanted) == 1 and pattern.startswith("*"):
        return any(fnmatchcase(part, wanted[0]) for part in parts)
    if "**" in wanted:
        return fnmatchcase(path, "/".join(wanted).replace("**/", "*"))
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))


def _rules_in(file: Path) -> list[tuple[str, bool]]:
    try:
        node = yaml.compose(file.read_bytes(), yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise CourseError(f"{file}: it is not valid YAML: {error}\nMend it, or remove it.") from None
    for key in ("check50", "files"):
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        node = next((value for name, value in pairs if name.value == key), None)
    items = node.value if isinstance(node, yaml.SequenceNode) else []
    for item in items:
        if item.tag not in _KEEPS or not isinstance(item, yaml.ScalarNode):
            place = f"{file}, line {item.start_mark.line + 1}"
            raise CourseError(f"{place}: each of 'files' must be a pattern after one of {', '.join(_KEEPS)}.")
    return [(item.value, _KEEPS[item.tag]) for item in items]
