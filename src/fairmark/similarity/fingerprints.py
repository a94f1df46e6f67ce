"""Turns source files into fingerprints: hashes of short runs of tokens, blind to names and layout."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from fairmark.languages.parsing import grammar, syntax_tree
from fairmark.similarity.library_names import LIBRARY_NAMES

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

_RUN_LENGTH = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CALL = re.compile(rb"\s*\(")

# What a copier can add or remove without changing the program, and punctuation that says nothing.
_IGNORED = """comment line_comment block_comment line_continuation package_declaration import_declaration
import_statement import_from_statement future_import_statement modifiers type string_start string_end
{ } : , ->"""
_NAMES = "identifier type_identifier"
_LITERALS = """string_literal character_literal string_content integer float decimal_integer_literal
hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal"""
# The page shows these side by side.
_BLOCKS = """function_definition class_definition method_declaration constructor_declaration
class_declaration interface_declaration enum_declaration record_declaration"""
_ROLES = {
    **dict.fromkeys(_IGNORED.split(), "ignored"),
    **dict.fromkeys(_NAMES.split(), "name"),
    **dict.fromkeys(_LITERALS.split(), "literal"),
    **dict.fromkeys(_BLOCKS.split(), "block"),
    "expression_statement": "expression",
}


@dataclass(frozen=True)
class Scan:
    """One file, as arrays with an item for each token. The tokens of a block or statement are together."""

    source: bytes
    offsets: Indexes
    # A block is a method, or the rest of a class or of the file.
    blocks: Indexes
    # Of the run that starts at this token. It ends with its statement at the latest, so that inserting
    # or reordering statements destroys none.
    hashes: Hashes


def scan(text: str, language: str) -> Scan:
    source = text.encode()
    table = np.array(list(_tokens(source, language)), dtype=np.int64).reshape(-1, 4)
    codes, offsets, blocks, statements = table[np.lexsort((table[:, 3], table[:, 2]))].T
    hashes = np.zeros(len(codes), dtype=np.uint64)
    for shift in range(_RUN_LENGTH):
        inside = np.flatnonzero(statements[: max(len(codes) - shift, 0)] == statements[shift:])
        hashes *= _MIXER
        hashes[inside] += codes[inside + shift].astype(np.uint64) + np.uint64(1)
    return Scan(source, offsets, blocks, hashes)


def fingerprints(texts: Iterable[str], language: str) -> Hashes:
    """Sorted, and each once."""
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *(scan(t, language).hashes for t in texts)]))


def _tokens(source: bytes, language: str) -> Iterator[tuple[int, int, int, int]]:
    """The code, offset, block and statement of each token."""
    roles, library = _roles(language), LIBRARY_NAMES[language]
    cursor = syntax_tree(source, language).walk()
    enclosing: list[tuple[int, int]] = []
    block = statement = count = 0
    while node := cursor.node:
        kind = node.kind_id
        role = roles.get(kind)
        if role == "name":
            start, end = node.byte_range
            is_library_call = source[start:end] in library and _CALL.match(source, end)
            yield zlib.crc32(source[start:end]) if is_library_call else 0, start, block, statement
        elif role == "literal":
            yield zlib.crc32(source[node.start_byte : node.end_byte]), node.start_byte, block, statement
        elif role == "ignored" or (role == "expression" and _is_docstring(node)):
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


def _is_docstring(statement: Node) -> bool:
    first = statement.child(0)
    return first is not None and first.type == "string"


@cache
def _roles(language: str) -> dict[int, str]:
    known = grammar(language)
    names = {kind: known.node_kind_for_id(kind) for kind in range(known.node_kind_count)}
    statements = {
        kind for kind, name in names.items() if name and name.endswith(("_statement", "_declaration"))
    }
    return dict.fromkeys(statements, "statement") | {
        kind: _ROLES[n] for kind, n in names.items() if n in _ROLES
    }
