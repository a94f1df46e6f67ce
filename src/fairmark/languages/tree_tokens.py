"""Tokens for any language that has a tree-sitter grammar."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fairmark.languages.capabilities.tokens import Token, Tokens
from fairmark.languages.info import LanguageInfo
from fairmark.languages.parsing import grammar, syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node

_MAIN = re.compile(rb"main\s*\(")
_CALL = re.compile(rb"\s*\(")
# Symbols that a copier can exchange without thought, or add and remove.
_ALIKE = {"while": "for", "do": "for", "long": "int", "float": "double", ">": "<", ">=": "<="}
_PUNCTUATION = "( ) { } ; : , else"


@dataclass(frozen=True)
class TreeTokens(Tokens):
    """Each field but the first is a list of words: the grammar's types of node, or names."""

    grammar: str
    # What a copier can add or remove without changing the program.
    ignored: str
    names: str
    literals: str
    # The page shows these side by side.
    blocks: str
    # Functions whose calls keep their names, since a copier cannot rename them. The list is fixed, so that
    # no added file can change how another is read. It leaves out names that students often give to their
    # own, such as `get`, `add` and `size`.
    library: str
    # Functions that run although no code names them.
    entries: str = "main"
    # What a statement that only documents starts with.
    docstring: str = ""

    def tokens(self, source: bytes, language: LanguageInfo) -> Iterator[Token]:
        roles, library = self._roles, frozenset(self.library.encode().split())
        cursor = syntax_tree(source, self.grammar).walk()
        enclosing: list[tuple[int, int, int, int]] = []
        block = statement = count = owner = home = 0
        while node := cursor.node:
            kind = node.kind_id
            role = roles.get(kind)
            if role == "expression" and (first := node.child(0)) and first.type == self.docstring:
                role = "ignored"
            if role == "name":
                start, end = node.byte_range
                is_library_call = source[start:end] in library and _CALL.match(source, end)
                name = zlib.crc32(source[start:end])
                yield name if is_library_call else 0, start, block, statement, name, owner, home
            elif role == "literal":
                start, end = node.byte_range
                yield zlib.crc32(source[start:end]), start, block, statement, 0, owner, home
            elif role == "ignored":
                pass
            elif cursor.goto_first_child():
                enclosing.append((block, statement, owner, home))
                if role:
                    statement = count = count + 1
                if role == "block":
                    block = count
                    if node.child_by_field_name("parameters") or node.child_by_field_name("declarator"):
                        # What a function holds runs with it, as a listener's methods do.
                        owner = owner or self._name_of(node, source)
                    elif not (node.parent and node.parent.child_by_field_name("declarator")):
                        # That leaves out `struct Sets { ... } sets;`, which is used by another name.
                        home = 0 if _MAIN.search(source, *node.byte_range) else self._name_of(node, source)
                continue
            else:
                yield self._alike.get(kind, kind), node.start_byte, block, statement, 0, owner, home
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                block, statement, owner, home = enclosing.pop()

    def _name_of(self, block: "Node", source: bytes) -> int:
        while inner := block.child_by_field_name("name") or block.child_by_field_name("declarator"):
            block = inner
        name = source[block.start_byte : block.end_byte]
        is_called_by_name = name.decode(errors="replace").isidentifier() and not name.startswith(b"__")
        return zlib.crc32(name) if is_called_by_name and name not in self.entries.encode().split() else 0

    @cached_property
    def _kinds(self) -> dict[int, str]:
        known = grammar(self.grammar)
        return {kind: known.node_kind_for_id(kind) or "" for kind in range(known.node_kind_count)}

    @cached_property
    def _alike(self) -> dict[int, int]:
        ids = {name: kind for kind, name in self._kinds.items() if name in _ALIKE.values()}
        plain = {kind: _ALIKE.get(name, name) for kind, name in self._kinds.items()}
        return {kind: ids[name] for kind, name in plain.items() if name in ids}

    @cached_property
    def _roles(self) -> dict[int, str]:
        ignored = f"{self.ignored} {_PUNCTUATION}"
        listed = {"ignored": ignored, "name": self.names, "literal": self.literals, "block": self.blocks}
        roles = {name: role for role, names in listed.items() for name in names.split()}
        roles["expression_statement"] = "expression"
        return {
            kind: roles.get(name, "statement")
            for kind, name in self._kinds.items()
            if name in roles or name.endswith(("_statement", "declaration"))
        }
