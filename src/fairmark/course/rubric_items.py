"""Reads the key `items` of a [manual.NAME] table."""

import math
from fractions import Fraction

from fairmark.model.rubric_items import RubricItem
from fairmark.toml_table import Table

_EXAMPLE = 'items = [{ title = "Repeated code", points = -0.5 }]'


def read_items(check: Table) -> tuple[RubricItem, ...] | None:
    listed = check.value("items")
    if listed is None:
        return None
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise check.error("items", f"must be a list of titles with points. For example: {_EXAMPLE}")
    items: dict[str, RubricItem] = {}
    for number, data in enumerate(listed, 1):
        table = Table(data, check.origin, f"{check.prefix}items[{number}].")
        title, points = table.required_text("title").strip(), table.value("points")
        table.finish()
        if isinstance(points, bool) or not isinstance(points, int | float) or not math.isfinite(points):
            raise table.error("points", f"must be a number, without quotes. For example: {_EXAMPLE}")
        if title in items:
            raise table.error("title", f"repeats '{title}'. Give each item its own title.")
        items[title] = RubricItem(title, Fraction(str(points)))
    return tuple(items.values())
