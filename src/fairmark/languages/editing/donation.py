"""Statements of right solutions, and edits that graft them into another under its variables' names."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from tree_sitter import Node

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import condition_of, is_leaving
from fairmark.languages.editing.source import Edit, Scope, Source, Variable, descendants, part, swap, text_of
from fairmark.model.results import MendOrigin
from fairmark.model.spelling import folded

# A compound statement has at most three lines. A block has more, and is only a place to put others beside.
Kind = Literal["statement", "leaving", "compound", "block", "condition", "iteration"]
_TOKEN = re.compile(r"\w+|[^\w\s]+")
_MOST_FITS, _LONGEST = 4, 240


@dataclass(frozen=True)
class Donation:
    function: str
    owner: str
    kind: Kind
    # The text, cut at each variable, and the variables that stood in the cuts.
    pieces: tuple[str, ...]
    names: tuple[str, ...]
    variables: tuple[Variable, ...]
    # The names in it that are not variables, and its literals.
    needs: tuple[str, ...]
    literals: tuple[str, ...]
    # The shape of the line before it.
    after: str
    # It is all that its function does.
    is_whole: bool
    origin: MendOrigin = "reference"
    weight: float = 1

    @property
    def shape(self) -> str:
        """Equal for statements that differ only in spacing and the names of their variables."""
        order = list(dict.fromkeys(self.names))
        holes = [f"<{v.role}{order.index(n)}>" for n, v in zip(self.names, self.variables, strict=True)]
        return "".join(_woven(self.pieces, holes).split())


def donations(source: Source) -> Iterator[Donation]:
    for scope in source.scopes:
        for kind, node, statement in _places(source, scope):
            if kind == "block" or node.end_byte - node.start_byte > _LONGEST:
                continue
            inside = [node, *descendants(node)]
            if any("comment" in n.type for n in inside):
                continue
            words = [n for n in inside if n.type == "identifier"]
            holes = [n for n in words if _is_variable(source, scope, n)]
            cuts = [node.start_byte, *(at for h in holes for at in (h.start_byte, h.end_byte)), node.end_byte]
            pieces = [source.data[a:b].decode() for a, b in zip(cuts[::2], cuts[1::2], strict=True)]
            yield Donation(
                function=folded(scope.name),
                owner=folded(scope.owner),
                kind=kind,
                pieces=tuple(piece.replace("\n" + source.margin(statement), "\n") for piece in pieces),
                names=tuple(map(text_of, holes)),
                variables=tuple(scope.variables[text_of(hole)] for hole in holes),
                needs=tuple(text_of(n) for n in words if n not in holes and _is_free(source, n)),
                literals=tuple(
                    text_of(n) for n in inside if n.type in (source.integer_type, source.string_type)
                ),
                after=_line_before(source, source.line_at(statement.start_byte)),
                is_whole=bool(scope.name) and scope.statements == [statement],
            )


def grafts(source: Source, scope: Scope, offered: Sequence[Donation]) -> Iterator[Edit]:
    named = [one for one in offered if one.function == folded(scope.name)]
    places = [(kind, node, whole, _words(node)) for kind, node, whole in _places(source, scope)]
    present = {"".join(text_of(node).split()) for _, node, _, _ in places}
    for donation in [one for one in named if one.owner == folded(scope.owner)] or named:
        # A whole function in one line would mend anything, and show nothing.
        if (donation.is_whole and len(scope.statements) > 1) or not all(map(source.is_known, donation.needs)):
            continue
        for text, fit in _fitted(donation, scope):
            weight = donation.weight * fit * (0.15 if "".join(text.split()) in present else 1)
            for edit in _placed(source, donation, text, places, is_function=bool(scope.name)):
                yield edit._replace(likelihood=edit.likelihood * weight, origin=donation.origin)


def _placed(
    source: Source,
    donation: Donation,
    text: str,
    places: list[tuple[Kind, Node, Node, set[str]]],
    is_function: bool,
) -> Iterator[Edit]:
    words = set(_TOKEN.findall(text))
    is_statement = donation.kind not in ("condition", "iteration")
    for kind, node, statement, own_words in places:
        first = source.line_at(statement.start_byte)
        follows = _line_before(source, first) == donation.after
        likeness = len(words & own_words) / len(words | own_words)
        is_other_statement = is_statement and kind in ("statement", "leaving") and is_function
        if (kind == donation.kind and (is_function or likeness > 0.3)) or is_other_statement:
            indented = text.replace("\n", "\n" + source.margin(statement))
            likelihood = (0.04 + 0.5 * likeness**2 + 0.3 * follows) * (1 if kind == donation.kind else 0.4)
            slip = slips.CONDITION if kind == "condition" else None
            yield swap(node, indented, likelihood, slip)
    for statement in dict.fromkeys(place[2] for place in places) if is_statement and is_function else ():
        if not (source.is_statement(statement) and source.has_own_lines(statement)):
            continue
        is_last = not statement.next_named_sibling
        for after in (False, True):
            if (after and (not is_last or is_leaving(statement))) or (
                not after and donation.kind == "leaving"
            ):
                continue
            line = source.last_line(statement) + 1 if after else source.line_at(statement.start_byte)
            likelihood = 0.5 if _line_before(source, line) == donation.after else 0.04
            slip = slips.NOT_RETURNED if text.startswith("return") else slips.STEP_MISSING
            yield source.beside(statement, text, likelihood, slip, after=after)


def _places(source: Source, scope: Scope) -> Iterator[tuple[Kind, Node, Node]]:
    """What may be given or replaced, each with the statement or clause that it is in."""
    for node in scope.nodes:
        if condition := condition_of(node):
            yield "condition", condition, node
        if node.type in source.loop_types and (walked := part(node, "right") or part(node, "value")):
            yield "iteration", walked, node
        if not source.is_statement(node) or node.type in source.class_types:
            continue
        if source.is_simple(node):
            yield "leaving" if is_leaving(node) else "statement", node, node
        elif source.last_line(node) - source.line_at(node.start_byte) < 3:
            yield "compound", node, node
        else:
            yield "block", node, node


def _fitted(donation: Donation, scope: Scope) -> Iterator[tuple[str, float]]:
    """The text under each likely choice of this function's variables, with how well they fit."""
    theirs = dict(zip(donation.names, donation.variables, strict=True))
    options = [_counterparts(name, variable, scope) for name, variable in theirs.items()]
    choices = (c for c in islice(product(*options), 64) if len({name for name, _ in c}) == len(c))
    for choice in sorted(choices, key=lambda c: -math.prod(fit for _, fit in c))[:_MOST_FITS]:
        renaming = {old: new for old, (new, _) in zip(theirs, choice, strict=True)}
        names = [renaming[name] for name in donation.names]
        yield _woven(donation.pieces, names), math.prod(fit for _, fit in choice)


def _counterparts(name: str, variable: Variable, scope: Scope) -> list[tuple[str, float]]:
    same_role = [other for other, found in scope.variables.items() if found == variable]
    if namesakes := [other for other in same_role if folded(other) == folded(name)]:
        return [(namesakes[0], 1)]
    if same_role:
        return [(other, 0.9 / len(same_role) ** 0.5) for other in same_role]
    if variable.role == "local":
        # It may be the very statement that would have made the variable.
        return [(name, 0.8)]
    return [(other, 0.4) for other, found in scope.variables.items() if found.role in ("loop", "local")]


def _woven(pieces: Sequence[str], names: Sequence[str]) -> str:
    return "".join(piece + name for piece, name in zip(pieces, [*names, ""], strict=True))


def _is_variable(source: Source, scope: Scope, name: Node) -> bool:
    variable = scope.variables.get(text_of(name))
    is_keyword = bool(name.parent and name.parent.type == "keyword_argument" and not name.prev_sibling)
    return bool(variable and not is_keyword and (variable.role == "field" or not source.is_member(name)))


def _is_free(source: Source, name: Node) -> bool:
    return not source.is_member(name) and not (name.parent and part(name.parent, "name") == name)


def _words(node: Node) -> set[str]:
    return set(_TOKEN.findall(text_of(node)))


def _line_before(source: Source, line: int) -> str:
    earlier = (text.strip() for text in reversed(source.lines[max(0, line - 6) : line - 1]))
    return "".join(next((text for text in earlier if text and not text.startswith(("#", "//"))), "").split())
