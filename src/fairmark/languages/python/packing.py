"""What the instructor's Python files define, and which other files they need."""

import ast
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from fairmark.languages.capabilities.packing import UNNAMED, Outline, Packing

_IMPORTING_CALLS = ("import_module", "importorskip", "__import__")


class PythonPacking(Packing):
    is_opened_unasked = True

    def outline(self, data: bytes) -> Outline:
        try:
            module = ast.parse(data)
        except (SyntaxError, ValueError):
            # No test that the reference passes can have imported it.
            return Outline()
        found = Outline(imports=set(_imports(module)), texts=_texts(module))
        for statement in module.body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for alias in statement.names:
                    found.add(alias.asname or alias.name, {alias.name}, defined=False)
            elif (changed := _changed_name(statement)) in found.defined:
                found.add(changed, _names(statement))
            else:
                for name in _defined_names(statement) or [UNNAMED]:
                    found.add(name, _names(statement))
        return found

    def helpers(self, path: str, found: Outline, code: set[str], submission: Collection[str]) -> set[str]:
        folders = PurePosixPath(path).parents
        beside = [str(folder / name) for folder in folders for name in ("conftest.py", "__init__.py")]
        imported = [file for name in found.imports for file in _files_of(name, path, submission)]
        return code.intersection(beside + imported)

    def drivers(self, found: Outline, is_driver: bool) -> Collection[str]:
        # A driver stands alone.
        return () if is_driver else found.texts

    def how_to_hide(self, file: str) -> tuple[str, str]:
        return f"{file.removesuffix('.py')}_hidden.py", "give it the line: pytestmark = pytest.mark.hidden"


def _files_of(module: str, importer: str, submission: Collection[str]) -> Iterator[str]:
    parts = module.lstrip(".").split(".")
    folders = list(PurePosixPath(importer).parents)
    if level := len(module) - len(module.lstrip(".")):
        folders = folders[level - 1 : level]
    elif parts[0] in submission:
        return
    for folder in folders:
        for depth in range(1, len(parts) + 1):
            stem = folder.joinpath(*parts[:depth])
            yield from (f"{stem}.py", f"{stem}/__init__.py")


def _defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            options = {
                option.arg: option.value
                for decorator in statement.decorator_list
                if isinstance(decorator, ast.Call)
                for option in decorator.keywords
            }
            if "autouse" in options or statement.name.startswith("pytest"):
                return []
            return sorted(_texts(options["name"])) if "name" in options else [statement.name]
        case ast.Assign() | ast.AnnAssign():
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            nodes = [node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
            return [n.id for n in nodes if isinstance(n.ctx, ast.Store) and not n.id.startswith("pytest")]
    return []


def _changed_name(statement: ast.stmt) -> str:
    """`CASES` for `CASES.append(1)`, `CASES["a"] = 1` and `CASES += [1]`."""
    match statement:
        case (
            ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            | ast.Assign([ast.Subscript(ast.Name(name))])
            | ast.AugAssign(ast.Name(name))
        ):
            return name
    return UNNAMED


def _names(code: ast.AST) -> set[str]:
    # A parameter or a text may ask for a fixture.
    names = _texts(code)
    for node in ast.walk(code):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.arg(name) | ast.alias(name):
                names.add(name)
    return names


def _texts(code: ast.AST) -> set[str]:
    return {n.value for n in ast.walk(code) if isinstance(n, ast.Constant) and isinstance(n.value, str)}


def _imports(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(name, aliases, level):
                start = "." * level + (f"{name}." if name else "")
                yield from (start + alias.name for alias in aliases)
            case ast.Assign([ast.Name("pytest_plugins")], value):
                yield from _texts(value)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(str(imported)), *_]) if (
                name in _IMPORTING_CALLS
            ):
                yield imported


CAPABILITY = PythonPacking()
