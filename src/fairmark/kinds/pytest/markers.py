"""Reads what a test says about itself: its title, and fairmark's markers."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fairmark.course.settings import read_settings
from fairmark.kinds.pytest.collection import key_of
from fairmark.languages.python.guest.describing import MARKERS
from fairmark.model.assignment import Settings
from fairmark.model.checks import ListedCheck
from fairmark.model.errors import CourseError
from fairmark.model.spelling import closest
from fairmark.toml_table import Table

if TYPE_CHECKING:
    from pathlib import Path

    from fairmark.languages.python.guest.describing import Description

_FOREIGN = ("parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings", "timeout")


def listed(description: "Description", test: str, ordinal: int, kind: str, graders: "Path") -> ListedCheck:
    title, case, marks = description
    file, _, name = test.partition("::")
    settings, shares_points = Settings(title=title), False
    # From the module down to the one case, so that the nearest marker wins.
    for marker, args, named, is_on_case in marks:
        settings = settings.under(_settings(marker, args, named, f"{graders / file}, {name}"))
        if marker == "points":
            shares_points = case is not None and not is_on_case
    return ListedCheck(key_of(test, ordinal), kind, test, settings, case, ordinal, shares_points)


def _settings(name: str, args: tuple[Any, ...], named: dict[str, Any], place: str) -> Settings:
    if name == "timeout":
        seconds = next(iter(args), named.get("timeout"))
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
        key: list(value) if type(value) is tuple else value for key, value in named.items()
    }
    if name == "limits":
        keys = {"limits": keys}
    elif name == "hidden" or len(args) == 1:
        keys[name] = next(iter(args), True)
    if name not in keys or len(args) > (name != "limits"):
        example = {"points": "2.5", "limits": "seconds=5"}.get(name, '"text"')
        raise CourseError(f"{place}: the marker '{name}' is wrong. Write @pytest.mark.{name}({example}).")
    exact = keys.pop("points") if type(keys.get("points")).__name__ == "Fraction" else None
    table = Table(keys, f"{place}, @pytest.mark.{name}")
    settings = read_settings(table)
    table.finish()
    return settings if exact is None else replace(settings, points=exact)
