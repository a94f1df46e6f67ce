"""Reads the declarations of a Java file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tree_sitter import Node

from fairmark.languages.declarations import (
    Declaration,
    Field,
    Kind,
    Method,
    Parameter,
    Unit,
    Visibility,
    dotted,
)
from fairmark.languages.java.bodies import without_bodies
from fairmark.languages.parsing import syntax_tree

_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
}
_VISIBILITIES: tuple[Visibility, ...] = ("public", "protected", "private")
_DEEPEST_NESTING = 16
_NOISE = re.compile(r"/\*.*?\*/|//[^\n]*|@[\w.]+(?:\([^()]*\))?|\s+", re.DOTALL)
_PACKAGE = re.compile(r"^[ \t]*package[ \t]+([\w.]+)", re.MULTILINE)
_HEADER = re.compile(r"^(?:[a-z-]+ +){0,4}(?:class|interface|enum|record) +(\w+)", re.MULTILINE)
_ESCAPE = re.compile(r"\\u+([0-9a-fA-F]{4})")


def read(file: str, text: str) -> Unit:
    source = without_bodies(_ESCAPE.sub(_unescaped_letter, text)).encode()
    root = syntax_tree(source, "java").root_node
    if is_compact := _child(root, "method_declaration") is not None:
        source = _in_a_class(source, root, PurePosixPath(file).stem)
        root = syntax_tree(source, "java").root_node
    if root.has_error or source[root.end_byte :].strip():
        return replace(skim(file, text), error_line=_error_line(root))
    reader = _Reader(file, source)
    declarations = list(reader.declarations(root.children, ""))
    if is_compact:
        # Nobody wrote this class, so there is no place for its comment.
        declarations[0] = replace(declarations[0], is_documented=True)
    package = ""
    imported: list[str] = []
    for node in root.named_children:
        if node.type == "package_declaration":
            package = reader.text(_child(node, "identifier", "scoped_identifier"))
        elif node.type == "import_declaration":
            name = reader.text(_child(node, "identifier", "scoped_identifier"))
            imported.append(f"{name}.*" if _child(node, "asterisk") else name)
    return Unit(
        file,
        text,
        package,
        tuple(declarations),
        imports={name.rpartition(".")[2]: name for name in imported if not name.endswith("*")},
        wildcards=tuple(name[:-2] for name in imported if name.endswith("*")),
        programs=tuple(
            dotted(package, each.path)
            for each in declarations
            if any(method.name == "main" for method in each.methods)
        ),
    )


def _in_a_class(source: bytes, root: Node, stem: str) -> bytes:
    """A compact source file holds the members of a class that is named after it. No line moves."""
    preamble = (node for node in root.children if node.type in ("package_declaration", "import_declaration"))
    start = max((node.end_byte for node in preamble), default=0)
    header = f"final class {stem if stem.isidentifier() else 'Main'} {{ ".encode()
    return source[:start] + header + source[start:] + b"\n}"


def skim(file: str, text: str) -> Unit:
    """Guess which types a file that cannot be parsed was meant to hold."""
    package = _PACKAGE.search(text)
    names = dict.fromkeys(_HEADER.findall(text) or [PurePosixPath(file).stem])
    return Unit(file, text, package[1] if package else "", tuple(Declaration(n, file, 1) for n in names))


def without_packages(type_name: str) -> str:
    return re.sub(r"\b\w+\.(?=\w)", "", _NOISE.sub("", type_name))


@dataclass(frozen=True)
class _Reader:
    file: str
    source: bytes

    def text(self, node: Node | None) -> str:
        return _NOISE.sub("", self.source[node.start_byte : node.end_byte].decode()) if node else ""

    def declarations(self, siblings: list[Node], outer: str) -> Iterator[Declaration]:
        for node, documented in self._with_javadoc(siblings):
            if node.type in _KINDS and outer.count(".") < _DEEPEST_NESTING:
                declaration = self._declaration(node, outer, documented)
                yield declaration
                yield from self.declarations(_body(node), declaration.path)

    def _declaration(self, node: Node, outer: str, documented: bool) -> Declaration:
        name, kind = self._name(node), _KINDS[node.type]
        methods: list[Method] = []
        constructors: list[Method] = []
        fields: list[Field] = []
        for member, has_javadoc in self._with_javadoc(_body(node)):
            if member.type == "method_declaration":
                methods.append(self._method(member, name, kind, has_javadoc))
            elif member.type == "constructor_declaration":
                constructors.append(self._method(member, name, kind, has_javadoc))
            elif member.type in ("field_declaration", "constant_declaration"):
                fields.extend(self._fields(member, name, kind, has_javadoc))
        components = self._parameters(node)
        implicit = Method(name, name, self.file, _line(node), is_implicit=True)
        if kind == "record" or (kind == "class" and not constructors):
            constructors.append(replace(implicit, parameters=components, visibility=_visibility(node)))
        for each in components:
            methods.append(replace(implicit, name=each.name, returns=each.type))
            fields.append(
                Field(each.name, name, self.file, _line(node), each.type, "private", False, True, documented)
            )
        return Declaration(
            dotted(outer, name),
            self.file,
            _line(node),
            kind,
            bases=tuple(self._bases(node)),
            marked_abstract=kind == "interface" or "abstract" in _modifiers(node),
            is_documented=documented,
            methods=tuple(methods),
            constructors=tuple(constructors),
            fields=tuple(fields),
            enum_members=tuple(self._name(each) for each in _body(node) if each.type == "enum_constant"),
        )

    def _bases(self, node: Node) -> Iterator[str]:
        for clause in node.children:
            if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
                for base in _listed(_child(clause, "type_list") or clause):
                    yield self.text(base).partition("<")[0]

    def _method(self, node: Node, owner: str, kind: Kind, documented: bool) -> Method:
        modifiers = _modifiers(node)
        return Method(
            self._name(node),
            owner,
            self.file,
            _line(node),
            self._parameters(node),
            returns=self._type(node, node),
            throws=tuple(without_packages(self.text(each)) for each in _listed(_child(node, "throws"))),
            visibility=_visibility(node, "public" if kind == "interface" else "package"),
            is_static="static" in modifiers,
            is_abstract=node.child_by_field_name("body") is None and "native" not in modifiers,
            is_documented=documented,
        )

    def _parameters(self, node: Node) -> tuple[Parameter, ...]:
        found = []
        for each in _listed(node.child_by_field_name("parameters")):
            if each.type == "formal_parameter":
                found.append(Parameter(self._name(each), self._type(each, each)))
            elif each.type == "spread_parameter":
                written, *_, declarator = (part for part in _listed(each) if part.type != "modifiers")
                type_name = without_packages(self.text(written)) + "..."
                found.append(Parameter(self._name(declarator), type_name, variadic=True))
        return tuple(found)

    def _fields(self, node: Node, owner: str, kind: Kind, documented: bool) -> Iterator[Field]:
        modifiers = {"static", "final"} if kind == "interface" else _modifiers(node)
        visibility = _visibility(node, "public" if kind == "interface" else "package")
        for declarator in node.children_by_field_name("declarator"):
            yield Field(
                self._name(declarator),
                owner,
                self.file,
                _line(declarator),
                self._type(node, declarator),
                visibility,
                is_static="static" in modifiers,
                is_final="final" in modifiers,
                is_documented=documented,
            )

    def _name(self, node: Node) -> str:
        return self.text(node.child_by_field_name("name"))

    def _type(self, node: Node, declarator: Node) -> str:
        """Brackets may follow the name, as in `int shape[][]`."""
        brackets = self.text(declarator.child_by_field_name("dimensions"))
        return without_packages(self.text(node.child_by_field_name("type"))) + brackets

    def _with_javadoc(self, siblings: list[Node]) -> Iterator[tuple[Node, bool]]:
        documented = False
        for node in siblings:
            if not node.is_extra:
                yield node, documented
                documented = False
            elif (comment := self.source[node.start_byte : node.end_byte].decode()).startswith("/**"):
                documented = any(map(str.isalnum, comment))
            elif comment.startswith("///"):
                documented |= any(map(str.isalnum, comment))


def _unescaped_letter(escape: re.Match[str]) -> str:
    """javac reads an escape anywhere, so a name may hold one; the grammar knows them only in literals."""
    letter = chr(int(escape[1], 16))
    escaped_itself = escape.string[escape.start() - 1 : escape.start()] == "\\"
    return letter if letter.isalpha() and not escaped_itself else escape[0]


def _error_line(node: Node) -> int:
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    return node.start_point[0] + 1


def _line(node: Node) -> int:
    return (node.child_by_field_name("name") or node).start_point[0] + 1


def _child(node: Node, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def _listed(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def _body(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    after_constants = body and _child(body, "enum_body_declarations")
    return (body.children if body else []) + (after_constants.children if after_constants else [])


def _modifiers(node: Node) -> set[str]:
    modifiers = _child(node, "modifiers")
    return {child.type for child in modifiers.children} if modifiers else set()


def _visibility(node: Node, default: Visibility = "package") -> Visibility:
    modifiers = _modifiers(node)
    return next((each for each in _VISIBILITIES if each in modifiers), default)
