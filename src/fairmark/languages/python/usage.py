from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from fairmark.languages.capabilities.usage import Body
from fairmark.languages.tree_usage import Import, TreeUsage, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPREHENSIONS = (
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
)
_TARGETS = ("assignment", "augmented_assignment", "for_statement", "for_in_clause")
_PATTERNS = ("parameters", "lambda_parameters", "pattern_list", "tuple_pattern", "list_pattern")
_WRAPPED = ("typed_parameter", "as_pattern_target", "list_splat_pattern", "dictionary_splat_pattern")
_NAMED = ("default_parameter", "typed_default_parameter", "named_expression")


class PythonUsage(TreeUsage):
    grammar = "python"
    classes = frozenset(("class_definition",))
    constructs: ClassVar[Mapping[str, str]] = {
        **{f"{word}_statement": word for word in ("for", "while", "global", "try", "break")},
        **dict.fromkeys(_COMPREHENSIONS, "comprehension"),
        "lambda": "lambda",
    }

    def function(self, node: "Node", file: str, owner: str) -> Body | None:
        name = node.child_by_field_name("name") if node.type == "function_definition" else None
        value = node.child_by_field_name("right") if node.type == "assignment" else None
        is_alias = value and value.type in ("identifier", "attribute") and not node.start_point[1]
        if is_alias or (value and value.type == "lambda"):
            name = node.child_by_field_name("left")
        return Body(file, text_of(name), line_of(node), owner, bool(owner)) if text_of(name) else None

    def imports(self, node: "Node") -> Iterator[Import]:
        if node.type == "call" and text_of(node.children[0]).endswith(("__import__", "import_module")):
            strings = [child for child in node.children[-1].named_children[:1] if child.type == "string"]
            yield from (Import(text_of(string).strip("'\"")) for string in strings)
        if node.type not in ("import_statement", "import_from_statement"):
            return
        module = text_of(node.child_by_field_name("module_name")).lstrip(".")
        if any(child.type == "wildcard_import" for child in node.children):
            yield Import(module, "*", is_header=True)
        for child in node.children_by_field_name("name"):
            name = text_of(child.child_by_field_name("name") or child)
            if "." in name and child.type != "aliased_import":
                yield Import(name.partition(".")[0], name.partition(".")[0])
            yield Import(f"{module}.{name}".lstrip("."), text_of(child.child_by_field_name("alias")) or name)

    def call(self, node: "Node") -> "tuple[Node | None, Node, int | None] | None":
        callee = node.child_by_field_name("function") if node.type == "call" else None
        if callee is None or callee.type not in ("identifier", "attribute"):
            return None
        name = callee.child_by_field_name("attribute") or callee
        return callee.child_by_field_name("object"), name, node.children[-1].named_child_count

    def variables(self, node: "Node") -> Iterator[str]:
        targets: list[Node | None] = []
        if node.type in _TARGETS or node.type in _NAMED:
            targets = [node.child_by_field_name("left" if node.type in _TARGETS else "name")]
        elif node.type in _PATTERNS or node.type in _WRAPPED:
            targets = [*node.named_children]
        return (text_of(target) for target in targets if target and target.type == "identifier")


CAPABILITY = PythonUsage()
