"""Serious bugs: each puts one whole function out of action."""

import ast
from collections.abc import Iterator

from fairmark.languages.capabilities.edits import Knockout


def knockouts(source: str, tree: ast.Module) -> Iterator[Knockout]:
    lines = source.split("\n")
    for name, function in _functions(tree.body, ""):
        body = function.body[ast.get_docstring(function) is not None :]
        # A decorator of an inner function would be left above the new line.
        if _is_trivial(body) or getattr(body[0], "decorator_list", None):
            continue
        line = body[0].lineno
        margin = lines[line - 1].encode()[: body[0].col_offset].decode()
        for statement in ("return False", "return True") if _decides(function) else ("return None",):
            yield Knockout(name, line, function.end_lineno or line, margin + statement)


def _functions(body: list[ast.stmt], outer: str) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield outer + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node.body, f"{outer}{node.name}.")


def _is_trivial(body: list[ast.stmt]) -> bool:
    """A stub, a getter or a setter has no rule to break."""
    match body:
        case [] | [ast.Pass() | ast.Raise() | ast.Expr(ast.Constant())]:
            return True
        case [ast.Return(value) | ast.Assign(value=value)]:
            return isinstance(value, ast.Name | ast.Attribute | ast.Constant)
    return False


def _decides(function: ast.FunctionDef) -> bool:
    """Whether it answers yes or no."""
    if function.returns:
        return ast.unparse(function.returns) == "bool"
    answers = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    return any(map(_is_boolean, answers))


def _is_boolean(value: ast.expr | None) -> bool:
    match value:
        case (
            ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()) | ast.Call(ast.Name("all" | "any"))
        ):
            return True
        case ast.BoolOp(_, values):
            return any(map(_is_boolean, values))
    return False
