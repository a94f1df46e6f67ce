"""Checks what an author asks for, and writes out what a student declared."""

from collections.abc import Sequence
from typing import get_args

from fairmark.languages.declarations import Method, Parameter, Visibility
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion

Choices = str | Sequence[str]


def choices(given: Choices) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def listed(given: Sequence[str], argument: str) -> tuple[str, ...]:
    if isinstance(given, str):
        raise CourseError(f'In a structure check, {argument} is a list. Write ["{given}"].')
    return tuple(given)


def visibilities(given: Choices | None) -> tuple[str, ...]:
    known: tuple[str, ...] = get_args(Visibility)
    for each in choices(given or ()):
        if each not in known:
            raise CourseError(f"In a structure check, '{each}' is no visibility. {suggestion(each, known)}")
    return choices(given or known)


def override_key(method: Method) -> tuple[str, ...]:
    """Equal for a method and the one that it overrides. Only parameters with types tell two apart."""
    return method.name, *(each.type.partition("<")[0] for each in method.parameters if each.type)


def written_form(name: str, method: Method) -> str:
    return f"{name}({', '.join(map(_written_parameter, method.parameters))})"


def _written_parameter(parameter: Parameter) -> str:
    return parameter.type or "*" * parameter.variadic + parameter.name + "=..." * parameter.optional
