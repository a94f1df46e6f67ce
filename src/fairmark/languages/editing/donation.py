"""Statements of right solutions, and edits that graft them into another under its variables' names."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal, NamedTuple

from tree_sitter import Node

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import condition_of, is_leaving
from fairmark.languages.editing.source import Edit, Scope, Source, Variable, descendants, part, text_of
from fairmark.model.results import MendOrigin
from fairmark.model.spelling import folded

# A compound statement has at most three lines and no loop. Any other is a block, which is never given.
Kind = Literal["statement", "leaving", "compound", "block", "condition", "iteration"]
_TOKEN = re.compile(r"\w+|[^\w\s]+")
_STATEMENTS = ("statement", "leaving", "compound")
_MOST_FITS, _LONGEST = 4, 240
_LEAST_LIKELY = 0.012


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


class _Place(NamedTuple):
    kind: Kind
    start: int
    end: int
    margin: str
    words: set[str]
    line_before: str


def grafts(source: Source, scope: Scope, offered: Sequence[Donation]) -> Iterator[Edit]:
    function, owner = folded(scope.name), folded(scope.owner)
    named = [one for one in offered if one.function == function]
    places, gaps = _replaceable(source, scope), _gaps(source, scope)
    present = {b"".join(source.data[place.start : place.end].split()).decode() for place in places}
    used = {text_of(node) for node in scope.nodes if node.type == "identifier" and not source.is_member(node)}
    undefined = {
        *source.members,
        *(name for name in used if not source.is_known(name)),
    } - scope.variables.keys()
    heads = {_head(text_of(statement)) for statement in scope.statements}
    for donation in [one for one in named if one.owner == owner] or named:
        # A whole function in one line would mend anything, and show nothing.
        if (donation.is_whole and len(scope.statements) > 1) or not all(map(source.is_known, donation.needs)):
            continue
        for text, fit in _fitted(donation, scope, undefined):
            weight = donation.weight * fit * (0.15 if "".join(text.split()) in present else 1)
            yield from _in_place(donation, text, weight, places)
            # A second copy of one of the student's branches would only leave theirs dead.
            if donation.kind in _STATEMENTS and not (donation.kind == "compound" and _head(text) in heads):
                yield from _between(donation, text, weight, gaps)


def _head(statement: str) -> str:
    return "".join(statement.partition("\n")[0].split())


def _in_place(donation: Donation, text: str, weight: float, places: list[_Place]) -> Iterator[Edit]:
    words, slip = set(_TOKEN.findall(text)), slips.CONDITION if donation.kind == "condition" else None
    for place in places:
        is_alike = place.kind == donation.kind
        if is_alike or (donation.kind in _STATEMENTS and place.kind in ("statement", "leaving")):
            likeness = len(words & place.words) / len(words | place.words)
            likelihood = 0.04 + 0.5 * likeness**2 + 0.6 * (place.line_before == donation.after)
            if (likelihood := likelihood * weight * (1 if is_alike else 0.4)) > _LEAST_LIKELY:
                indented = text.replace("\n", "\n" + place.margin)
                yield Edit(place.start, place.end, indented, likelihood, slip, donation.origin)


def _between(donation: Donation, text: str, weight: float, gaps: list[_Place]) -> Iterator[Edit]:
    slip = slips.NOT_RETURNED if text.startswith("return") else slips.STEP_MISSING
    for gap in gaps:
        likelihood = weight * (0.5 if gap.line_before == donation.after else 0.04)
        # What leaves a block could only make the rest of it dead.
        if likelihood > _LEAST_LIKELY and (donation.kind != "leaving" or gap.kind == "leaving"):
            lines = "".join(f"{gap.margin}{line}\n" for line in text.split("\n"))
            yield Edit(
                gap.start, gap.start, "\n" * (gap.end > gap.start) + lines, likelihood, slip, donation.origin
            )


def _replaceable(source: Source, scope: Scope) -> list[_Place]:
    return [
        _Place(
            kind,
            node.start_byte,
            node.end_byte,
            source.margin(statement),
            set(_TOKEN.findall(text_of(node))),
            _line_before(source, source.line_at(statement.start_byte)),
        )
        for kind, node, statement in _places(source, scope)
        if kind != "block"
    ]


def _gaps(source: Source, scope: Scope) -> list[_Place]:
    """Before each statement, and at the end of each block. One whose `end` is later lacks a line end."""
    gaps = []
    for statement in filter(source.has_own_lines, scope.statements):
        lines: dict[Kind, int] = {"statement": source.line_at(statement.start_byte)}
        if not statement.next_named_sibling and not is_leaving(statement):
            lines["leaving"] = source.last_line(statement) + 1
        for kind, line in lines.items():
            at = source.offset(line)
            end = at + (line > len(source.lines))
            gaps.append(_Place(kind, at, end, source.margin(statement), set(), _line_before(source, line)))
    return gaps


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
        elif source.last_line(node) - source.line_at(node.start_byte) < 3 and not _has_a_loop(source, node):
            yield "compound", node, node
        else:
            yield "block", node, node


def _has_a_loop(source: Source, node: Node) -> bool:
    """Another's loop would do the student's work in place of mending it."""
    return any(inner.type in source.loop_types for inner in (node, *descendants(node)))


def _fitted(donation: Donation, scope: Scope, undefined: Collection[str]) -> Iterator[tuple[str, float]]:
    """The text under each likely choice of this function's variables, with how well they fit."""
    theirs = dict(zip(donation.names, donation.variables, strict=True))
    # A comprehension brings its own variables, and the student may read one that is never set.
    has_a_loop = any("for" in piece.split() for piece in donation.pieces)
    options = [
        [(name, 1.0)]
        if (variable.role == "loop" and has_a_loop)
        or (variable.role in ("field", "local") and name in undefined)
        else _counterparts(name, variable, scope)
        for name, variable in theirs.items()
    ]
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


def _line_before(source: Source, line: int) -> str:
    earlier = (text.strip() for text in reversed(source.lines[max(0, line - 6) : line - 1]))
    return "".join(next((text for text in earlier if text and not text.startswith(("#", "//"))), "").split())
