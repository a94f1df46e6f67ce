"""What one of the instructor's source files defines, and which names each definition uses."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fairmark.decoding import decode
from fairmark.languages.parsing import syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node

# The key of the code that runs without being named: loose statements, hooks and automatic fixtures.
UNNAMED = ""
_IMPORTING_CALLS = ("import_module", "importorskip", "__import__")
_JAVA_TESTS = re.compile(rb"@[\w.]*(Test|Before|After|Rule|Nested|Parameter|RegisterExtension)")


@dataclass
class Outline:
    uses: dict[str, set[str]] = field(default_factory=dict)
    # Those keys of `uses` that are defined here rather than imported.
    defined: set[str] = field(default_factory=set)
    # Python's modules, with the leading dots of a relative import.
    imports: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)

    @property
    def names(self) -> set[str]:
        return set().union(*self.uses.values())

    def add(self, name: str, uses: set[str], *, defined: bool = True) -> None:
        self.uses.setdefault(name, set()).update(uses)
        if defined and name != UNNAMED:
            self.defined.add(name)


def outline(path: str, data: bytes) -> Outline:
    return _java(data) if path.endswith(".java") else _python(data)


def _python(data: bytes) -> Outline:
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
            found.add(changed, _python_names(statement))
        else:
            for name in _defined_names(statement) or [UNNAMED]:
                found.add(name, _python_names(statement))
    return found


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


def _python_names(code: ast.AST) -> set[str]:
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


def _java(data: bytes) -> Outline:
    found = Outline()
    for top in syntax_tree(decode(data).text.encode(), "java").root_node.named_children:
        body = top.child_by_field_name("body")
        for part in top.named_children:
            for member in part.named_children if part == body else [part]:
                for name in (_member_names(member) if part == body else None) or [UNNAMED]:
                    found.add(name, set(_java_names(member)))
    return found


def _member_names(member: "Node") -> list[str]:
    if member.type == "constructor_declaration" or _JAVA_TESTS.search(member.text or b""):
        return []
    named = [member, *member.children_by_field_name("declarator")]
    return [(name.text or b"").decode() for node in named if (name := node.child_by_field_name("name"))]


def _java_names(code: "Node") -> Iterator[str]:
    waiting = [code]
    while waiting:
        node = waiting.pop()
        waiting += node.named_children
        if node.type in ("identifier", "type_identifier", "string_fragment"):
            yield from re.findall(r"[\w$]+", (node.text or b"").decode())
