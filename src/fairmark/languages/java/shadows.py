"""Finds the student's classes that could take the place of a library's in the instructor's code.

A class in a test's own package wins over `java.lang` and over `import org.junit.*`. A leftover `Test` would
then break every test, and an `Assert` or a `Math` would decide its verdict.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from fairmark.languages.java.sources import Source, read_sources
from fairmark.model.files import Files
from fairmark.model.spelling import folded

_WILDCARD = re.compile(r"\bimport\s+([\w.]+)\.\*")
_PYTHON_CLASS = re.compile(r"^[ \t]*class[ \t]+(\w+)", re.MULTILINE)
_ASKS_FOR_MODIFIERS = re.compile(r"\b(?:getModifiers|accessFlags|isPublic)\b")
_DECLARED = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")


def declared_in(sources: Iterable[Source]) -> frozenset[str]:
    return frozenset(folded(name) for source in sources for name in _DECLARED.findall(source.code))


def declared_in_reference(files: Files) -> frozenset[str]:
    """A Python reference's `Queue` asks for a Java class of that name too."""
    python = [data.decode(errors="replace") for path, data in files.items() if path.endswith(".py")]
    names = {folded(name) for text in python for name in _PYTHON_CLASS.findall(text)}
    return declared_in(read_sources(files)) | names


def suspects(
    classes: Iterable[str], callers: Sequence[Source], asked: Collection[str]
) -> dict[str, list[str]]:
    """For each class that was not `asked` for, those that it would hide, should they exist."""
    found: dict[str, list[str]] = {}
    for name in classes:
        package, _, simple = name.rpartition(".")
        if "$" not in simple and folded(simple) not in asked:
            for caller in callers:
                if caller.package == package and simple in caller.code:
                    found.setdefault(name, []).extend(_hidden_by(simple, caller))
    return found


def used_from_other_packages(
    classes: Iterable[str], callers: Sequence[Source], asked: Collection[str]
) -> list[str]:
    """A program whose classes share a package works without `public`, so its callers are let in too."""
    if not callers or any(_ASKS_FOR_MODIFIERS.search(caller.code) for caller in callers):
        return []
    places = ((name, *name.rpartition(".")[::2]) for name in classes)
    return [
        name
        for name, package, simple in places
        if folded(simple) in asked
        if any(caller.package != package and f"{package}." in caller.code for caller in callers)
    ]


def _hidden_by(simple: str, caller: Source) -> list[str]:
    # A class called `org` hides the packages that start so.
    qualified = re.findall(rf"\b{re.escape(simple)}(?:\.[a-z]\w*)+\.[A-Z]\w*", caller.code)
    return [
        *qualified,
        *(f"{package}.{simple}" for package in ("java.lang", *_WILDCARD.findall(caller.code))),
    ]
