"""Writes calls as a Python program, with the imports and spellings of the student's own files."""

import ast
import builtins

from fairmark.languages.capabilities.examples import CannotWrite, Examples, Line, members_of
from fairmark.languages.program import Program
from fairmark.model.spelling import folded

_LIBRARY = {
    "datetime": "import datetime",
    "inf": "from math import inf",
    "nan": "from math import nan",
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
    "UUID": "from uuid import UUID",
    "suppress": "from contextlib import suppress",
}


class PythonExamples(Examples):
    def write(self, lines: list[Line], program: Program) -> str:
        owners = [*program.declarations, *(unit.module for unit in program.units.values() if unit.module)]
        members = {member.name for owner in owners for member in members_of(owner)}
        spellings = {folded(name): name for name in sorted(members) if not name.startswith("_")}
        for node in (node for line in lines for node in ast.walk(line.statement)):
            if isinstance(node, ast.Attribute) and node.attr not in members and not node.attr[:1].isupper():
                node.attr = spellings.get(folded(node.attr), node.attr)
        body = "\n".join(map(_statement, lines))
        names = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)]
        needed = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)}
        by_module: dict[str, list[str]] = {}
        imports = []
        for name in sorted(needed):
            if found := _home(name, program):
                by_module.setdefault(found[0], []).append(
                    name if found[1] == name else f"{found[1]} as {name}"
                )
            elif name in _LIBRARY:
                imports.append(_LIBRARY[name])
            elif not hasattr(builtins, name):
                raise CannotWrite
        imports += [f"from {module} import {', '.join(taken)}" for module, taken in sorted(by_module.items())]
        return "\n".join([*imports, "", body])


def _statement(line: Line) -> str:
    text, result = ast.unparse(line.statement), line.call.result
    if line.call.raised:
        return text if line.is_last else f"with suppress(Exception): {text}"
    if not line.is_last or not isinstance(line.statement, ast.Expr):
        return text
    if result.startswith(("{<", "[<")):
        return f"print({'sorted' if result[0] == '{' else 'list'}(map(str, {text})))"
    return f"print({text})"


def _home(name: str, program: Program) -> tuple[str, str] | None:
    """The module of the student's that has this class, function or constant, and its spelling there."""
    if declared := next((each for each in program.declarations if each.path == name), None):
        return program.units[declared.file].namespace, name
    found = [
        (unit.namespace, member.name)
        for unit in program.units.values()
        for member in (members_of(unit.module) if unit.module else ())
        if folded(member.name) == folded(name) and not member.name.startswith("_")
    ]
    return min(found, key=lambda home: home[1] != name, default=None)


CAPABILITY = PythonExamples()
