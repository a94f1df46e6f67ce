"""Python's nodes, variables and easily confused words."""

import builtins
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from fairmark.languages.editing.source import Edit, Scope, Source, Variable, descendants, part, text_of
from fairmark.languages.python.mending import operators, syntax

_PAIRS = (
    ("True", "False", 0.5), ("and", "or", 0.5), ("in", "not in", 0.3), ("is", "is not", 0.3),
    ("+", "-", 0.35),
    ("+=", "-=", 0.35), ("/", "//", 0.6), ("*", "+", 0.15), ("*", "/", 0.15), ("*", "**", 0.15),
    ("%", "//", 0.2), ("%", "/", 0.15), ("*=", "+=", 0.15), ("break", "continue", 0.3), ("min", "max", 0.5),
    ("any", "all", 0.5), ("append", "extend", 0.5), ("append", "add", 0.3), ("remove", "pop", 0.3),
    ("upper", "lower", 0.4), ("startswith", "endswith", 0.4), ("keys", "values", 0.3), ("keys", "items", 0.3),
    ("values", "items", 0.3), ("int", "float", 0.3), ("list", "tuple", 0.3), ("list", "set", 0.2),
    ("floor", "ceil", 0.4), ("int", "round", 0.2), ("len", "sum", 0.15), ("index", "count", 0.15),
)  # fmt: skip
_ONE_WAY = (("is", "==", 0.6), ("is not", "!=", 0.6), ("in", "==", 0.2), ("=", "+=", 0.15), ("+=", "=", 0.15))
_BINDING = {
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
}


class PythonSource(Source):
    language = "python"
    function_types = frozenset({"function_definition"})
    class_types = frozenset({"class_definition"})
    block_types = frozenset({"block", "module"})
    loop_types = frozenset({"for_statement", "while_statement"})
    binary_types = frozenset({"binary_operator", "boolean_operator", "comparison_operator"})
    integer_type = "integer"
    string_type = "string"
    text_types = ("string_content",)
    inert_types = frozenset({"comment", "type", "decorator", "import_statement", "import_from_statement"})
    member_fields = ("attribute",)
    confusions: ClassVar = Source.confused(_PAIRS, _ONE_WAY)
    negation = "not "
    terminator = ""

    def variables_of(self, scope: Scope) -> dict[str, Variable]:
        parameters = part(scope.node, "parameters")
        names = [
            name for one in (parameters.named_children if parameters else ()) for name in _names_in(one)[:1]
        ]
        found = {name: Variable(str(at), name * (name == "self")) for at, name in enumerate(names)}
        for name, role in _bound(scope.nodes):
            found.setdefault(name, Variable(role))
        # A type keeps `self` and the fields from being tried in place of a plain name.
        return dict.fromkeys(self._fields.get(scope.owner, ()), Variable("field", "field")) | found

    @cached_property
    def _fields(self) -> dict[str, list[str]]:
        return {
            text_of(part(node, "name")): [
                text_of(part(target, "attribute"))
                for inner in descendants(node)
                if inner.type == "assignment" and (target := part(inner, "left"))
                if text_of(part(target, "object")) == "self"
            ]
            for node in descendants(self.root)
            if node.type == "class_definition"
        }

    @cached_property
    def _globals(self) -> set[str]:
        names = {*dir(builtins), "__file__", *(name for name, _ in _bound(self.scopes[0].nodes))}
        for node in descendants(self.root):
            if node.type in ("function_definition", "class_definition"):
                names.add(text_of(part(node, "name")))
            elif node.type in ("import_statement", "import_from_statement", "lambda_parameters"):
                names.update(_names_in(node))
        return names

    def is_known(self, name: str) -> bool:
        return name in self._globals

    def own_edits(self, scope: Scope) -> Iterator[Edit]:
        return operators.edits(self, scope)

    def syntax_edits(self, line: int) -> Iterator[Edit]:
        return syntax.edits(self, line)


def _names_in(node: Node) -> list[str]:
    return [text_of(found) for found in (node, *descendants(node)) if found.type == "identifier"]


def _bound(nodes: list[Node]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        target = part(node, _BINDING[node.type]) if node.type in _BINDING else None
        if target := node if node.type == "as_pattern_target" else target:
            role = "loop" if node.type.startswith("for") else "local"
            yield from (
                (name, role) for name in _names_in(target) if target.type not in ("attribute", "subscript")
            )
