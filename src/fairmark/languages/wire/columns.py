"""pandas' arrays and indexes as plain data, and back.

A layout is a tuple of immutable values, led by a tag. The objects in an array are kept in a list
beside it, since they cross as any other value does and are compared by identity.
"""

from __future__ import annotations

from fairmark.languages.wire.table_values import describe_zone, in_zone, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Layout = tuple[Any, ...]

_MASKED = ("IntegerArray", "FloatingArray", "BooleanArray")
_LONGEST_REFERENCE_SYSTEM = 20_000


class Writer:
    def __init__(self) -> None:
        # Labels and categories are hashed, and cells need not be.
        self.labels: list[object] = []
        self.cells: list[object] = []

    def numbers(self, values: Any) -> Layout:
        """A NumPy array. Its order in memory decides how a sum is rounded."""
        order = "F" if values.flags.f_contiguous else "C"
        return "numbers", values.dtype.str, values.shape, order, values.tobytes(order)

    def array(self, values: Any, objects: list[object]) -> Layout:
        pandas, numpy, dtype = library("pandas"), library("numpy"), values.dtype
        if isinstance(dtype, numpy.dtype) or type(values).__name__ == "NumpyExtensionArray":
            return (
                self._objects(values, objects) if dtype.kind == "O" else self.numbers(numpy.asarray(values))
            )
        if type(values).__name__ in _MASKED:
            known = values.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type())
            return "masked", type(values).__name__, self.numbers(known), self.numbers(values.isna())
        if isinstance(dtype, pandas.CategoricalDtype):
            return "categories", self.numbers(values.codes), self.index(dtype.categories), dtype.ordered
        if isinstance(dtype, pandas.DatetimeTZDtype):
            return "moments", self.numbers(values.tz_convert(None).to_numpy()), describe_zone(dtype.tz)
        if isinstance(dtype, pandas.PeriodDtype):
            return "periods", self.numbers(values.asi8), dtype.freq
        if isinstance(dtype, pandas.IntervalDtype):
            return "intervals", self.index(values.left), self.index(values.right), values.closed
        if isinstance(dtype, pandas.SparseDtype):
            return "sparse", self.array(numpy.asarray(values, dtype.subtype), objects), dtype.fill_value
        if dtype.name == "geometry":
            return "shapes", self._objects(values, objects), values.crs and values.crs.to_wkt()
        items = tuple(values.to_numpy(object, na_value=None))
        if isinstance(dtype, pandas.StringDtype):
            return "texts", items, dtype.storage, dtype.na_value is pandas.NA
        return "others", items, dtype.name

    def index(self, index: Any) -> Layout:
        kind = type(index).__name__
        self.labels.extend(index.names)
        if kind == "MultiIndex":
            return "levels", tuple(map(self.index, index.levels)), tuple(map(self.numbers, index.codes))
        if kind == "RangeIndex":
            return "range", range(index.start, index.stop, index.step)
        has_steps = kind in ("DatetimeIndex", "TimedeltaIndex")
        return "labels", self.array(index.array, self.labels), index.freq if has_steps else None

    def _objects(self, values: Any, objects: list[object]) -> Layout:
        objects += library("numpy").asarray(values).ravel().tolist()
        return "objects", values.shape, objects is self.labels


class Reader:
    """Takes the objects in the order in which a `Writer` gave them."""

    def __init__(self, labels: list[object], cells: list[object]) -> None:
        self.labels: Iterator[object] = iter(labels)
        self.cells: Iterator[object] = iter(cells)
        self._most = len(labels) + len(cells)

    def array(self, layout: Layout) -> Any:
        return _ARRAYS[layout[0]](self, *layout[1:])

    def index(self, layout: Layout) -> Any:
        pandas, (tag, *parts) = library("pandas"), layout
        if tag == "levels":
            names = [next(self.labels) for _ in parts[0]]
            levels, codes = [*map(self.index, parts[0])], [*map(self.array, parts[1])]
            return pandas.MultiIndex(levels, codes, names=names, verify_integrity=True)
        name = next(self.labels)
        if tag == "range":
            return pandas.RangeIndex.from_range(parts[0], name=name)
        values, frequency = self.array(parts[0]), parts[1]
        index = pandas.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
        return index if frequency is None else type(index)(index, freq=frequency)

    def numbers(self, code: str, shape: tuple[int, ...], order: str, data: bytes) -> Any:
        # NumPy refuses to read objects from bytes.
        values = library("numpy").frombuffer(data, code).reshape(shape, order=order)
        if not data and max(shape) > 10_000_000:
            raise ValueError("too many empty rows")
        return values.copy(order)

    def objects(self, shape: tuple[int, ...], are_labels: bool) -> Any:
        if not 0 <= (count := library("math").prod(shape)) <= self._most:
            raise ValueError("not so many objects")
        source = self.labels if are_labels else self.cells
        return library("numpy").fromiter(source, object, count).reshape(shape).copy()

    def masked(self, kind: str, values: Layout, mask: Layout) -> object:
        return getattr(library("pandas").arrays, _MASKED[_MASKED.index(kind)])(
            self.array(values), self.array(mask)
        )

    def categories(self, codes: Layout, categories: Layout, ordered: bool) -> object:
        return library("pandas").Categorical.from_codes(self.array(codes), self.index(categories), ordered)

    def moments(self, values: Layout, zone: Layout) -> object:
        return in_zone(library("pandas").DatetimeIndex(self.array(values)), zone).array

    def periods(self, ordinals: Layout, frequency: object) -> object:
        pandas = library("pandas")
        return pandas.arrays.PeriodArray(self.array(ordinals), dtype=pandas.PeriodDtype(frequency))

    def intervals(self, left: Layout, right: Layout, closed: str) -> object:
        return library("pandas").arrays.IntervalArray.from_arrays(self.index(left), self.index(right), closed)

    def sparse(self, values: Layout, fill: object) -> object:
        return library("pandas").arrays.SparseArray(
            dense := self.array(values), fill_value=fill, dtype=dense.dtype
        )

    def shapes(self, values: Layout, system: str | None) -> object:
        if system is not None:
            system = library("pyproj").CRS.from_wkt(system[:_LONGEST_REFERENCE_SYSTEM])
        return library("geopandas.array").from_shapely(self.array(values), crs=system)

    def texts(self, items: Layout, storage: str, has_na: bool) -> object:
        pandas = library("pandas")
        dtype = pandas.StringDtype(storage) if has_na else pandas.StringDtype(storage, na_value=float("nan"))
        return pandas.array([*items], dtype=dtype)

    def others(self, items: Layout, dtype: str) -> object:
        pandas = library("pandas")
        # pandas gives this name to its own type for texts, too.
        if dtype == "string[pyarrow]":
            dtype = pandas.ArrowDtype(library("pyarrow").string())
        return pandas.array([*items], dtype=dtype)


_ARRAYS: dict[str, Callable[..., Any]] = {
    tag: getattr(Reader, tag)
    for tag in (
        "numbers", "objects", "masked", "categories", "moments", "periods", "intervals", "sparse", "shapes",
        "texts", "others",
    )
}  # fmt: skip
