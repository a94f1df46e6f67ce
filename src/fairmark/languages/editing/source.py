"""A parsed source file, with the questions that edits ask of it. A language's subclass names its nodes."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from fairmark.languages.parsing import syntax_tree
from fairmark.model.results import MendOrigin
from fairmark.model.text import Text

Confusion = tuple[str, str, float]
_DEEPEST, _LONGEST_LINE = 150, 4000


class Edit(NamedTuple):
    """Puts `text` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    text: str
    # How often a slip at such a place is this one, roughly. It only orders the search.
    likelihood: float
    slip: Text | None
    origin: MendOrigin = "operator"

    def applied(self, data: bytes) -> bytes:
        return data[: self.start] + self.text.encode() + data[self.end :]


def swap(node: Node, text: str, likelihood: float, slip: Text | None) -> Edit:
    return Edit(node.start_byte, node.end_byte, text, likelihood, slip)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def part(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def descendants(node: Node, stop_at: frozenset[str] = frozenset()) -> Iterator[Node]:
    """In the order of the text, without the nodes of the types `stop_at` and what is in them."""
    waiting = node.children[::-1]
    while waiting:
        if (found := waiting.pop()).type not in stop_at:
            yield found
            waiting += found.children[::-1]


class Variable(NamedTuple):
    # "loop", "local", "field", or a parameter's position.
    role: str
    # As it is declared, in a language that declares it.
    type: str = ""


@dataclass
class Scope:
    """A function, or all that lies outside the functions, which has no name."""

    name: str
    owner: str
    node: Node
    first: int
    last: int
    nodes: list[Node]
    statements: list[Node]
    variables: dict[str, Variable] = field(default_factory=dict)

    @property
    def parameters(self) -> list[str]:
        return [name for name, variable in self.variables.items() if variable.role.isdigit()]


class Source(ABC):
    language: ClassVar[str]
    # Types of nodes.
    function_types: ClassVar[frozenset[str]]
    class_types: ClassVar[frozenset[str]]
    block_types: ClassVar[frozenset[str]]
    loop_types: ClassVar[frozenset[str]]
    binary_types: ClassVar[frozenset[str]]
    integer_type: ClassVar[str]
    string_type: ClassVar[str]
    # What stands between the quotation marks.
    text_types: ClassVar[tuple[str, ...]]
    # What never runs, or is nobody's slip.
    inert_types: ClassVar[frozenset[str]]
    # The fields in which a name follows a dot.
    member_fields: ClassVar[tuple[str, ...]]
    # Words and signs that are taken for one another, each with the likelihood of that.
    confusions: ClassVar[dict[str, dict[str, float]]]
    negation: ClassVar[str]
    terminator: ClassVar[str]

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.root = syntax_tree(data, self.language).root_node
        self.lines = data.decode().split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]

    @staticmethod
    def confused(pairs: Iterable[Confusion], one_way: Iterable[Confusion]) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = {}
        both_ways = [each for a, b, likelihood in pairs for each in ((a, b, likelihood), (b, a, likelihood))]
        for written, meant, likelihood in (*both_ways, *one_way):
            found.setdefault(written, {})[meant] = likelihood
        return found

    @abstractmethod
    def variables_of(self, scope: Scope) -> dict[str, Variable]: ...

    @abstractmethod
    def is_known(self, name: str) -> bool:
        """Whether a name that is no variable means something in this file."""

    @abstractmethod
    def own_edits(self, scope: Scope) -> Iterator[Edit]:
        """For the slips that only this language allows."""

    @abstractmethod
    def syntax_edits(self, line: int) -> Iterator[Edit]:
        """For a file that the compiler refuses at this line."""

    @cached_property
    def scopes(self) -> list[Scope]:
        functions = [node for node in descendants(self.root) if node.type in self.function_types]
        return [self._scope(node) for node in (self.root, *functions)]

    @cached_property
    def is_tractable(self) -> bool:
        """No person writes code that is not, and reading it would take time that grows with its square."""
        level = [self.root]
        for _ in range(_DEEPEST):
            level = [child for node in level for child in node.children]
        return not level and max(map(len, self.lines)) <= _LONGEST_LINE

    def _scope(self, node: Node) -> Scope:
        nodes = list(descendants(node, self.function_types | self.inert_types))
        owner = next((up for up in self.ancestors(node) if up.type in self.class_types), None)
        scope = Scope(
            name=text_of(part(node, "name")),
            owner=text_of(part(owner, "name")) if owner else "",
            node=node,
            first=self.line_at(node.start_byte),
            last=self.last_line(node),
            nodes=nodes,
            statements=[found for found in nodes if self.is_statement(found)],
        )
        scope.variables = self.variables_of(scope)
        return scope

    def scope_at(self, line: int) -> Scope:
        return next((s for s in reversed(self.scopes) if s.first <= line <= s.last), self.scopes[0])

    def is_statement(self, node: Node) -> bool:
        is_prose = (
            node.named_child_count == 1 == node.child_count and node.children[0].type == self.string_type
        )
        return node.is_named and not is_prose and bool(node.parent and node.parent.type in self.block_types)

    def is_member(self, name: Node) -> bool:
        return any(name.parent and part(name.parent, field) == name for field in self.member_fields)

    def is_simple(self, statement: Node) -> bool:
        return not any(part(statement, name) for name in ("body", "consequence"))

    def is_unwritten(self, scope: Scope) -> bool:
        """Whether the function is still as a skeleton would have it."""
        empty = r"pass|\.\.\.|return( None| null)?;?|raise NotImpl.*|throw new UnsupportedOperation.*"
        return bool(scope.name) and all(re.fullmatch(empty, text_of(s)) for s in scope.statements)

    @cached_property
    def members(self) -> list[str]:
        """Each use of a name after a dot."""
        return [
            text_of(n) for s in self.scopes for n in s.nodes if n.type == "identifier" and self.is_member(n)
        ]

    @cached_property
    def _statement_lines(self) -> dict[int, int]:
        found: dict[int, int] = {}
        for node in (node for scope in self.scopes for node in scope.nodes):
            body = part(node, "body") or part(node, "consequence")
            if self.is_statement(node) or (body and part(node, "condition")):
                first = self.line_at(node.start_byte)
                head = body.prev_sibling if body and body.prev_sibling else node
                found |= dict.fromkeys(range(first, self.last_line(head) + 1), first)
        return found

    @cached_property
    def guards(self) -> dict[int, int]:
        """By a statement's line, that of the nearest condition that decides whether it runs."""
        found: dict[int, int] = {}
        for node in (node for scope in self.scopes for node in scope.nodes if part(node, "condition")):
            first = self.line_at(node.start_byte)
            found |= dict.fromkeys(range(first + 1, self.last_line(node) + 1), first)
        return found

    def statement_line(self, line: int) -> int:
        """Where the statement begins that goes on in this line."""
        return self._statement_lines.get(line, line)

    def ancestors(self, node: Node) -> Iterator[Node]:
        while node.parent:
            yield (node := node.parent)

    def loop_around(self, node: Node) -> Node | None:
        kinds = self.loop_types | self.function_types
        found = next((up for up in self.ancestors(node) if up.type in kinds), None)
        return found if found and found.type in self.loop_types else None

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def last_line(self, node: Node) -> int:
        return self.line_at(max(node.start_byte, node.end_byte - 1))

    def offset(self, line: int) -> int:
        return min(self._starts[min(line, len(self._starts)) - 1], len(self.data))

    def margin(self, node: Node) -> str:
        line = self.lines[self.line_at(node.start_byte) - 1]
        return line[: len(line) - len(line.lstrip())]

    def has_own_lines(self, node: Node) -> bool:
        return not self.data[self.offset(self.line_at(node.start_byte)) : node.start_byte].strip()

    def rewritten(
        self, first: int, last: int, lines: list[str], likelihood: float, slip: Text | None
    ) -> Edit:
        """With `lines` in place of those from `first` to `last`. `last = first - 1` inserts."""
        start = self.offset(first)
        text = "".join(f"{line}\n" for line in lines)
        is_open = start > 0 and self.data[start - 1 : start] != b"\n"
        return Edit(start, self.offset(last + 1), "\n" * is_open + text, likelihood, slip)

    def beside(self, node: Node, code: str, likelihood: float, slip: Text | None, *, after: bool) -> Edit:
        """With `code` as a statement of its own, before or after `node`."""
        line = self.last_line(node) + 1 if after else self.line_at(node.start_byte)
        lines = [self.margin(node) + piece for piece in code.split("\n")]
        return self.rewritten(line, line - 1, lines, likelihood, slip)

    def dedented(self, node: Node) -> str:
        return text_of(node).replace("\n" + self.margin(node), "\n")
