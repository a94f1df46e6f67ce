"""Tokens for any language that has a tree-sitter grammar."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fairmark.languages.capabilities.tokens import Token, Tokens
from fairmark.languages.info import LanguageInfo
from fairmark.languages.parsing import grammar, syntax_tree

_CALL = re.compile(rb"\s*\(")


@dataclass(frozen=True)
class TreeTokens(Tokens):
    """Each field but the first is a list of words: the grammar's types of node, or names."""

    grammar: str
    # What a copier can add or remove without changing the program, and punctuation that says nothing.
    ignored: str
    names: str
    literals: str
    # The page shows these side by side.
    blocks: str
    # Functions whose calls keep their names, since a copier cannot rename them. The list is fixed, so that
    # no added file can change how another is read. It leaves out names that students often give to their
    # own, such as `get`, `add` and `size`.
    library: str
    # What a statement that only documents starts with.
    docstring: str = ""

    def tokens(self, source: bytes, language: LanguageInfo) -> Iterator[Token]:
        roles, library = self._roles, frozenset(self.library.encode().split())
        cursor = syntax_tree(source, self.grammar).walk()
        enclosing: list[tuple[int, int]] = []
        block = statement = count = 0
        while node := cursor.node:
            kind = node.kind_id
            role = roles.get(kind)
            if role == "expression" and (first := node.child(0)) and first.type == self.docstring:
                role = "ignored"
            if role == "name":
                start, end = node.byte_range
                is_library_call = source[start:end] in library and _CALL.match(source, end)
                yield zlib.crc32(source[start:end]) if is_library_call else 0, start, block, statement
            elif role == "literal":
                yield zlib.crc32(source[node.start_byte : node.end_byte]), node.start_byte, block, statement
            elif role == "ignored":
                pass
            elif cursor.goto_first_child():
                enclosing.append((block, statement))
                if role:
                    statement = count = count + 1
                    block = count if role == "block" else block
                continue
            else:
                yield kind, node.start_byte, block, statement
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
                block, statement = enclosing.pop()

    @cached_property
    def _roles(self) -> dict[int, str]:
        listed = {"ignored": self.ignored, "name": self.names, "literal": self.literals, "block": self.blocks}
        roles = {name: role for role, names in listed.items() for name in names.split()}
        roles["expression_statement"] = "expression"
        known = grammar(self.grammar)
        names = {kind: known.node_kind_for_id(kind) or "" for kind in range(known.node_kind_count)}
        return {
            kind: roles.get(name, "statement")
            for kind, name in names.items()
            if name in roles or name.endswith(("_statement", "declaration"))
        }
