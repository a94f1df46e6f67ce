"""Two tests of one name are the instructor's error: Python keeps the last, and the first never runs."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairmark.model.errors import CourseError

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def refuse_repeated_names(graders: Path, tests: Iterable[str]) -> None:
    """`tests` are the ids of those that were collected."""
    collected: dict[str, set[str]] = {}
    for test in tests:
        file, *parts = test.split("::")
        collected.setdefault(file, set()).update(parts)
    for file, names in collected.items():
        path = graders / file
        for first, second in _repeats(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
            if first.name in names or first.name.startswith(("test", "Test")):
                raise CourseError(
                    f"{path}: {first.name} is defined at line {first.lineno} and again at line "
                    f"{second.lineno}, so the first never runs. Rename one of them."
                )


def _repeats(scope: ast.Module | ast.ClassDef) -> Iterator[tuple[_Definition, _Definition]]:
    seen: dict[str, _Definition] = {}
    for node in scope.body:
        if isinstance(node, _Definition):
            if node.name in seen:
                yield seen[node.name], node
            seen[node.name] = node
        if isinstance(node, ast.ClassDef):
            yield from _repeats(node)
