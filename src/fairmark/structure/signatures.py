"""Compares the names and types that an author asks for with those that a student wrote."""

import re
from collections.abc import Sequence
from typing import get_args

from fairmark.languages.declarations import Method, Parameter, Visibility
from fairmark.languages.python.members import is_special
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion
from fairmark.model.text import Text, say

Choices = str | Sequence[str]

_SPECIAL = {
    "toString": ("__str__", "__repr__"),
    "equals": ("__eq__",),
    "hashCode": ("__hash__",),
    "compareTo": ("__lt__",),
    "iterator": ("__iter__",),
}
_JAVA_TYPES = {"str": "String", "bool": "boolean", "None": "void", "object": "Object"}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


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


def is_visible_as(actual: str, allowed: Sequence[str], python: bool) -> bool:
    # Python has no way to write protected or package access, so either spelling stands for them.
    return actual in allowed or (python and bool({"protected", "package"} & set(allowed)))


def wrong_visibility(name: str, allowed: Sequence[str], python: bool) -> Text:
    if python and "public" in allowed:
        return say("{name} must be public: remove the leading underscore.", name=name)
    if python:
        return say("{name} must be private: start its name with an underscore.", name=name)
    if allowed[0] == "package":
        return say("{name} must have no access modifier.", name=name)
    return say("{name} must be declared {modifier}.", name=name, modifier=allowed[0])


def same_name(wanted: str, actual: str, python: bool) -> bool:
    if not python:
        return actual in (wanted, java_name(wanted))
    if is_special(actual):
        return actual == wanted or actual in _SPECIAL.get(java_name(wanted), ())
    # An upper-case name is a constant's, which `hit_symbol` does not stand for.
    if wanted[:1].isupper():
        return actual.lstrip("_") in (wanted, wanted.upper())
    return actual.lstrip("_") in (wanted.lstrip("_"), java_name(wanted), python_name(wanted))


def java_name(name: str) -> str:
    for java, specials in _SPECIAL.items():
        if name == specials[0]:
            return java
    return re.sub(r"(?<=[^_])_([a-z0-9])", lambda letter: letter[1].upper(), name.lstrip("_"))


def python_name(name: str) -> str:
    if name[:1].isupper():
        return name
    return _SPECIAL.get(java_name(name), (_WORD_START.sub("_", name).lower(),))[0]


def same_type(wanted: str, actual: str) -> bool:
    """`wanted` may list alternatives with `|`, be `*` for any type, or leave out type arguments."""
    from fairmark.languages.java.declarations import without_packages

    for each in without_packages(wanted).split("|"):
        each = _JAVA_TYPES.get(each, each)
        written = actual if "<" in each else re.sub("<.*>", "", actual)
        if each in ("*", written, written.replace("...", "[]")):
            return True
    return False


def takes(method: Method, wanted: Sequence[str], python: bool) -> bool:
    if not python:
        actual = [each.type for each in method.parameters]
        return len(wanted) == len(actual) and all(map(same_type, wanted, actual))
    if wanted and wanted[-1].endswith("..."):
        return any(each.variadic for each in method.parameters) and method.accepts(len(wanted) - 1)
    return method.accepts(len(wanted))


def override_key(method: Method) -> tuple[str, ...]:
    """Equal for a method and the one that it overrides. Python's parameters have no types to tell apart."""
    return method.name, *(each.type.partition("<")[0] for each in method.parameters if each.type)


def written_form(name: str, method: Method) -> str:
    return f"{name}({', '.join(map(_written_parameter, method.parameters))})"


def _written_parameter(parameter: Parameter) -> str:
    return parameter.type or "*" * parameter.variadic + parameter.name + "=..." * parameter.optional
