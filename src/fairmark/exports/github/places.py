"""The line of the repository that a failure is about."""

import re
from collections.abc import Mapping
from pathlib import Path

from fairmark.attempts.evidence import source_text
from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.structure import Structure
from fairmark.languages.capabilities.usage import Usage
from fairmark.model.files import Files
from fairmark.model.results import Cause, Evidence
from fairmark.model.spelling import folded

_CALL = re.compile(r"(?:\w+ = )?(?:new )?(?:(\w+)\.)*(\w+)\(")


class Places:
    def __init__(self, sources: Mapping[str, str], files: Files, path: Path, workspace: Path) -> None:
        """`sources` have lost the wrapper folders that `files`, read from `path`, still have."""
        self._sources = sources
        self._paths: dict[str, str] = {}
        path, workspace = path.resolve(), workspace.resolve()
        root = path if path.is_dir() else path.parent
        for name, text in sources.items() if root.is_relative_to(workspace) else ():
            alike = [
                file
                for file, data in files.items()
                if f"/{file}".endswith(f"/{name}") and source_text(data).startswith(text.removesuffix("…"))
            ]
            # What came out of an archive has no lines in the repository.
            if alike and (file := root / min(alike, key=len)).is_file() and (root == path or file == path):
                self._paths[name] = file.relative_to(workspace).as_posix()

    def of(self, cause: Cause, evidence: Evidence | None) -> tuple[str, int] | None:
        """The cause's line, or its function. Or else where it went wrong, or what gave the wrong answer."""
        if cause.file in self._paths and cause.line:
            return self._paths[cause.file], cause.line
        if cause.function and (found := self._definition(cause.function, Path(cause.file or "").stem)):
            return found
        # The line that misses a name is not the one to change.
        if evidence is None or cause.kind == "missing":
            return None
        for frame in reversed(evidence.frames):
            if frame.file in self._paths:
                return self._paths[frame.file], max(frame.line, 1)
        call = _CALL.match(evidence.calls[-1].text) if evidence.calls else None
        return self._definition(call[2], call[1] or "") if call else None

    def _definition(self, name: str, owner: str) -> tuple[str, int] | None:
        found = [
            (path, number)
            for source, path in self._paths.items()
            for number in _lines_defining(folded(name), source, self._sources[source])
        ]
        if len({path for path, _ in found}) > 1:
            # In a report, an object is named after its class: board1.
            found = [
                place for place in found if folded(Path(place[0]).stem) == folded(owner.rstrip("0123456789"))
            ]
        return found[0] if len(found) == 1 else None


def _lines_defining(name: str, file: str, text: str) -> list[int]:
    """Those of the functions with this folded name, or else of the classes."""
    language = next((info.name for info in registry.built_in().values() if info.reads(file)), None)
    if language is None:
        return []
    usage, structure = capability(language, Usage), capability(language, Structure)
    bodies = usage.bodies(file, text) if usage else []
    if lines := [body.line for body in bodies if body.name and folded(body.name) == name]:
        return lines
    classes = structure.read(file, text).declarations if structure else ()
    return [each.line for each in classes if folded(each.name) == name]
