"""Reads term.toml: weights, what is dropped, and the budget of late days."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path

from fairmark.model.spelling import suggestion
from fairmark.toml_table import Table

FILE = "term.toml"


@dataclass(frozen=True)
class Category:
    assignments: tuple[str, ...]
    # None leaves it the weight of the assignments that count.
    weight: Fraction | None = None
    drop_lowest: int = 0


@dataclass(frozen=True)
class TermRules:
    categories: tuple[Category, ...]
    # An assignment without one weighs its maximum.
    weights: Mapping[str, Fraction] = field(default_factory=dict)
    late_days: int = 0
    roster: Path | None = None


def load_rules(path: Path | None, given: Collection[str], in_course: Collection[str]) -> TermRules:
    """The file may name assignments of the course that are not graded yet."""
    if path is None or not path.is_file():
        return TermRules((Category(tuple(given)),))
    config, known = Table.parse(path.read_bytes(), path), {*given, *in_course}
    weights = _weights(config.table("weights"), known)
    categories, taken = [], dict[str, str]()
    for name, table in config.named_tables("groups"):
        members = _members(table, known)
        for member in members:
            if taken.setdefault(member, name) != name:
                raise table.error("assignments", f"has '{member}', as groups.{taken[member]} does. Keep one.")
        counted = tuple(member for member in given if member in members)
        categories.append(Category(counted, table.number("weight"), _dropped(table, len(members))))
        _require_weights(config, counted, weights, is_needed=not weights.keys().isdisjoint(members))
        table.finish()
    rest = tuple(name for name in given if name not in taken)
    weighs = any(category.weight is not None for category in categories) or bool(
        weights.keys() - taken.keys()
    )
    _require_weights(config, rest, weights, is_needed=weighs)
    categories.append(Category(rest, None, _dropped(config, len(known - taken.keys()))))
    roster, late_days = config.text("roster"), _count(config, "late_days")
    config.finish()
    filled = tuple(category for category in categories if category.assignments)
    return TermRules(filled, weights, late_days, path.parent / roster if roster else None)


def _weights(table: Table, known: Collection[str]) -> dict[str, Fraction]:
    weights = {}
    for name, value in table.data.items():
        if name not in known:
            raise table.error(name, f"is not an assignment. {suggestion(name, known)}")
        # Table reads keys in any spelling, and an assignment's name has only one.
        weights[name] = Table({"weight": value}, table.origin, f"weights.{name}: ").number(
            "weight"
        ) or Fraction(0)
    return weights


def _members(table: Table, known: Collection[str]) -> set[str]:
    members: set[str] = set()
    for pattern in table.texts("assignments") or ():
        if not (matching := {name for name in known if fnmatchcase(name, pattern)}):
            raise table.error(
                "assignments", f"has '{pattern}', which fits none. {suggestion(pattern, known)}"
            )
        members |= matching
    if not members:
        raise table.error("assignments", 'is missing. Add a line such as: assignments = ["lab-*"]')
    return members


def _require_weights(
    config: Table, names: Collection[str], weights: Collection[str], *, is_needed: bool
) -> None:
    """Points beside weights would be added up on two scales."""
    for name in names if is_needed else ():
        if name not in weights:
            raise config.error(f"weights.{name}", "is missing. Give it a weight, or 0 if it does not count.")


def _dropped(table: Table, among: int) -> int:
    count = _count(table, "drop_lowest")
    if count and count >= among:
        raise table.error("drop_lowest", f"would drop all {among} of its assignments. Drop fewer.")
    return count


def _count(table: Table, key: str) -> int:
    number = table.number(key) or Fraction(0)
    if number.denominator != 1:
        raise table.error(key, f"must be a whole number, such as: {key} = 1")
    return int(number)
