"""Finds types in the submission that is being graded."""

import re
from functools import lru_cache

from fairmark.attempts import context, verdict
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.structure import Structure
from fairmark.languages.program import Program
from fairmark.model.errors import CourseError
from fairmark.model.spelling import closest
from fairmark.model.text import Text, say
from fairmark.structure.inheritance import require_read
from fairmark.structure.requirements import Type


def types() -> tuple[Type, ...]:
    """Every type in the submission. Having none blocks the check, so that a loop cannot pass idly."""
    program = _program()
    if not program.declarations:
        for unit in program.units.values():
            require_read(unit)
        verdict.fail(say("Your submission has no classes."), status="blocked")
    found = (Type(program, each) for each in program.declarations)
    return tuple(sorted(found, key=lambda each: each.qualified_name))


def find(name: str, *alternatives: str) -> Type:
    """The type with the first of these simple or dotted names that exists."""
    program = _program()
    for each in (name, *alternatives):
        if declaration := program.named(each):
            require_read(program.units[declaration.file])
            return Type(program, declaration)
    return verdict.fail(_absence(program, name), status="blocked")


def programs() -> tuple[str, ...]:
    """Names for `main`: each class with a `main` method, or each file that starts something."""
    return context.current().inquire(_programs_of)


def _programs_of(examination: context.Examination) -> tuple[str, ...]:
    return tuple(name for unit in _program_of(examination).units.values() for name in unit.programs)


def _absence(program: Program, name: str) -> Text:
    simple = name.rpartition(".")[2]
    if elsewhere := program.named(simple):
        actual = program.qualified_name(elsewhere)
        return say("{name} is missing. You have {actual}, in another package.", name=name, actual=actual)
    for unit in program.units.values():
        if not unit.is_read and re.search(rf"(?:class|enum|interface)\W+{re.escape(simple)}\b", unit.text):
            require_read(unit)
    if near := closest(simple, {each.name for each in program.declarations}):
        return say("Your submission has no class {name}. The closest is {near}.", name=name, near=near)
    return say("Your submission has no class {name}.", name=name)


def _program() -> Program:
    attempt = context.current()
    attempt.inquire(_outline_of)
    return _program_of(attempt.examination)


def _outline_of(examination: context.Examination) -> str:
    return _program_of(examination).outline


def _program_of(examination: context.Examination) -> Program:
    if not capability(examination.language, Structure):
        raise CourseError(
            f"{examination.assignment.graders}: a test asks for the types of a submission, and fairmark "
            f"reads none in the language '{examination.language}'."
        )
    build = examination.build
    return _parsed(tuple(build.work_as_handed_in.items()), examination.language, build.home)


@lru_cache(maxsize=1)
def _parsed(files: tuple[tuple[str, bytes], ...], language: str, home: str) -> Program:
    return Program(dict(files), language, home)
