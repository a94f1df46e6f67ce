"""The kinds of check. Each is the object `KIND` of its folder."""

import importlib
from functools import cache
from typing import Any

from fairmark.kinds.base import Kind, RecordingKind
from fairmark.model.assignment import Assignment

# Reports list checks in this order.
_NAMES = ("pytest", "generated", "junit", "check50", "golden", "own-tests", "lint")


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = importlib.import_module(f"fairmark.kinds.{name.replace('-', '_')}").KIND
    return kind


def all_kinds() -> list[Kind]:
    return list(map(kind_named, _NAMES))


def kinds_in(assignment: Assignment) -> list[Kind]:
    used = [kind for kind in all_kinds() if kind.is_used(assignment)]
    claimants = [kind for kind in used if kind.claims_the_graders(assignment)]
    return [kind for kind in used if not (claimants and kind.in_test_files) or kind in claimants]


def recording_kinds() -> list[RecordingKind[Any]]:
    return [kind for kind in all_kinds() if isinstance(kind, RecordingKind)]
