"""Routes the few library calls and assignments of a test file that matter to the boundary through it."""

import ast
from typing import Any

from fairmark.boundary.callers import BRIDGE
from fairmark.boundary.hooks import bridges

_WATCHED, _EVALUATED = "@watched", "@evaluated"
GLOBALS: dict[str, Any] = {BRIDGE: bridges.bridge, _WATCHED: bridges.watched, _EVALUATED: bridges.evaluated}


def add_bridges(tree: ast.Module) -> None:
    nodes = list(ast.walk(tree))
    # What each imported name was called in its own module.
    imported = {
        (node.asname or node.name).partition(".")[0]: node.name for node in nodes if type(node) is ast.alias
    }
    for node in nodes:
        if type(node) is ast.Call:
            _bridge_call(node, imported)
        elif type(node) is ast.Attribute and type(node.ctx) is not ast.Load and _root(node) in imported:
            node.value = _call(_WATCHED, node.value, ast.Constant(node.attr))


def _bridge_call(call: ast.Call, imported: dict[str, str]) -> None:
    callee, first = call.func, next(iter(call.args), None)
    name = imported.get(callee.id, callee.id) if type(callee) is ast.Name else getattr(callee, "attr", "")
    if name not in bridges.NAMES or (name in ("eval", "exec") and type(first) is ast.Constant):
        return
    if name == "eval" and len(call.args) == 1 and _is_repr(first):
        call.func, call.args = (
            ast.copy_location(ast.Name(_EVALUATED, ast.Load()), callee),
            [callee, *call.args],
        )
    else:
        call.func = _call(BRIDGE, callee, ast.Constant(name))


def _is_repr(node: ast.expr | None) -> bool:
    return type(node) is ast.Call and type(node.func) is ast.Name and node.func.id == "repr"


def _root(node: ast.expr) -> str:
    while type(node) is ast.Attribute:
        node = node.value
    return node.id if type(node) is ast.Name else ""


def _call(name: str, subject: ast.expr, detail: ast.expr) -> ast.expr:
    call = ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [subject, detail], []), subject)
    ast.copy_location(call.func, subject)
    ast.copy_location(detail, subject)
    return call
