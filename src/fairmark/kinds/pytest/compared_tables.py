"""Shows the two frames or series of a failed comparison as tables."""

from types import FrameType
from typing import Any

from fairmark.attempts.comparison import focused
from fairmark.attempts.showing import without_addresses
from fairmark.boundary.remote import is_remote
from fairmark.languages.wire import tables
from fairmark.model.results import Difference

_ASSERTIONS = ("assert_frame_equal", "assert_series_equal", "assert_index_equal", "assert_geodataframe_equal")
_MOST_ROWS, _MOST_COLUMNS, _WIDEST_CELL = 200, 20, 40


def asserted_equal(frames: list[FrameType]) -> tuple[object, object] | None:
    """What a test gave to one of pandas' own assertions, if that is what failed."""
    frame = next((frame for frame in frames if frame.f_code.co_name in _ASSERTIONS), None)
    return None if frame is None else (frame.f_locals.get("left"), frame.f_locals.get("right"))


def table_difference(expected: object, actual: object) -> Difference | None:
    """None unless both are tables. Writing one that holds the student's objects would run their code."""
    for side in (expected, actual):
        if not tables.is_table(side) or any(map(is_remote, tables.contents(side))):
            return None
    return focused(Difference("value", _text(expected), _text(actual)))


def _text(table: Any) -> str:
    if not hasattr(table, "to_string"):
        return without_addresses(repr(table))
    if table.ndim == 1:
        return without_addresses(table.to_string(max_rows=_MOST_ROWS, name=True, dtype=True, length=True))
    rows = table.to_string(max_rows=_MOST_ROWS, max_cols=_MOST_COLUMNS, max_colwidth=_WIDEST_CELL)
    dtypes = ", ".join(map(str, table.dtypes.iloc[:_MOST_COLUMNS]))
    return f"{without_addresses(rows)}\nshape: {table.shape}\ndtypes: {dtypes}"
