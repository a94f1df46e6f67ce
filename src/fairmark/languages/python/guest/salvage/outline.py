"""Compiles a module one top-level statement at a time. The result is plain data, made before the forks."""

import __future__

import ast
import copy
import importlib.util
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import TypedDict

from fairmark.languages.python.guest.salvage import effects
from fairmark.languages.python.guest.salvage.effects import Effect
from fairmark.languages.python.guest.salvage.syntax import MARKER, Repair, Slip


class Statement(TypedDict):
    line: int
    end: int
    code: CodeType
    effects: list[Effect]
    # The module that it takes every name from, with its leading dots.
    star: str


class Outline(TypedDict):
    source: bytes
    statements: list[Statement]
    slips: list[Slip]
    # The effects of all functions and methods of each name.
    functions: dict[str, list[Effect]]
    # The lines under each `try`, and the names of what it catches.
    guards: list[tuple[int, int, set[str]]]


def outline(path: str, data: bytes) -> Outline:
    with warnings.catch_warnings(action="ignore"):
        tree, slips, texts = _parse(path, data)
        statements = list(_statements(tree, path, texts))
    functions: dict[str, list[Effect]] = {}
    guards = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            functions.setdefault(node.name, []).extend(effects.of_function(node))
        elif isinstance(node, ast.Try):
            kinds = (ast.walk(handler.type or ast.Name("BaseException")) for handler in node.handlers)
            caught = {name.id for kind in kinds for name in kind if isinstance(name, ast.Name)}
            guards.append((node.lineno, node.body[-1].end_lineno or node.lineno, caught))
    for slip, text in zip(slips, texts, strict=True):
        if slip["name"]:
            functions.setdefault(slip["name"], []).extend(effects.of_lost_function(text))
    return Outline(source=data, statements=statements, slips=slips, functions=functions, guards=guards)


def _parse(path: str, data: bytes) -> tuple[ast.Module, list[Slip], list[str]]:
    try:
        compile(data, path, "exec", dont_inherit=True)
        return ast.parse(data, path), [], []
    except (SyntaxError, ValueError):
        repair = Repair(_decoded(data) + "\n")
        if not repair.slips:
            # The fault is in no statement, so it is a comment's: its bytes are not UTF-8.
            repair.slips.append({"why": "syntax", "name": "", "line": 1, "detail": "SyntaxError: not UTF-8"})
            repair.texts.append("")
        return ast.parse(repair.source, path), repair.slips, repair.texts


def _decoded(data: bytes) -> str:
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError):
        return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _statements(tree: ast.Module, path: str, texts: list[str]) -> Iterator[Statement]:
    flags = 0
    for node in (part for whole in tree.body for part in _one_name_each(whole)):
        # Compiled alone, any string would become the docstring.
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and node is not tree.body[0]:
            continue
        code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        is_marker = isinstance(node, ast.Expr) and code.co_names == (MARKER,)
        is_star = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        yield Statement(
            line=min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]),
            end=node.end_lineno or node.lineno,
            code=code,
            effects=effects.of_text(texts[code.co_consts[0]]) if is_marker else effects.of_statement(node),
            star="." * vars(node)["level"] + (vars(node)["module"] or "") if is_star else "",
        )


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """So that `from shapes import good, broken` still gives `good`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield single
    else:
        yield node
