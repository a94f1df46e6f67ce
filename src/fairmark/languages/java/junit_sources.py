"""Edits the source of the instructor's JUnit classes. No edit moves a line."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from fairmark.languages.java.sources import Source

_WORD = re.compile(r"[\w$]+")
_TEST_ANNOTATION = re.compile(r"@[\w.]*(?:Test|TestFactory|TestTemplate|Theory)\b")
_SWITCHED_OFF = re.compile(r"@[\w.]*(?:Ignore|Disabled)\b")
_CALLED = re.compile(r"(?<![\w$])([\w$]++)\s*\(")
_CALL = re.compile(r"(?<!\.of)(?<!\.asList)\(")
_ENTERED = '{{fairmark.host.Witness.entered("{}"); try '
_THREW = " catch (Throwable thrown$) {fairmark.host.Witness.threw(); throw thrown$;}}"


@dataclass(frozen=True)
class _Member:
    """A class, or something that one declares. Its span takes in the comments above it."""

    path: str
    # The binary name of the class that declares it; for a class, its own.
    owner: str
    name: str
    kind: str
    start: int
    end: int
    text: str
    modifiers: str
    # The span of the body, if it is a method that returns nothing.
    void_body: tuple[int, int] | None

    @property
    def is_test(self) -> bool:
        in_junit_3 = self.name.startswith("test") and self.void_body and f"{self.name}()" in self.text
        marked = _TEST_ANNOTATION.search(self.modifiers) or (in_junit_3 and "@" not in self.modifiers)
        return self.kind == "method_declaration" and bool(marked)

    @property
    def acts_only_when_named(self) -> bool:
        """Not an override, a rule, a set-up method, or a field whose initial value has effects."""
        if self.kind == "method_declaration":
            return "@" not in self.modifiers and bool({"private", "static"} & set(self.modifiers.split()))
        return self.kind == "field_declaration" and "@" not in self.modifiers and not _CALL.search(self.text)


@cache
def witnessed(source: Source) -> Source:
    """Each method that JUnit may call tells the host that it was entered, and whether it threw."""
    edits = []
    for member in _members(source):
        called_by_junit = "@" in member.modifiers or member.is_test or member.name in ("setUp", "tearDown")
        if member.void_body and called_by_junit:
            start, end = member.void_body
            edits += [(start, start, _ENTERED.format(member.name)), (end, end, _THREW)]
    return _edited(source, edits)


@cache
def with_only(sources: tuple[Source, ...], tests: frozenset[tuple[str, str]]) -> tuple[Source, ...]:
    """Blank out all tests but these, each a class and a method, and whatever only the others use."""
    members = [member for source in sources for member in _members(source)]
    inherited = {name for _, name in tests - {(member.owner, member.name) for member in members}}
    others = {
        member
        for member in members
        if member.is_test and (member.owner, member.name) not in tests and member.name not in inherited
        if not _SWITCHED_OFF.search(member.modifiers)
    }
    running = {owner for owner, _ in tests}
    # What nothing names is found by a convention, such as JUnit 3's `suite`.
    words = Counter(word for source in sources for word in _WORD.findall(source.text))
    helpers = {member for member in members if member.acts_only_when_named and words[member.name] > 1}
    classes = {
        member
        for member in members
        if member.kind == "class_declaration" and not _encloses(member.owner, running)
        if words[member.name] > 1 or _encloses(member.owner, {other.owner for other in others})
    }
    candidates = others | helpers | classes
    blanked = candidates - _named_by_the_rest(sources, members, candidates)
    # A file is edited only for its tests, so that a suite with none to hide is compiled once.
    paths = {member.path for member in others & blanked}
    return tuple(
        _edited(source, [_blank(m) for m in blanked if m.path == source.path])
        if source.path in paths
        else source
        for source in sources
    )


def _encloses(owner: str, classes: Collection[str]) -> bool:
    return any(f"{name}$".startswith(f"{owner}$") for name in classes)


def _named_by_the_rest(
    sources: Sequence[Source], members: Sequence[_Member], candidates: set[_Member]
) -> set[_Member]:
    """A name in a string counts, since JUnit finds its sources of arguments so."""
    kept: set[_Member] = set()
    while True:
        cut = candidates - kept
        paths = {member.path for member in cut if member.is_test}
        texts = [_apply(s.text, [_blank(m) for m in cut if s.path == m.path in paths]) for s in sources]
        text = "\n".join(texts)
        own = _foreign_member(members).sub("", text)
        anywhere, unqualified = set(_WORD.findall(text)), set(_WORD.findall(own))
        # Two classes may each have a test of one name, and the one that stays does not call the other.
        called = Counter(_CALLED.findall(own)) - Counter(
            m.name for m in members if m.is_test and m not in cut
        )
        named = {
            m
            for m in cut
            if m.name in (called if m.is_test else anywhere if m.kind == "class_declaration" else unqualified)
        }
        if not named:
            return kept
        kept |= named


def _foreign_member(members: Sequence[_Member]) -> re.Pattern[str]:
    """Matches `.deposit` in `account.deposit(3)`, which is no use of a test that is called deposit."""
    ours = {"this", "super", *(member.name for member in members if member.kind == "class_declaration")}
    return re.compile(r"\." + "".join(rf"(?<!\b{re.escape(name)}\.)" for name in sorted(ours)) + r"[\w$]+")


def _blank(member: _Member) -> tuple[int, int, str]:
    return member.start, member.end, ""


def _edited(source: Source, edits: list[tuple[int, int, str]]) -> Source:
    return Source.read(source.path, _apply(source.text, edits).encode())


def _apply(text: str, edits: list[tuple[int, int, str]]) -> str:
    data, pieces, done = text.encode(), [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            pieces += [data[done:start], replacement.encode(), b"\n" * data.count(b"\n", start, end)]
            done = end
    return b"".join([*pieces, data[done:]]).decode()


@cache
def _members(source: Source) -> tuple[_Member, ...]:
    tree = Parser(Language(tree_sitter_java.language())).parse(source.text.encode())
    return tuple(_declared_in(tree.root_node, source.package, ".", source.path))


def _declared_in(body: Node, owner: str, separator: str, path: str) -> Iterator[_Member]:
    start = body.start_byte
    for node in body.children:
        declarators = node.children_by_field_name("declarator") or [node]
        name = _text(declarators[0].child_by_field_name("name"))
        inner = node.child_by_field_name("body")
        is_type = node.type in ("class_declaration", "interface_declaration")
        within = f"{owner}{separator}{name}".lstrip(".") if is_type else owner
        if len(declarators) == 1 and name and node.type.endswith("_declaration"):
            returns_nothing = _text(node.child_by_field_name("type")) == "void"
            yield _Member(
                path,
                within,
                name,
                node.type,
                start,
                node.end_byte,
                _text(node),
                "".join(_text(child) for child in node.children if child.type == "modifiers"),
                (inner.start_byte, inner.end_byte) if inner and returns_nothing else None,
            )
        if is_type and inner:
            yield from _declared_in(inner, within, "$", path)
        if not node.type.endswith("comment"):
            start = node.end_byte


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
