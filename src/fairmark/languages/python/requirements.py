"""The packages under `requires`: whether they are installed, and the names that they are imported by."""

import importlib.util
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError, MachineError

if TYPE_CHECKING:
    from importlib.metadata import Distribution

    from packaging.requirements import Requirement


def versions(assignment: Assignment) -> list[str]:
    """Raises an error, with the remedy, unless every line is met."""
    try:
        return [version for line in assignment.requires for version in _versions(line)]
    except ValueError as error:
        raise CourseError(
            f"{assignment.file}: key 'requires' takes lines such as \"numpy>=1.20\": {error}"
        ) from None


def import_names(requires: Iterable[str]) -> frozenset[str]:
    return frozenset(name for line in requires for name in _import_names(line))


def _parsed(line: str) -> "Requirement":
    from packaging.requirements import Requirement

    return Requirement(line.partition(" #")[0].strip())


@cache
def _versions(line: str) -> list[str]:
    requirement = _parsed(line)
    if requirement.marker and not requirement.marker.evaluate():
        return []
    # Before the commands that import the libraries fork, so that they do not each read the lists of files.
    _import_names(line)
    return _met(requirement, line)


def _met(requirement: "Requirement", line: str) -> list[str]:
    remedy = line if line.replace("-", "_").isidentifier() else f'"{line}"'
    name, found = requirement.name, _distribution(requirement.name)
    if found is None:
        if name.isidentifier() and importlib.util.find_spec(name):
            return [name]
        lacking = "which" if line.startswith(name) else f"but {name}"
        raise MachineError(
            f"The assignment requires {line}, {lacking} is not installed. "
            f"Install it with: pip install {remedy}"
        )
    if not requirement.specifier.contains(found.version, prereleases=True):
        raise MachineError(
            f"The assignment requires {line}, but the installed {name} is version {found.version}. "
            f"Change the key 'requires', or install one that fits with: pip install {remedy}"
        )
    met = [f"{name} {found.version}"]
    for needed in map(_parsed, found.requires or ()) if requirement.extras else ():
        if needed.marker and any(needed.marker.evaluate({"extra": extra}) for extra in requirement.extras):
            needed.extras -= requirement.extras
            met += _met(needed, line)
    return met


@cache
def _distribution(name: str) -> "Distribution | None":
    """By its own name, such as PyYAML, or by the one that it is imported by."""
    from importlib import metadata

    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return next(map(metadata.distribution, metadata.packages_distributions().get(name, ())), None)


@cache
def _import_names(line: str) -> frozenset[str]:
    name = _parsed(line).name
    found = _distribution(name)
    # The list of files is read as text: `Distribution.files` takes a second for a large package.
    listed = (found.read_text("top_level.txt") or found.read_text("RECORD") or "") if found else ""
    tops = {row.partition("/")[0].partition(",")[0].removesuffix(".py") for row in listed.splitlines()}
    return frozenset(top for top in {name, *tops} if top.isidentifier() and not top.startswith("__"))
