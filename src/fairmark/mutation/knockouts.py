"""Serious faults: each puts one whole function of the reference out of action."""

import ast
import warnings
from collections.abc import Iterator
from importlib.util import decode_source

from fairmark.model.assignment import Assignment
from fairmark.mutation.exclusions import load_rules
from fairmark.mutation.model import Mutant
from fairmark.mutation.planting import sources_of


def find_knockouts(assignment: Assignment) -> list[Mutant]:
    """An entry of mutants.toml that names some lines of a function does not free all of it."""
    rules = load_rules(assignment).exclusions
    free = [rule for rule in rules if rule.applies_to(assignment.profile) and not (rule.code or rule.becomes)]
    files = {path: data for path, data in sources_of(assignment).items() if path in assignment.reference}
    found = (fault for path, data in files.items() for fault in knockouts_in(path, data))
    return [fault for fault in found if not any(rule.covers(fault) for rule in free)]


def knockouts_in(file: str, data: bytes) -> Iterator[Mutant]:
    try:
        source = decode_source(data)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, UnicodeError):
        # The reference has passed every check, so none of them needs this file.
        return
    lines = source.split("\n")
    for name, function in _functions(tree.body, ""):
        body = function.body[ast.get_docstring(function) is not None :]
        if _is_trivial(body):
            continue
        first = body[0]
        before = tuple(lines[first.lineno - 1 : function.end_lineno])
        margin = before[0].encode()[: first.col_offset].decode()
        for statement in ("return False", "return True") if _decides(function) else ("return None",):
            # A decorator of an inner function would be left above the new line.
            if not getattr(first, "decorator_list", None):
                yield Mutant(file, first.lineno, name, before, (margin + statement,))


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
