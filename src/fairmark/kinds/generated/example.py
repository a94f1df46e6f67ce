"""Writes a failed case as something to paste: the lines to type, or a program in the student's language."""

import ast
import builtins
import re
from dataclasses import dataclass

from fairmark.attempts.context import Attempt
from fairmark.languages.declarations import Declaration, Field, Method
from fairmark.languages.program import Program
from fairmark.model.results import Call
from fairmark.model.spelling import folded

_NEW = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|\bnew """)
_LIBRARY = {
    "datetime": "import datetime",
    "inf": "from math import inf",
    "nan": "from math import nan",
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
    "UUID": "from uuid import UUID",
    "suppress": "from contextlib import suppress",
}


class CannotWrite(Exception):
    """The calls hold something that has no short form in code. The report then lists them as they are."""


@dataclass(frozen=True)
class Line:
    statement: ast.stmt
    call: Call
    is_last: bool


def example(attempt: Attempt) -> str:
    if attempt.steps:
        return "\n".join(step.sent for step in attempt.steps if step.sent not in (None, "^D"))
    if attempt.command:
        return attempt.stdin
    try:
        lines = _lines(attempt)
        program = Program(attempt.files, attempt.language)
        if attempt.language == "java":
            from fairmark.kinds.generated.java_example import JavaExample

            return JavaExample(program).write(lines)
        return _python(lines, program)
    except Exception:
        # The names and sources are a student's, and no mark may depend on our making sense of them.
        return ""


def members_of(owner: Declaration) -> list[Method | Field]:
    return [*owner.methods, *owner.fields]


def _lines(attempt: Attempt) -> list[Line]:
    calls, earlier = attempt.transcript.calls(everything=True)
    # Reading an item of a returned collection is the test's business.
    if calls and calls[-1].text.startswith("<") and not calls[-1].raised:
        calls = calls[:-1]
    if earlier or not calls or any("…" in call.text for call in calls):
        raise CannotWrite
    # In both languages, a transcript's calls are Python expressions but for `new`.
    texts = (_NEW.sub(lambda found: found[1] or "", call.text) for call in calls)
    return [
        Line(ast.parse(text).body[0], call, call is calls[-1])
        for text, call in zip(texts, calls, strict=True)
    ]


def _python(lines: list[Line], program: Program) -> str:
    owners = [*program.declarations, *(unit.module for unit in program.units.values() if unit.module)]
    members = {member.name for owner in owners for member in members_of(owner)}
    spellings = {folded(name): name for name in sorted(members) if not name.startswith("_")}
    for node in (node for line in lines for node in ast.walk(line.statement)):
        if isinstance(node, ast.Attribute) and node.attr not in members and not node.attr[:1].isupper():
            node.attr = spellings.get(folded(node.attr), node.attr)
    body = "\n".join(map(_python_line, lines))
    names = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)]
    needed = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)}
    by_module: dict[str, list[str]] = {}
    imports = []
    for name in sorted(needed):
        if found := _home(name, program):
            by_module.setdefault(found[0], []).append(name if found[1] == name else f"{found[1]} as {name}")
        elif name in _LIBRARY:
            imports.append(_LIBRARY[name])
        elif not hasattr(builtins, name):
            raise CannotWrite
    imports += [f"from {module} import {', '.join(taken)}" for module, taken in sorted(by_module.items())]
    return "\n".join([*imports, "", body])


def _python_line(line: Line) -> str:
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
