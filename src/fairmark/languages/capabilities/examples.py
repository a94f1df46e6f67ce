"""Writes the calls of a failed case as a program that the student can paste and run."""

import ast
from abc import ABC, abstractmethod
from dataclasses import dataclass

from fairmark.languages.declarations import Declaration, Field, Method
from fairmark.languages.program import Program
from fairmark.model.results import Call


class CannotWrite(Exception):
    """The calls hold something that has no short form in code. The report then lists them as they are."""


@dataclass(frozen=True)
class Line:
    statement: ast.stmt
    call: Call
    is_last: bool


class Examples(ABC):
    @abstractmethod
    def write(self, lines: list[Line], program: Program) -> str:
        """Raises CannotWrite."""


def members_of(owner: Declaration) -> list[Method | Field]:
    return [*owner.methods, *owner.fields]
