"""Turns source files into fingerprints: hashes of short runs of tokens, blind to names and layout."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from fairmark.similarity.library_names import LIBRARY_NAMES
from fairmark.structure.sources import grammar, syntax_tree

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

RUN_LENGTH = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CALL = re.compile(rb"\s*\(")

# What a copier can add or remove without changing the program, and punctuation that says nothing.
_IGNORED = """comment line_comment block_comment line_continuation package_declaration import_declaration
import_statement import_from_statement future_import_statement modifiers type string_start string_end
{ } : , ->"""
_NAMES = "identifier type_identifier"
_LITERALS = """string_literal character_literal string_content integer float decimal_integer_literal
hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal"""
# No run crosses the edge of one of these, so their order in the file does not matter.
_BLOCKS = """function_definition class_definition method_declaration constructor_declaration
class_declaration interface_declaration enum_declaration record_declaration"""
_ROLES = {
    **dict.fromkeys(_IGNORED.split(), "ignored"),
    **dict.fromkeys(_NAMES.split(), "name"),
    **dict.fromkeys(_LITERALS.split(), "literal"),
    **dict.fromkeys(_BLOCKS.split(), "block"),
    "expression_statement": "statement",
}


@dataclass(frozen=True)
class Scan:
    """One file. Its tokens are grouped by block: a method, or the rest of a class or of the file."""

    source: bytes
    # For each token: where it starts in `source`, and the number of its block.
    offsets: Indexes
    blocks: Indexes
    # For each fingerprint: its hash, and its first token.
    hashes: Hashes
    starts: Indexes


def scan(text: str, language: str) -> Scan:
    source = text.encode()
    table = np.array(list(_tokens(source, language)), dtype=np.int64).reshape(-1, 3)
    codes, offsets, blocks = table[np.argsort(table[:, 2], kind="stable")].T
    count = max(len(codes) - RUN_LENGTH + 1, 0)
    hashes = np.zeros(count, dtype=np.uint64)
    for shift in range(RUN_LENGTH):
        hashes = hashes * _MIXER + codes[shift : shift + count].astype(np.uint64)
    starts = np.flatnonzero(blocks[:count] == blocks[RUN_LENGTH - 1 :])
    return Scan(source, offsets, blocks, hashes[starts], starts)


def fingerprints(texts: Iterable[str], language: str) -> Hashes:
    """Sorted, and each once."""
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *(scan(t, language).hashes for t in texts)]))


def _tokens(source: bytes, language: str) -> Iterator[tuple[int, int, int]]:
    """The code, offset and block of each token."""
    roles, library = _roles(language), LIBRARY_NAMES[language]
    cursor = syntax_tree(source, language).walk()
    enclosing: list[int] = []
    block = last_block = 0
    while node := cursor.node:
        kind = node.kind_id
        role = roles.get(kind)
        if role == "name":
            start, end = node.byte_range
            is_library_call = source[start:end] in library and _CALL.match(source, end)
            yield zlib.crc32(source[start:end]) if is_library_call else 0, start, block
        elif role == "literal":
            yield zlib.crc32(source[node.start_byte : node.end_byte]), node.start_byte, block
        elif role == "ignored" or (role == "statement" and _is_docstring(node)):
            pass
        elif cursor.goto_first_child():
            enclosing.append(block)
            if role == "block":
                block = last_block = last_block + 1
            continue
        else:
            yield kind, node.start_byte, block
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            block = enclosing.pop()


def _is_docstring(statement: Node) -> bool:
    first = statement.child(0)
    return first is not None and first.type == "string"


@cache
def _roles(language: str) -> dict[int, str]:
    known = grammar(language)
    names = {kind: known.node_kind_for_id(kind) for kind in range(known.node_kind_count)}
    return {kind: _ROLES[name] for kind, name in names.items() if name in _ROLES}
