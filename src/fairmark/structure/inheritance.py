"""The read-only view of a type, with what it inherits within the submission."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NoReturn

from fairmark.attempts import context, verdict
from fairmark.languages.declarations import Declaration, Field, Kind, Method, Unit
from fairmark.languages.program import Lineage, Program
from fairmark.model.results import Frame
from fairmark.model.text import say, shortened
from fairmark.structure.signatures import override_key


class TypeView:
    """The name and place are always known; the rest blocks the check if a file that it needs is broken."""

    def __init__(self, program: Program, declaration: Declaration) -> None:
        self._program, self._declaration = program, declaration
        self._rules = program.rules

    def __repr__(self) -> str:
        return self.qualified_name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeView) and other._declaration is self._declaration

    def __hash__(self) -> int:
        return id(self._declaration)

    @property
    def name(self) -> str:
        return self._declaration.name

    @property
    def qualified_name(self) -> str:
        return self._program.qualified_name(self._declaration)

    @property
    def file(self) -> str:
        return self._declaration.file

    @property
    def line(self) -> int:
        return self._declaration.line

    @property
    def kind(self) -> Kind:
        return self._own.kind

    @property
    def is_documented(self) -> bool:
        return self._own.is_documented

    @property
    def enum_members(self) -> tuple[str, ...]:
        return self._own.enum_members

    @property
    def is_abstract(self) -> bool:
        return self._own.marked_abstract or any(
            each.owner == self.name or not each.only_raises for each in self._abstract_methods()
        )

    @property
    def ancestors(self) -> tuple[str, ...]:
        """Simple names, nearest first."""
        list(self._family())
        return self._lineage.ancestors

    @property
    def methods(self) -> tuple[Method, ...]:
        return tuple(self._methods())

    @property
    def fields(self) -> tuple[Field, ...]:
        self._require_whole(self._own.constructors, bodies=True)
        return tuple(self._fields())

    @property
    def constructors(self) -> tuple[Method, ...]:
        return self._rules.constructors(self._own, self._family, self._lineage.foreign)

    @property
    def _own(self) -> Declaration:
        require_read(self._program.units[self.file])
        return self._declaration

    @cached_property
    def _lineage(self) -> Lineage:
        return self._program.lineage(self._own)

    def _family(self) -> Iterator[Declaration]:
        """Lazy, so that a search which ends early does not need a broken ancestor."""
        for each in self._lineage.own:
            require_read(self._program.units[each.file])
            yield each

    def _methods(self) -> Iterator[Method]:
        overridden: set[object] = set()
        for owner in self._family():
            for each in owner.methods:
                if self._passes_down(owner, each) and override_key(each) not in overridden:
                    yield each
            overridden.update(map(override_key, owner.methods))
            overridden.update((each.name,) for each in owner.fields if self._rules.hides_methods(each))

    def _abstract_methods(self) -> list[Method]:
        # Lazy, since a language that has no use for them needs no ancestor read.
        return self._rules.making_abstract(chain(self._methods(), self.constructors))

    def _fields(self) -> Iterator[Field]:
        hidden: set[str] = set()
        for owner in self._family():
            yield from (each for each in owner.fields if each.name not in hidden)
            hidden.update(each.name for each in owner.fields)

    def _require_whole(self, methods: Iterable[Method], *, bodies: bool = False) -> None:
        """Block the check if a syntax error hides the signature, or the body, of one of these."""
        for each in methods:
            if each.damage and (bodies or each.damage.hides_signature):
                block_at(self._program.units[each.file], each.damage.error_line)

    def _passes_down(self, owner: Declaration, method: Method) -> bool:
        return owner is self._declaration or self._rules.is_inherited(method)


def require_read(unit: Unit) -> None:
    if unit.too_large:
        reason = say("{file} is too large or too deeply nested to be examined.", file=unit.file)
        verdict.fail(reason, status="pending")
    if unit.error_line is None:
        return
    frames = (frame_at(unit, unit.error_line),)
    if unit.module is None and _compiles(unit):
        reason = say(
            "{file} compiles, but the grader cannot read line {line}. A person will look at it.",
            file=unit.file,
            line=unit.error_line,
        )
        verdict.fail(reason, status="pending", frames=frames)
    block_at(unit, unit.error_line)


def block_at(unit: Unit, line: int) -> NoReturn:
    reason = say("{file} has a syntax error near line {line}.", file=unit.file, line=line)
    verdict.fail(reason, status="blocked", frames=(frame_at(unit, line),))


def _compiles(unit: Unit) -> bool:
    """The compiler, not our grammar, says what is a syntax error."""
    errors = context.current().examination.runtime.compile_errors()
    return all(error.frames and error.frames[0].file != unit.file for error in errors)


def frame_at(unit: Unit, line: int) -> Frame:
    source = "".join(unit.text.split("\n")[line - 1 : line])
    return Frame(unit.file, line, source=shortened(source.strip(), 200))
