"""How a pytest item is named, described and called, whether in the judge or in a host."""

from __future__ import annotations

import inspect

from fairmark.languages.python.guest.gradescope import marks_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # Its name, its arguments, its keywords, and whether it is on the one case of a parametrised test.
    Mark = tuple[str, tuple[Any, ...], dict[str, Any], bool]
    # The title, the id of the case if there are cases, and the marks from the module's down to the case's.
    Description = tuple[str, str | None, list[Mark]]

MARKERS = ("points", "hidden", "hint", "group", "limits", "profile", "stage")


def name_of(item: Any) -> str:
    """The id of the test, without that of the case."""
    name: str = item.nodeid.removesuffix(item.name) + getattr(item, "originalname", item.name)
    return name


def run_if_async(item: Any) -> bool | None:
    """What pytest-asyncio does for an `async def` test."""
    if not inspect.iscoroutinefunction(item.obj):
        return None
    import asyncio

    asyncio.run(item.obj(**{name: item.funcargs[name] for name in item._fixtureinfo.argnames}))
    return True


def describe(item: Any) -> Description:
    function = getattr(item, "function", None)
    docstring = inspect.cleandoc(getattr(function, "__doc__", None) or "")
    title = docstring.partition("\n")[0].strip() or getattr(item, "originalname", item.name)
    case = getattr(item, "callspec", None)
    marks: list[Mark] = []
    for mark in [mark for node in item.listchain() for mark in node.own_markers]:
        matters = mark.name in (*MARKERS, "timeout")
        on_case = case is not None and any(mark is own for own in case.marks)
        marks.append((mark.name, mark.args if matters else (), dict(mark.kwargs) if matters else {}, on_case))
    marks += [(name, (value,), {}, False) for name, value in marks_of(function)]
    return title, case.id if case else None, marks
