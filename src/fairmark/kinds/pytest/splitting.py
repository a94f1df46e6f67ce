"""Tells which code belongs to one test alone, so that a change to it leaves the others' results standing."""

import ast
import hashlib
from collections.abc import Collection, Iterator

from fairmark.model.files import Files


def standalone_tests(files: Files, with_checks: Collection[str]) -> Files:
    """The grader's test files that no other file imports."""
    python = {path: data for path, data in files.items() if path.endswith(".py")}
    return {
        path: data
        for path, data in python.items()
        if (path in with_checks or path.rpartition("/")[2].startswith("test_"))
        and not _imported(path, python)
    }


def _imported(path: str, python: dict[str, bytes]) -> bool:
    name = path.rpartition("/")[2].removesuffix(".py").encode()
    return any(b"import" in line and name in line for data in python.values() for line in data.splitlines())


def split_by_test(source: bytes) -> tuple[str, dict[str, str]]:
    """A digest of what a file's tests share, and the code of each test by its name."""
    tree = ast.parse(source)
    used = {getattr(node, "id", getattr(node, "attr", None)) for node in ast.walk(tree)}
    functions: dict[str, str] = {}
    for scope in _scopes(tree):
        for node in list(scope.body):
            if isinstance(node, ast.FunctionDef) and _is_test(node) and node.name not in used:
                functions[node.name] = functions.get(node.name, "") + ast.dump(node)
                scope.body.remove(node)
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), functions


def _is_test(node: ast.FunctionDef) -> bool:
    return node.name.startswith("test") and "fixture" not in " ".join(map(ast.dump, node.decorator_list))


def _scopes(scope: ast.Module | ast.ClassDef) -> Iterator[ast.Module | ast.ClassDef]:
    yield scope
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _scopes(node)
