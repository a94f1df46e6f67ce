"""Numbers and times as people type them. What is ambiguous raises ValueError, saying how to write it."""

import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from dateutil.parser import parser

DateOrder = Literal["day-first", "month-first"]
Moment = datetime | date

_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})([eE][+-]?\d{1,2})?")
_IN_FIGURES = re.compile(r"(?<![\d:])(\d{1,4})[-/. ](\d\d?)[-/. ](\d{1,4})(?![\d:])")
_MONTHS = (
    "jan january ene enero gen gener",
    "feb february febrero febr febrer",
    "mar march marzo març",
    "apr april abr abril",
    "may mayo maig",
    "jun june junio juny",
    "jul july julio juliol",
    "aug august ago agosto ag agost",
    "sep sept september septiembre setiembre set setembre",
    "oct october octubre",
    "nov november noviembre novembre",
    "dec december dic diciembre des desembre",
)
_WEEKDAYS = (
    "mon monday lun lunes dl dilluns",
    "tue tues tuesday martes dt dimarts",
    "wed wednesday mié miércoles miercoles dc dimecres",
    "thu thur thurs thursday jue jueves dj dijous",
    "fri friday vie viernes dv divendres",
    "sat saturday sáb sábado sabado ds dissabte",
    "sun sunday dom domingo dg diumenge",
)

_RESPELLINGS: tuple[tuple[str, str], ...] = (
    # The library would read `a` as a.m., `p. m.` not at all, and GMT+1 as an hour behind.
    (r"\ba l(a|as|es)\b|\b(GMT|UTC)(?=[+-])|o['’]clock|[()]", ""),
    (r"(?<=[\d ][ap])\. ?m\b\.?", "m"),
    # 21.30, and Blackboard's 2026-03-01-21-30-00.
    (r"(?<=\d{4}-\d\d-\d\d)[-_](\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3"),
    (r"(?<= )(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),
    (r"(?<=:\d\d) ?h(rs?)?\b\.?", ""),
    (r"(?<![\d:] )\bnoon\b", "12:00"),
)


@cache
def _date_parser() -> "parser":
    """For English, Spanish and Catalan. A plain install lacks the library, and reads no dates."""
    from dateutil.parser import parser, parserinfo

    class Words(parserinfo):
        MONTHS = [tuple(names.split()) for names in _MONTHS]  # type: ignore[misc]  # noqa: RUF012
        WEEKDAYS = [tuple(names.split()) for names in _WEEKDAYS]  # type: ignore[misc]  # noqa: RUF012
        JUMP = [*parserinfo.JUMP, "de", "del", "d", "’", "el", "the", "@"]  # noqa: RUF012

    return parser(Words())


def parse_number(text: str) -> Fraction:
    """A point or a comma is the decimal mark."""
    number = text.replace("−", "-")
    if not _NUMBER.fullmatch(number):
        raise ValueError(f"'{text}' is not a number. Write points, such as 2.5 or 2,5.")
    return Fraction(number.replace(",", "."))


def may_mean_thousands(text: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text))


def parse_moment(text: str, order: DateOrder | None, zone: tzinfo | None = None) -> Moment:
    """A date alone where no time is given. Of abbreviations such as CET, only the `zone`'s own are known."""
    unreadable = ValueError(f"'{text}' is not a date. Write it as 2026-03-01 23:59.")
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        raise ValueError(f"'{text}' is not a date, but a spreadsheet's number for one. Format it as a date.")
    if len(text) > 100:
        raise unreadable
    spelled = _IN_FIGURES.sub(lambda found: _year_first(found, order), " ".join(text.split()), count=1)
    for pattern, replacement in _RESPELLINGS:
        spelled = re.sub(pattern, replacement, spelled, flags=re.IGNORECASE)
    parse = partial(_date_parser().parse, spelled, tzinfos=partial(_zone, zone))
    try:
        # What the text leaves out comes from the default, so two defaults show it.
        one, other = (
            parse(default=default).replace(microsecond=0)
            for default in (datetime(2004, 1, 1, 0), datetime(2008, 3, 2, 1))
        )
        one.utcoffset()
    except (ValueError, OverflowError):
        raise unreadable from None
    if zone and one.tzinfo is zone and (one.tzname() or "") not in re.split(r"[^A-Z]+", spelled):
        raise unreadable
    has_time = one.hour == other.hour
    if one.date() != other.date() or not 1970 < one.year < 3000:
        raise unreadable
    # In `1 March 23`, or after a date, a bare number may or may not be an hour.
    if has_time and not re.search(r"(?i)\d ?(:|h|[ap]m)|\dT\d", spelled):
        raise unreadable
    return one if has_time else one.date()


def _zone(own: tzinfo | None, name: str | None, offset: int | None) -> tzinfo | None:
    """An abbreviation such as CST stands for several zones."""
    if name and offset is None:
        if own is None:
            raise ValueError(name)
        return own
    return None if offset is None else timezone(timedelta(seconds=offset))


def _year_first(found: re.Match[str], order: DateOrder | None) -> str:
    """The library would guess the order."""
    first, second, third = map(int, found.groups())
    if len(found[1]) == 4:
        year, month, day = first, second, third
    elif order is None and (len(found[3]) < 4 or (first != second and max(first, second) <= 12)):
        raise ValueError(
            f"'{found.string}' can be read in more than one way. Write it as 2026-03-01 23:59, or put "
            'date_order = "day-first" or "month-first" under [policy].'
        )
    else:
        year = third if third > 99 else 2000 + third
        month, day = (
            (second, first) if order == "day-first" or (not order and first > 12) else (first, second)
        )
    return f"{year:04}-{month:02}-{day:02}"
