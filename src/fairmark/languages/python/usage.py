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
_LITERALS = {"list": "list", "dictionary": "dict", "set": "set", "string": "str"}
_NAMED = ("default_parameter", "typed_default_parameter", "named_expression")


class PythonUsage(TreeUsage):
    grammar = "python"
    binds_names = True
    library_types = frozenset(("list", "dict", "set", "str", "deque", "defaultdict", "OrderedDict"))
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
        if node.type == "attribute":
            return node.children[0], node.children[-1], None
        callee = node.child_by_field_name("function") if node.type == "call" else None
        if callee is None or callee.type not in ("identifier", "attribute"):
            return None
        name = callee.child_by_field_name("attribute") or callee
        return callee.child_by_field_name("object"), name, node.children[-1].named_child_count

    def parts(self, node: "Node") -> list["Node"]:
        """Nor does a class that is only asked about run, or a function that a later one replaces."""
        children = node.children
        if node.type == "type" or (node.type == "call" and text_of(children[0]) == "isinstance"):
            return children[-1].named_children[:1] if node.type == "call" else []
        if node.type == "comparison_operator" and text_of(children[0]).startswith("type("):
            return children[:1]
        defined = {
            c: text_of(c.child_by_field_name("name")) for c in children if c.type == "function_definition"
        }
        last = {name: child for child, name in defined.items()}
        return [child for child in children if child not in defined or last[defined[child]] == child]

    def variables(self, node: "Node") -> Iterator[tuple[str, str]]:
        targets: list[Node | None] = []
        if node.type in _TARGETS or node.type in _NAMED:
            targets = [node.child_by_field_name("left" if node.type in _TARGETS else "name")]
        elif node.type in _PATTERNS or node.type in _WRAPPED:
            targets = [*node.named_children]
        kind = _type_of(node.child_by_field_name("right")) if node.type == "assignment" else ""
        for target in filter(None, targets):
            if target.type in ("identifier", "attribute"):
                yield "".join(text_of(target).rpartition(".")[1:]), kind


def _type_of(value: "Node | None") -> str:
    if value and value.type == "call":
        name = text_of(value.children[0]).rpartition(".")[2]
        return name if name[:1].isupper() or name in PythonUsage.library_types else ""
    return _LITERALS.get(value.type.removesuffix("_comprehension"), "") if value else ""


CAPABILITY = PythonUsage()
