"""Numbers and times as people type them. What is ambiguous raises ValueError, saying how to write it."""

import re
from datetime import date, datetime
from fractions import Fraction
from typing import Literal

DateOrder = Literal["day-first", "month-first"]
Moment = datetime | date

# The first three letters, in English, Spanish and Catalan.
_MONTHS = (
    "jan ene gen",
    "feb",
    "mar",
    "apr abr",
    "may mai",
    "jun",
    "jul",
    "aug ago",
    "sep set",
    "oct",
    "nov",
    "dec dic des",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_WEEKDAY = r"(?:[^\W\d]+\.?,? )?"
_MONTH = r"(?P<month>[^\W\d]{3,})\.?"
_IN_WORDS = (
    re.compile(rf"{_WEEKDAY}(?P<day>\d\d?)[ -](?:de |d['’])?{_MONTH},?[ -](?:del? )?(?P<year>\d{{4}})"),
    re.compile(rf"{_WEEKDAY}{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})"),
)
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})([eE][+-]?\d{1,2})?")
_MOMENT = re.compile(
    r"(?P<a>\d{1,4})[-/.](?P<b>\d{1,2})[-/.](?P<c>\d{1,4})"
    r"(?:(?:T|,?\s+)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[AP])\.?\s?M\.?)?\s*(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)


def parse_number(text: str) -> Fraction:
    """A point or a comma is the decimal mark."""
    number = text.replace("−", "-")
    if not _NUMBER.fullmatch(number):
        raise ValueError(f"'{text}' is not a number. Write points, such as 2.5 or 2,5.")
    return Fraction(number.replace(",", "."))


def may_mean_thousands(text: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text))


def parse_moment(text: str, order: DateOrder | None) -> Moment:
    found = _MOMENT.fullmatch(_in_figures(" ".join(text.split())))
    unreadable = ValueError(f"'{text}' is not a date. Write it as 2026-03-01 23:59.")
    if not found:
        raise unreadable
    year, month, day = _year_month_day(found, order)
    try:
        if found["hour"] is None:
            return date(year, month, day)
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"].upper() == "P" else 0)
        zone = re.sub("UTC|GMT", "Z", (found["zone"] or "").upper())
        clock = f"{hour:02}:{found['minute']}:{found['second'] or '00'}"
        return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{clock}{zone}")
    except ValueError:
        raise unreadable from None


def _in_figures(text: str) -> str:
    """Turns the date in `Sunday, 1 March 2026, 11:10 PM`, as Moodle writes it, into 2026-3-1."""
    for spelling in _IN_WORDS:
        if (found := spelling.match(text)) and (month := _MONTH_NUMBERS.get(found["month"][:3].lower())):
            return f"{found['year']}-{month}-{found['day']}{text[found.end() :]}"
    return text


def _year_month_day(found: re.Match[str], order: DateOrder | None) -> tuple[int, int, int]:
    first, second, third = int(found["a"]), int(found["b"]), int(found["c"])
    if len(found["a"]) == 4:
        return first, second, third
    if order is None and (len(found["c"]) < 4 or (first != second and max(first, second) <= 12)):
        raise ValueError(
            f"'{found[0]}' can be read in more than one way. Write it as 2026-03-01 23:59, or put "
            'date_order = "day-first" or "month-first" under [policy].'
        )
    year = third if third > 99 else 2000 + third
    day_first = order == "day-first" if order else first > 12
    return (year, second, first) if day_first else (year, first, second)
