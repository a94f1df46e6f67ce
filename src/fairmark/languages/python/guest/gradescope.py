"""What tests import from gradescope-utils, so that they run without it. It is used in the judge too."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Decorator = Callable[[Any], Any]

_PACKAGE = "gradescope_utils.autograder_utils"
# What the running test has passed to `set_score`.
scores: list[float] = []


def _noting(attribute: str, value: object) -> Decorator:
    def decorate(test: Any) -> Any:
        setattr(test, attribute, value)
        return test

    return decorate


def _handing(keyword: str, callback: Callable[[Any], object]) -> Decorator:
    import functools

    def decorate(test: Any) -> Any:
        return functools.wraps(test)(lambda *args, **named: test(*args, **{**named, keyword: callback}))

    return decorate


def _partial_credit(weight: float) -> Decorator:
    return lambda test: _noting("__weight__", weight)(_handing("set_score", scores.append)(test))


def _leaderboard(column_name: str, sort_order: str = "desc") -> Decorator:
    posting = _handing("set_leaderboard_value", lambda _: None)
    return lambda test: _noting("__leaderboard_column__", column_name)(posting(test))


def _missing_files(paths: list[str], base: str = "") -> list[str]:
    return [path for path in paths if not os.path.isfile(path)]


_MODULES: dict[str, dict[str, object]] = {
    "gradescope_utils": {},
    _PACKAGE: {},
    f"{_PACKAGE}.decorators": {
        "weight": lambda val: _noting("__weight__", val),
        "visibility": lambda val: _noting("__visibility__", val),
        "hide_errors": lambda val="Test failed": _noting("__hide_errors__", val),
        "number": lambda val: _noting("__number__", val),
        "tags": lambda *tags: _noting("__tags__", tags),
        "partial_credit": _partial_credit,
        "leaderboard": _leaderboard,
    },
    f"{_PACKAGE}.files": {"check_submitted_files": _missing_files},
    # Test files import it for their `if __name__ == "__main__"`, which never runs here.
    f"{_PACKAGE}.json_test_runner": {"JSONTestRunner": None},
}


def install() -> None:
    for name, members in _MODULES.items():
        module = sys.modules[name] = type(sys)(name)
        vars(module).update(members, __path__=[])
        parent, _, last = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], last, module)


def marks_of(test: object) -> list[tuple[str, object]]:
    """The decorators on a test, as the markers that mean the same."""
    noted = getattr(test, "__dict__", {})
    marks = [("points", noted["__weight__"])] if "__weight__" in noted else []
    if "__leaderboard_column__" in noted:
        marks = [("points", 0)]
    if noted.get("__visibility__", "visible") != "visible" or "__hide_errors__" in noted:
        marks.append(("hidden", True))
    if "__hide_errors__" in noted:
        marks.append(("hint", noted["__hide_errors__"]))
    return marks


def share_earned(test: object) -> float | None:
    """The part of its weight that the test which has just run gave itself, if it did."""
    given, scores[:] = scores[-1:], []
    weight = getattr(test, "__dict__", {}).get("__weight__")
    return float(given[0] / weight) if given and weight else None
