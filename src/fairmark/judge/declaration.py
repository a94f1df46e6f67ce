"""The student's fairmark.toml, which says which stage and which optional parts are handed in."""

import posixpath
from dataclasses import dataclass

from fairmark.model.assignment import Rubric
from fairmark.model.errors import CourseError
from fairmark.model.files import Files
from fairmark.model.text import Text, say
from fairmark.toml_table import Table

FILE = "fairmark.toml"
# It is parsed outside the sandbox, and a dotted key takes memory with the square of its length.
_MOST_KB = 4


@dataclass(frozen=True)
class Declaration:
    stage: str | None = None
    options: frozenset[str] = frozenset()
    notes: tuple[Text, ...] = ()


def read_declaration(files: Files, rubric: Rubric, home: str = "") -> Declaration:
    """A mistake in it costs nothing: the best stage is taken, and every optional part is tried."""
    options = rubric.options
    paths = [path for path in files if path.rpartition("/")[2].lower() == FILE]
    if not paths or not (options or rubric.stages):
        return Declaration()
    stages = [stage.name for stage in rubric.stages]
    try:
        table = Table.parse(files[min(paths, key=lambda path: _distance(path, home))], FILE, _MOST_KB)
        number = table.value("stage")
        by_number = type(number) is int and 1 <= number <= len(stages)
        stage = stages[number - 1] if by_number else table.text("stage", stages)  # type: ignore[operator]
        declared = frozenset(table.texts("options", options) or ())
        table.finish()
    except CourseError as error:
        return Declaration(None, options, (say("Your {file} was ignored. {why}", file=FILE, why=error),))
    return Declaration(stage, declared)


def _distance(path: str, home: str) -> tuple[int, int]:
    """Another copy of the work may have a declaration of its own."""
    shared = posixpath.commonpath([posixpath.dirname(path), home])
    return -len(shared), path.count("/")
