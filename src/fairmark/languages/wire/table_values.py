"""The immutable values that come with pandas: moments, spans, time zones, offsets and shapes.

Each is built by its library's own constructor, which checks its arguments. No parser of files is used.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Parts = tuple[str, tuple[object, ...]]

_CURVES = ("Point", "LineString", "LinearRing")
_COLLECTIONS = ("MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection")
_SCALARS: dict[str, Callable[[Any], tuple[object, ...]]] = {
    "NAType": lambda value: (),
    "NaTType": lambda value: (),
    "Timestamp": lambda value: (value.asm8, describe_zone(value.tz)),
    "Timedelta": lambda value: (value.asm8,),
    "Period": lambda value: (value.ordinal, value.freq),
    "Interval": lambda value: (value.left, value.right, value.closed),
}


def library(name: str) -> Any:
    return __import__(name, fromlist=["_"])


def describe_zone(zone: Any) -> tuple[object, ...]:
    if zone is None:
        return ()
    home = type(zone).__module__.partition(".")[0]
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return home, name
    if path := getattr(zone, "_filename", None):
        return home, path.rpartition("zoneinfo/")[2]
    return "fixed", zone.utcoffset(None), home == "dateutil"


def _dateutil_zone(name: str) -> object:
    # It would open any path, so zoneinfo must know the name.
    return library("dateutil.tz").gettz(library("zoneinfo").ZoneInfo(name).key)


def _fixed_zone(offset: object, of_dateutil: bool) -> object:
    if not of_dateutil:
        return library("datetime").timezone(offset)
    return library("dateutil.tz").tzoffset(None, offset) if offset else library("dateutil.tz").UTC


_ZONES: dict[str, Callable[..., object]] = {
    "zoneinfo": lambda name: library("zoneinfo").ZoneInfo(name),
    "pytz": lambda name: library("pytz").timezone(name),
    "dateutil": _dateutil_zone,
    "fixed": _fixed_zone,
}


def in_zone(moments: Any, zone: tuple[Any, ...]) -> Any:
    """`moments` are naive, and in UTC if there is a zone."""
    return moments.tz_localize("UTC").tz_convert(_ZONES[zone[0]](*zone[1:])) if zone else moments


def pandas_parts(value: Any) -> Parts | None:
    name = type(value).__name__
    if name in _SCALARS:
        return f"pandas {name}", _SCALARS[name](value)
    if isinstance(value, library("pandas").offsets.BaseOffset):
        # The calendar is made again from the holidays and the week's mask.
        settings = tuple(item for item in value.kwds.items() if item[0] != "calendar")
        return "pandas offset", (name, value.n, value.normalize, settings)
    return None


def _offset(name: str, count: int, normalize: bool, settings: tuple[tuple[str, object], ...]) -> object:
    offsets = library("pandas").offsets
    if not issubclass(kind := getattr(offsets, name), offsets.BaseOffset):
        raise ValueError("not an offset")
    return kind(count, normalize=normalize, **dict(settings))


def shapely_parts(shape: Any) -> Parts | None:
    name = type(shape).__name__
    if name in _CURVES:
        points = library("shapely").get_coordinates(shape, include_z=shape.has_z)
        return "shapely curve", (name, points.tobytes(), points.shape[1])
    if name == "Polygon":
        return "shapely polygon", () if shape.is_empty else (shape.exterior, *shape.interiors)
    return ("shapely collection", (name, *shape.geoms)) if name in _COLLECTIONS else None


def _curve(name: str, data: bytes, dimensions: int) -> object:
    kind = getattr(library("shapely"), _CURVES[_CURVES.index(name)])
    return kind(library("numpy").frombuffer(data).reshape(-1, dimensions)) if data else kind()


BUILDERS: dict[str, Callable[..., object]] = {
    "pandas NAType": lambda: library("pandas").NA,
    "pandas NaTType": lambda: library("pandas").NaT,
    "pandas Timestamp": lambda moment, zone: in_zone(library("pandas").Timestamp(moment), zone),
    "pandas Timedelta": lambda span: library("pandas").Timedelta(span),
    "pandas Period": lambda ordinal, frequency: library("pandas").Period(ordinal=ordinal, freq=frequency),
    "pandas Interval": lambda *parts: library("pandas").Interval(*parts),
    "pandas offset": _offset,
    "shapely curve": _curve,
    "shapely polygon": lambda shell=None, *holes: library("shapely").Polygon(shell, holes or None),
    "shapely collection": lambda name, *shapes: getattr(
        library("shapely"), _COLLECTIONS[_COLLECTIONS.index(name)]
    )([*shapes]),
}
