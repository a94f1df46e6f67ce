"""Reads what a test says about itself: its title, and fairmark's markers."""

import inspect
from dataclasses import replace
from typing import Any

import pytest

from fairmark.checks.model import Listed
from fairmark.course.model import Settings
from fairmark.course.settings import read_settings
from fairmark.course.table import Table
from fairmark.errors import CourseError
from fairmark.spelling import closest

MARKERS = ("points", "hidden", "hint", "group", "limits", "profile", "stage")
_FOREIGN = ("parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "timeout")


def listed(item: pytest.Item, key: str, test: str, ordinal: int, kind: str) -> Listed:
    function = getattr(item, "function", None)
    docstring = inspect.cleandoc(getattr(function, "__doc__", None) or "")
    settings = Settings(
        title=docstring.partition("\n")[0].strip() or getattr(item, "originalname", item.name)
    )
    callspec = getattr(item, "callspec", None)
    own_marks = callspec.marks if callspec else []
    shares_points = False
    # From the module down to the one case, so that the nearest marker wins.
    for mark in [mark for node in item.listchain() for mark in node.own_markers]:
        settings = settings.under(_settings(mark, f"{item.path}, {item.name}"))
        if mark.name == "points":
            shares_points = callspec is not None and not any(mark is own for own in own_marks)
    return Listed(key, kind, test, settings, callspec.id if callspec else None, ordinal, shares_points)


def _settings(mark: pytest.Mark, place: str) -> Settings:
    name = mark.name
    if name == "timeout":
        seconds = next(iter(mark.args), mark.kwargs.get("timeout"))
        return Settings(limits={"seconds": seconds, "wall_seconds": seconds}) if seconds else Settings()
    if name not in MARKERS:
        # A misspelt `hidden` would hand the test to the students.
        if (
            name not in _FOREIGN
            and (near := closest(name, MARKERS))
            and abs(len(near) - len(name)) <= 1
            and name[0] == near[0]
        ):
            raise CourseError(f"{place}: the marker '{name}' is unknown. Did you mean '{near}'?")
        return Settings()
    keys: dict[str, Any] = {
        key: list(value) if type(value) is tuple else value for key, value in mark.kwargs.items()
    }
    if name == "limits":
        keys = {"limits": keys}
    elif name == "hidden" or len(mark.args) == 1:
        keys[name] = next(iter(mark.args), True)
    if name not in keys or len(mark.args) > (name != "limits"):
        example = {"points": "2.5", "limits": "seconds=5"}.get(name, '"text"')
        raise CourseError(f"{place}: the marker '{name}' is wrong. Write @pytest.mark.{name}({example}).")
    exact = keys.pop("points") if type(keys.get("points")).__name__ == "Fraction" else None
    table = Table(keys, f"{place}, @pytest.mark.{name}")
    settings = read_settings(table)
    table.finish()
    return settings if exact is None else replace(settings, points=exact)
