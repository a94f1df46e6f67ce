import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from fairmark.languages.capabilities.usage import Body
from fairmark.languages.tree_usage import Import, TreeUsage, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)\n]*\))?((?:\\\n|.)*)", re.MULTILINE)


class CUsage(TreeUsage):
    """It serves C++ too."""

    classes = frozenset(("class_specifier", "struct_specifier"))
    constructs: ClassVar[Mapping[str, str]] = {
        **{f"{word}_statement": word for word in ("for", "while", "try", "break", "goto")},
        "for_range_loop": "for",
        "do_statement": "while",
        "lambda_expression": "lambda",
    }

    def __init__(self, grammar: str) -> None:
        self.grammar = grammar

    def bodies(self, file: str, text: str) -> list[Body]:
        """A macro is read as a function, so that no loop or call can hide in one."""
        return super().bodies(file, _MACRO.sub(_as_function, text))

    def function(self, node: "Node", file: str, owner: str) -> Body | None:
        if node.type != "function_definition":
            return None
        *scopes, name = text_of(_declarators(node)[-1]).split("::")
        lists = [found for each in _declarators(node) if (found := each.child_by_field_name("parameters"))]
        kinds = [
            child.type for listed in lists[:1] for child in listed.named_children if text_of(child) != "void"
        ]
        is_fixed = self.grammar == "cpp" and kinds and set(kinds) == {"parameter_declaration"}
        owner = scopes[-1] if scopes else owner
        return Body(file, name, line_of(node), owner, bool(owner), len(kinds) if is_fixed else None)

    def imports(self, node: "Node") -> Iterator[Import]:
        if node.type == "preproc_include":
            yield Import(text_of(node.child_by_field_name("path")).strip('<>"'), is_header=True)

    def call(self, node: "Node") -> "tuple[Node | None, Node, int | None] | None":
        name = node.child_by_field_name("function") if node.type == "call_expression" else None
        receiver = name and (name.child_by_field_name("argument") or name.child_by_field_name("scope"))
        while name and (inner := name.child_by_field_name("field") or name.child_by_field_name("name")):
            name = inner
        return (receiver, name, node.children[-1].named_child_count) if name else None

    def variables(self, node: "Node") -> list[str]:
        if node.type not in ("declaration", "parameter_declaration", "for_range_loop"):
            return []
        chains = [[each, *_declarators(each)[1:]] for each in node.children_by_field_name("declarator")]
        return [text_of(chain[-1]) for chain in chains if all(d.type != "function_declarator" for d in chain)]

    def globals(self, node: "Node") -> list[str]:
        is_constant = any(text_of(child) in ("const", "constexpr", "extern") for child in node.children)
        return self.variables(node) if node.type == "declaration" and not is_constant else []


def _declarators(node: "Node") -> list["Node"]:
    """From the node itself down to the name."""
    chain = [node]
    while True:
        last = chain[-1]
        is_wrapped = last.type in ("reference_declarator", "parenthesized_declarator") and last.named_children
        if not (inner := last.named_children[0] if is_wrapped else last.child_by_field_name("declarator")):
            return chain
        chain.append(inner)


def _as_function(macro: re.Match[str]) -> str:
    replacement = re.sub(r"//.*|/\*.*?\*/", "", macro[3]).replace("\\\n", "\n")
    is_code = re.search(r"[A-Za-z_]", replacement) and replacement.count("{") == replacement.count("}")
    return f"void {macro[1]}(...) {{ {replacement}; }}" if is_code and "/*" not in replacement else macro[0]


CAPABILITY = CUsage("c")
