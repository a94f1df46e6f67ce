"""Java's nodes, variables and easily confused words."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from fairmark.languages.editing.punctuation import punctuation_edits
from fairmark.languages.editing.source import Edit, Scope, Source, Variable, descendants, part, text_of
from fairmark.languages.java.mending import operators
from fairmark.languages.parsing import syntax_tree

_PAIRS = (
    ("true", "false", 0.5), ("&&", "||", 0.5), ("+", "-", 0.35), ("+=", "-=", 0.35), ("++", "--", 0.2),
    ("*", "+", 0.15), ("*", "/", 0.15), ("%", "/", 0.2), ("*=", "+=", 0.15), ("break", "continue", 0.3),
    ("min", "max", 0.5), ("floor", "ceil", 0.4), ("toUpperCase", "toLowerCase", 0.4),
    ("startsWith", "endsWith", 0.4), ("indexOf", "lastIndexOf", 0.3), ("equals", "equalsIgnoreCase", 0.1),
    ("print", "println", 0.3), ("anyMatch", "allMatch", 0.5),
)  # fmt: skip
_ONE_WAY = (("+=", "=", 0.15), ("&", "&&", 0.3), ("|", "||", 0.3))
_KEYWORDS = ("return", "public", "private", "static", "void", "while", "else", "boolean", "class", "new")
_DECLARING = ("variable_declarator", "formal_parameter", "enhanced_for_statement", "catch_formal_parameter")
_MOST_BYTES_PARSED = 4_000_000


class JavaSource(Source):
    language = "java"
    function_types = frozenset({"method_declaration", "constructor_declaration"})
    class_types = frozenset(
        {"class_declaration", "enum_declaration", "record_declaration", "interface_declaration"}
    )
    block_types = frozenset({"block", "constructor_body", "switch_block_statement_group"})
    loop_types = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
    binary_types = frozenset({"binary_expression"})
    integer_type = "decimal_integer_literal"
    string_type = "string_literal"
    text_types = ("string_fragment", "character_literal")
    inert_types = frozenset(
        {
            "line_comment",
            "block_comment",
            "import_declaration",
            "package_declaration",
            "modifiers",
            "switch_label",
        }
    )
    member_fields = ("field",)
    confusions: ClassVar = Source.confused(_PAIRS, _ONE_WAY)
    negation = "!"
    terminator = ";"

    def is_member(self, name: Node) -> bool:
        parent = name.parent
        is_method = bool(parent and parent.type == "method_invocation" and part(parent, "name") == name)
        return is_method or super().is_member(name)

    def is_statement(self, node: Node) -> bool:
        parent = node.parent
        is_bare_body = parent and parent.type.endswith("_statement") and node.type.endswith("_statement")
        return bool(is_bare_body) or super().is_statement(node)

    def variables_of(self, scope: Scope) -> dict[str, Variable]:
        found = dict(self._fields) if scope.name else {}
        position = 0
        for node in (node for node in scope.nodes if node.type in _DECLARING and scope.name):
            is_parameter = node.type == "formal_parameter"
            in_head = node.parent and node.parent.parent and node.parent.parent.type == "for_statement"
            role = "loop" if in_head or node.type == "enhanced_for_statement" else "local"
            found[text_of(part(node, "name"))] = Variable(
                str(position) if is_parameter else role, _type(node)
            )
            position += is_parameter
        return found

    @cached_property
    def _fields(self) -> dict[str, Variable]:
        return {
            text_of(part(node, "name")): Variable("field", _type(node))
            for node in descendants(self.root, self.function_types)
            if node.type in ("variable_declarator", "formal_parameter")
        }

    def is_known(self, name: str) -> bool:
        """A name may be inherited or imported, so only the compiler can say that it is not."""
        return name[:1].isupper() or self.data.count(name.encode()) > 1

    def own_edits(self, scope: Scope) -> Iterator[Edit]:
        return operators.edits(self, scope)

    def syntax_edits(self, line: int) -> Iterator[Edit]:
        if not self.root.has_error:
            yield from operators.imports(self, line)
            return
        found = sorted(punctuation_edits(self, line, ';)}{],"', _KEYWORDS, "//"), key=lambda e: -e.likelihood)
        for edit in found[: _MOST_BYTES_PARSED // len(self.data)]:
            if not syntax_tree(edit.applied(self.data), self.language).root_node.has_error:
                yield edit


def _type(declaring: Node) -> str:
    return text_of(part(declaring, "type") or (declaring.parent and part(declaring.parent, "type")))
