"""pandas' frames, series, indexes and arrays, and NumPy's arrays of objects, as linked containers.

The contents of one are a list: its layout, the number of its labels, the labels, and then its cells.
"""

from __future__ import annotations

from sys import modules

from fairmark.languages.wire.columns import Reader, Writer
from fairmark.languages.wire.identity import same_items
from fairmark.languages.wire.table_values import library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fairmark.languages.wire.columns import Layout

_FRAMES = {"DataFrame": "pandas", "GeoDataFrame": "geopandas"}
_SERIES = {"Series": "pandas", "GeoSeries": "geopandas"}


def is_table(value: Any) -> bool:
    """Not a student's subclass, whose methods must run in the host."""
    kind = type(value)
    home = str(kind.__module__).partition(".")[0]
    if home == "numpy":
        return kind is getattr(modules.get("numpy"), "ndarray", None) and value.dtype.kind == "O"
    return home in ("pandas", "geopandas") and issubclass(kind, _table_types())


def _table_types() -> tuple[type, ...]:
    pandas = modules.get("pandas")
    return (
        (pandas.DataFrame, pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
        if pandas
        else ()
    )


def contents(table: Any) -> list[Any]:
    writer = Writer()
    layout = _describe(table, writer)
    return [layout, len(writer.labels), *writer.labels, *writer.cells]


def same_contents(first: list[Any], second: list[Any]) -> bool:
    return first[:2] == second[:2] and same_items(first[2:], second[2:])


def _describe(table: Any, writer: Writer) -> Layout:
    kind = type(table).__name__
    if kind == "ndarray":
        return "objects", writer.array(table, writer.cells), table.flags.writeable
    if isinstance(table, library("pandas").Index):
        return "index", writer.index(table)
    if kind not in _FRAMES and kind not in _SERIES:
        return "array", writer.array(table, writer.cells), kind == "NumpyExtensionArray"
    # These are a series' name, and which column of a frame holds its shapes.
    writer.labels += [vars(table).get(name) for name in type(table)._metadata]
    writer.cells += [part for item in table.attrs.items() for part in item]
    head = kind, len(table.attrs), table.flags.allows_duplicate_labels, writer.index(table.index)
    if kind in _SERIES:
        return *head, writer.array(table.array, writer.cells)
    return *head, writer.index(table.columns), _describe_columns(table, writer)


def _describe_columns(frame: Any, writer: Writer) -> Layout:
    dtypes = set(frame.dtypes)
    # A wide table of numbers would be slow to take column by column.
    if len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), library("numpy").dtype) and dtype.kind != "O":
        return "block", writer.numbers(frame.to_numpy())
    columns = library("pandas").DataFrame(frame, copy=False).items()
    return "columns", *(writer.array(column.array, writer.cells) for _, column in columns)


def build(items: list[Any]) -> Any:
    (tag, *parts), count = items[:2]
    reader = Reader(items[2 : 2 + count], items[2 + count :])
    if tag == "index":
        return reader.index(*parts)
    if tag in ("objects", "array"):
        values = reader.array(parts[0])
        if tag == "objects":
            values.flags.writeable = parts[1]
            return values
        pandas = library("pandas")
        return pandas.arrays.NumpyExtensionArray(values) if parts[1] else pandas.array(values, copy=False)
    kind = getattr(library({**_FRAMES, **_SERIES}[tag]), tag)
    table = kind.__new__(kind)
    _initialise(table, reader, *parts)
    return table


def refill(table: Any, items: list[Any]) -> None:
    """Make it hold `items`, in place."""
    (tag, *parts), count = items[:2]
    if tag in _FRAMES or tag in _SERIES:
        if type(table).__name__ != tag:
            raise ValueError("another kind of table")
        _initialise(table, Reader(items[2 : 2 + count], items[2 + count :]), *parts)
    elif tag == "index":
        table.names = build(items).names
    elif tag == "objects":
        table.flags.writeable = True
        table[...] = build(items)
        table.flags.writeable = parts[1]
    else:
        table[:] = build(items)


def _initialise(
    table: Any, reader: Reader, attributes: int, repeats: bool, rows: Layout, *rest: Layout
) -> None:
    pandas = library("pandas")
    metadata = {name: next(reader.labels) for name in type(table)._metadata}
    attrs = {next(reader.cells): next(reader.cells) for _ in range(attributes)}
    index = reader.index(rows)
    if isinstance(table, pandas.Series):
        values = reader.array(*rest)
        pandas.Series.__init__(table, values, index=index, dtype=values.dtype, copy=False)
    else:
        pandas.DataFrame.__init__(table, _frame(reader, index, *rest), copy=False)
    vars(table).update(metadata)
    table.attrs, table.flags.allows_duplicate_labels = attrs, repeats


def _frame(reader: Reader, index: Any, labels: Layout, body: Layout) -> object:
    pandas, columns = library("pandas"), reader.index(labels)
    if body[0] == "block":
        return pandas.DataFrame(reader.array(body[1]), index=index, columns=columns, copy=False)
    rows = pandas.RangeIndex(len(index))
    # A dtype is named so that pandas infers none for objects.
    series = [pandas.Series(values, rows, values.dtype, copy=False) for values in map(reader.array, body[1:])]
    frame = pandas.DataFrame(dict(enumerate(series)), index=rows)
    frame.index, frame.columns = index, columns
    return frame


def dtype_parts(dtype: Any) -> tuple[str, tuple[object, ...]] | None:
    """One of pandas' dtypes crosses as an empty array of it."""
    pandas = library("pandas")
    if not isinstance(dtype, pandas.api.extensions.ExtensionDtype):
        return None
    if isinstance(dtype, pandas.CategoricalDtype) and dtype.categories is None:
        return "pandas dtype", (None, dtype.ordered)
    return "pandas dtype", (pandas.array([], dtype=dtype), None)


def build_dtype(empty: Any, ordered: bool | None) -> object:
    return library("pandas").CategoricalDtype(ordered=ordered) if empty is None else empty.dtype
