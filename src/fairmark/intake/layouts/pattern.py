"""Names that the user describes, such as `lab1-{id}` or `{file} - {id}.py`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.names import is_archive, without_archive_extension
from fairmark.intake.nodes import Node
from fairmark.model.errors import CourseError
from fairmark.model.handins import Handin

_PIECES = {"{id}": "(?P<id>.+?)", "{file}": "(?P<file>.+?)", "*": ".*?"}


def sort(nodes: Sequence[Node], expected_files: Collection[str], pattern: str) -> Sorting:
    sorting = Sorting(f"names like {pattern}", expected_files)
    expression = _compiled(pattern)
    any_number = expression if "(?P<id>" in pattern else _compiled(re.sub(r"\d+", "0", pattern))
    loose: dict[str, list[tuple[str, Node]]] = defaultdict(list)
    for node in nodes:
        whole = node.kind != "file" or is_archive(node.name)
        stem = without_archive_extension(node.name) if node.kind != "folder" else node.name
        found = expression.fullmatch(stem) or expression.fullmatch(node.name)
        student = (found["id"] or "").strip() if found and node.kind != "unsafe" else ""
        file = found.groupdict().get("file") if found else None
        if not student:
            # Where lab1-{id} is asked for, lab2-student-a is another assignment's.
            if not any_number.fullmatch(re.sub(r"\d+", "0", stem)):
                sorting.unplaced.append(node)
        elif whole and not file:
            sorting.add_whole(student, node)
        else:
            name = _file_name(node, file, expected_files)
            loose[student].append((node.name, opened(node) if whole else node.renamed(name)))
    for student, files in loose.items():
        by_name: dict[str, list[tuple[str, Node]]] = defaultdict(list)
        for source, node in files:
            by_name[node.name].append((source, node))
        most = max(by_name.values(), key=len)
        for turn, (source, _) in enumerate(most):
            version = [rivals[min(turn, len(rivals) - 1)][1] for rivals in by_name.values()]
            sorting.candidates.append((source, Handin(student, sorting.loader(version))))
    return sorting


def _compiled(pattern: str) -> re.Pattern[str]:
    expression = pattern
    if "(?P<id>" not in pattern:
        pieces = re.split(r"(\{\w*\}|\*)", pattern)
        unknown = [piece for piece in pieces[1::2] if piece not in _PIECES]
        if unknown or pieces.count("{id}") != 1 or pieces.count("{file}") > 1:
            raise CourseError(
                f"The pattern '{pattern}' must hold {{id}} once, and may hold {{file}} and *. "
                "For example: lab1-{id}"
            )
        expression = "".join(_PIECES.get(piece) or re.escape(piece) for piece in pieces)
    try:
        compiled = re.compile(expression, re.IGNORECASE)
    except re.error as error:
        raise CourseError(f"The pattern '{pattern}' is not a regular expression: {error}.") from None
    if "id" not in compiled.groupindex:
        raise CourseError(f"The pattern '{pattern}' needs a group (?P<id>...).")
    return compiled


def _file_name(node: Node, file: str | None, expected_files: Collection[str]) -> str:
    """What the file was called before the student's id was put in its name."""
    extension = PurePosixPath(node.name).suffix
    if file and file.strip("."):
        return file if PurePosixPath(file).suffix else file + extension
    alike = [path for path in map(PurePosixPath, expected_files) if path.suffix == extension]
    return alike[0].name if len(alike) == 1 else node.name
