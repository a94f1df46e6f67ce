"""Edits for the slips that are the same in every language."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from tree_sitter import Node

from fairmark.languages.editing import slips
from fairmark.languages.editing.source import Edit, Scope, Source, part, swap, text_of
from fairmark.model.text import Text

# An edit as likely as this is right whatever else is wrong, such as one that defines an undefined name.
CERTAIN = 1.0
_ORDERINGS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_COMPARISONS = (*_ORDERINGS, "==", "!=")
_LOGICAL = ("and", "or", "&&", "||")
_LEAVING = ("return_statement", "break_statement", "continue_statement", "raise_statement", "throw_statement")
_MOST_NAMES = 8


def operator_edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if node.type == "identifier":
            yield from _names(source, scope, node)
        elif node.type == source.integer_type:
            yield from _numbers(node)
        elif node.type in source.binary_types:
            yield from _operands(source, node)
        elif node.type == "argument_list":
            for one, other in pairwise(node.named_children):
                yield _exchanged(source, one, other, 0.3)
        if not node.child_count or not node.is_named:
            yield from _confusions(source, node)
        if condition := condition_of(node):
            yield from _negations(source, condition)
        if bound := _bound_in(node):
            yield from (swap(bound, f"{text_of(bound)} {sign} 1", 0.12, slips.OFF_BY_ONE) for sign in "+-")
    for statement in scope.statements:
        yield from _statements(source, statement)
    yield from source.own_edits(scope)


def condition_of(node: Node) -> Node | None:
    found = part(node, "condition")
    return found.named_children[0] if found and found.type == "parenthesized_expression" else found


def is_leaving(statement: Node) -> bool:
    return statement.type in _LEAVING


def _confusions(source: Source, node: Node) -> Iterator[Edit]:
    word = text_of(node)
    if word in _COMPARISONS:
        if node.parent and node.parent.type in source.binary_types:
            for other in _COMPARISONS:
                is_near = _ORDERINGS.get(word) == other
                yield swap(node, other, *((0.8, slips.BOUNDARY) if is_near else (0.25, slips.COMPARISON)))
        return
    for other, likelihood in source.confusions.get(word, {}).items():
        yield swap(node, other, likelihood, _slip_of(word, node))


def _slip_of(word: str, node: Node) -> Text:
    if node.type == "identifier":
        return slips.WRONG_NAME
    if node.is_named:
        return slips.VALUE
    return slips.CONDITION if word in _LOGICAL or word[0].isalpha() else slips.OPERATOR


def _numbers(node: Node) -> Iterator[Edit]:
    if text_of(node).isdecimal() and len(text_of(node)) < 10:
        number = int(text_of(node))
        yield from (swap(node, str(near), 0.4, slips.OFF_BY_ONE) for near in (number + 1, number - 1))
        yield from (swap(node, str(plain), 0.1, slips.VALUE) for plain in (0, 1, 2))


def _operands(source: Source, node: Node) -> Iterator[Edit]:
    if node.child_count != 3:
        return
    left, sign, right = node.children
    if text_of(sign) in ("+", "-") and text_of(right) == "1":
        yield swap(node, text_of(left), 0.5, slips.OFF_BY_ONE)
    elif text_of(sign) in _LOGICAL or text_of(sign) in "+-*/%":
        slip = slips.CONDITION if text_of(sign) in _LOGICAL else slips.SPARE
        yield from (swap(node, text_of(side), 0.12, slip) for side in (left, right))
    if text_of(sign) not in (*_COMPARISONS, "*"):
        yield _exchanged(source, left, right, 0.12)


def _exchanged(source: Source, one: Node, other: Node, likelihood: float) -> Edit:
    between = source.data[one.end_byte : other.start_byte].decode()
    text = text_of(other) + between + text_of(one)
    return Edit(one.start_byte, other.end_byte, text, likelihood, slips.ORDER)


def _negations(source: Source, condition: Node) -> Iterator[Edit]:
    text = text_of(condition)
    if condition.child_count == 2 and text_of(condition.children[0]) == source.negation.strip():
        yield swap(condition, text_of(condition.children[1]), 0.35, slips.CONDITION)
    elif condition.type not in source.binary_types:
        yield swap(condition, source.negation + text, 0.35, slips.CONDITION)


def _bound_in(node: Node) -> Node | None:
    """An index, or a side of a comparison, that may be off by one."""
    found = part(node, "subscript") or part(node, "index")
    if node.child_count == 3 and text_of(node.children[1]) in _ORDERINGS:
        found = node.children[2]
    elif node.type == "return_statement" and node.named_child_count == 1:
        found = node.named_children[0]
    is_plain = found and found.type in (
        "identifier",
        "call",
        "attribute",
        "method_invocation",
        "field_access",
    )
    return found if is_plain else None


def _names(source: Source, scope: Scope, node: Node) -> Iterator[Edit]:
    name = text_of(node)
    if source.is_member(node):
        yield from _members(source, scope, node)
        return
    if node.parent and (part(node.parent, "name") == node or "parameter" in node.parent.type):
        return
    plain = [other for other in scope.variables if other != name]
    if own := scope.variables.get(name):
        alike = [other for other in plain if scope.variables[other].type == own.type][:_MOST_NAMES]
        likelihood = 0.35 / max(1, len(alike)) ** 0.5
        yield from (swap(node, other, likelihood, slips.WRONG_NAME) for other in alike)
        return
    functions = [other.name for other in source.scopes if other.name not in ("", name)]
    is_called = bool(node.next_sibling and node.next_sibling.type == "argument_list")
    if source.is_known(name):
        others = functions if name in (other.name for other in source.scopes) else [] if is_called else plain
        yield from (swap(node, other, 0.1, slips.WRONG_NAME) for other in others[:_MOST_NAMES])
        return
    known = [*plain, *functions, *source.confusions]
    near = get_close_matches(name, known, 2, 0.6)
    uses = [
        n for n in scope.nodes if n.type == "identifier" and text_of(n) == name and not source.is_member(n)
    ]
    for other in dict.fromkeys([*near, *plain[:_MOST_NAMES]]) if node == uses[0] else ():
        likelihood, slip = (CERTAIN, slips.MISSPELT) if other in near else (0.7, slips.WRONG_NAME)
        yield renamed(source, uses, other, likelihood, slip)
        # The misspelling may be where the name is defined.
        if len(uses) > 1 and other in scope.variables:
            fewer = [n for n in scope.nodes if n.type == "identifier" and text_of(n) == other]
            if 0 < len(fewer) < len(uses):
                yield renamed(source, fewer, name, likelihood * 1.01, slip)


def renamed(source: Source, uses: list[Node], name: str, likelihood: float, slip: Text) -> Edit:
    gaps = [source.data[one.end_byte : other.start_byte].decode() for one, other in pairwise(uses)]
    return Edit(uses[0].start_byte, uses[-1].end_byte, name.join(["", *gaps, ""]), likelihood, slip)


def _members(source: Source, scope: Scope, node: Node) -> Iterator[Edit]:
    name = text_of(node)
    fields = {other: found.type for other, found in scope.variables.items() if found.role == "field"}
    methods = [other.name for other in source.scopes if other.owner]
    everything = list(dict.fromkeys(other for other in (*source.members, *fields, *methods) if other != name))
    is_lone = source.members.count(name) == 1 and name not in methods
    for other in get_close_matches(name, everything, 2, 0.75):
        yield swap(node, other, *((0.9, slips.MISSPELT) if is_lone else (0.2, slips.WRONG_NAME)))
    if name in fields:
        alike = [other for other in fields if other != name and fields[other] == fields[name]][:_MOST_NAMES]
        yield from (swap(node, other, 0.3 / len(alike) ** 0.5, slips.WRONG_NAME) for other in alike)


def _statements(source: Source, statement: Node) -> Iterator[Edit]:
    if not source.has_own_lines(statement):
        return
    first, last = source.line_at(statement.start_byte), source.last_line(statement)
    following = statement.next_named_sibling
    if last - first < 3 and statement.type != "local_variable_declaration":
        yield source.rewritten(first, last, [], 0.15 if source.is_simple(statement) else 0.08, slips.SPARE)
    if following and source.is_statement(following) and source.last_line(following) - first < 3:
        if not is_leaving(following) and source.margin(following) == source.margin(statement):
            yield _exchanged(source, statement, following, 0.1)
    elif not following and source.loop_around(statement) and not is_leaving(statement):
        yield source.beside(statement, f"break{source.terminator}", 0.08, slips.STEP_MISSING, after=True)
