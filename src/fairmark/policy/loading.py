"""Reads the [policy] table of assignment.toml, and the sheets that it names."""

import re
import zoneinfo
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from difflib import SequenceMatcher
from fractions import Fraction
from pathlib import Path
from typing import cast, get_args

from fairmark.markers.journal import Journal
from fairmark.model.errors import CourseError
from fairmark.model.spelling import closest
from fairmark.policy.lateness import Clock, LateRule
from fairmark.policy.marks import MarksSheets
from fairmark.policy.model import Policy
from fairmark.policy.roster import Roster
from fairmark.policy.timing import Timing
from fairmark.sheets.values import DateOrder, Moment, parse_moment
from fairmark.toml_table import Table

_SHEET_ENDINGS = (".csv", ".tsv", ".xlsx")
_LEAST_LIKENESS = 0.8
_EXTRA_TIME = re.compile(r"\+?\s*(\d{1,4})\s*(day|hour)s?", re.IGNORECASE)


def load_policy(
    table: Mapping[str, object],
    origin: Path,
    *,
    roster: Path | None = None,
    marks: Path | Sequence[Path] | None = None,
    desk_folder: Path | None = None,
) -> Policy:
    """`origin` is the assignment.toml that holds `table`; `roster` and `marks` override its keys.

    `desk_folder` takes the markers' files of a course that must not be written to.
    """
    config = Table(table, origin, "policy.")
    roster_key, marks_key = _path(config, "roster", origin), _path(config, "marks", origin)
    order = cast("DateOrder | None", config.text("date_order", get_args(DateOrder)))
    due = _moment(config, "deadline", config.value("deadline"), order)
    zone = _zone(config) or (due.tzinfo if isinstance(due, datetime) else None)
    late, extensions = config.table("late"), config.table("extensions")
    zero_for_missing = config.text("missing", ("blank", "zero")) == "zero"
    config.finish()
    if due and not zone:
        raise config.error(
            "timezone", 'is missing. The deadline needs one, such as: timezone = "Europe/Madrid"'
        )
    if not due and (late.data or extensions.data):
        raise config.error("deadline", "is missing. Add a line such as: deadline = 2026-03-01T23:59:59")
    if roster_key and not roster and not roster_key.is_file():
        raise config.error(
            "roster", f"names {roster_key}, which is not there. Paths start at this file's folder."
        )
    clock = Clock(zone) if zone else None
    deadline = clock.deadline(due) if clock and due else None
    roster = roster or roster_key
    given = [marks] if isinstance(marks, Path) else marks or ([marks_key] if marks_key else [])
    paths = tuple({path.resolve(): path for path in given}.values()) or (_default_marks_path(origin),)
    # A sheet that is saved as a workbook keeps its stem. A path typed at the prompt may hold any slip.
    _refuse_mistyped(paths if given else (), _LEAST_LIKENESS if marks else 1)
    grader = origin.absolute().parent
    folders = tuple(filter(None, [desk_folder, grader.parent.parent / "marks"]))
    students, sheets = (
        Roster(roster, order) if roster else None,
        MarksSheets(filter(Path.exists, paths), order, zone, Journal(grader.name, folders)),
    )
    extended = _extensions(extensions, clock, deadline, order) if clock and deadline else {}
    timing = Timing(
        origin, sheets, students, clock, deadline, extended, _late_rule(late) if late.data else None
    )
    grader = origin.absolute().parent
    replacements = grader.parent.parent / "marks" / grader.name / "replacements"
    absent = [
        f"The marks sheet {path} did not exist, so no marks were read from it."
        for path in given
        if not path.exists()
    ]
    warnings = (*absent, *sheets.desk.warnings)
    return Policy(paths, students, sheets, timing, warnings, folders, zero_for_missing, replacements)


def _refuse_mistyped(paths: Sequence[Path], likeness: float) -> None:
    """A sheet that is not there yet will be made, unless its name looks like a slip."""
    for path in paths:
        if not path.exists():
            beside = [other.name for other in path.parent.glob("*") if other.suffix.lower() in _SHEET_ENDINGS]
            near = [name for name in beside if _likeness(path, Path(name)) >= likeness]
            if near or len(paths) > 1:
                advice = f"Did you mean {path.with_name(near[0])}?" if near else "Correct the path."
                raise CourseError(
                    f"The marks sheet {path} is not there. {advice} To start one, save the line 'id' in it."
                )


def _likeness(wanted: Path, present: Path) -> float:
    """`lab2.csv` beside `lab1.csv` is the next assignment's."""
    stems = wanted.stem.casefold(), present.stem.casefold()
    numbers = [re.findall(r"\d+", stem) for stem in stems]
    return SequenceMatcher(None, *stems).ratio() if numbers[0] == numbers[1] else 0


def _path(config: Table, key: str, origin: Path) -> Path | None:
    text = config.text(key)
    return origin.parent / Path(text.replace("\\", "/")).expanduser() if text else None


def _default_marks_path(origin: Path) -> Path:
    grader = origin.absolute().parent
    text, workbook = (grader.parent.parent / "marks" / (grader.name + ending) for ending in (".csv", ".xlsx"))
    if text.exists() and workbook.exists():
        raise CourseError(
            f"There are two marks sheets, {text} and {workbook}. Keep one, or name it with --marks."
        )
    return workbook if workbook.exists() else text


def _zone(config: Table) -> tzinfo | None:
    name = config.text("timezone")
    if name is None:
        return None
    # EST and the like are real zones, but without summer time, which is never what a course means.
    if "/" in name or name == "UTC":
        try:
            return zoneinfo.ZoneInfo(name)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            pass
    if not zoneinfo.available_timezones():
        raise ModuleNotFoundError("This system has no time zones.", name="tzdata")
    zones = {zone.lower(): zone for zone in zoneinfo.available_timezones() if "/" in zone or zone == "UTC"}
    if zone := zones.get(name.strip().lower().replace(" ", "_")):
        return zoneinfo.ZoneInfo(zone)
    example = closest(name, zones.values()) or "Europe/Madrid"
    raise config.error("timezone", f"cannot be '{name}'. Name a region and a city, such as \"{example}\".")


def _moment(
    config: Table, key: str, value: object, order: DateOrder | None, zone: tzinfo | None = None
) -> Moment | None:
    try:
        moment = value if value is None or isinstance(value, date) else parse_moment(str(value), order, zone)
    except ValueError as error:
        raise config.error(key, f"is wrong: {error}") from None
    if moment and not 1970 < moment.year < 3000:
        raise config.error(key, f"is in the year {moment.year}. Correct it.")
    return moment


def _extensions(
    config: Table, clock: Clock, deadline: datetime, order: DateOrder | None
) -> dict[str, datetime]:
    extended = {}
    for student, value in config.data.items():
        if isinstance(value, dict):
            raise config.error(student, 'has a dot in its id. Put the id in quotes: "a.student" = "2 days"')
        if isinstance(value, int | float):
            raise config.error(student, f'needs a unit, or a date. For example: {student} = "2 days"')
        extra = _EXTRA_TIME.fullmatch(value.strip()) if isinstance(value, str) else None
        if extra and extra[2].lower() == "day":
            extended[student] = clock.days_after(deadline, int(extra[1]))
        elif extra:
            extended[student] = deadline + timedelta(hours=int(extra[1]))
        elif moment := _moment(config, student, value, order, clock.zone):
            extended[student] = clock.deadline(moment)
    return extended


def _late_rule(config: Table) -> LateRule:
    percent, points, most = (config.number(key) for key in ("percent", "points", "max_percent"))
    zero_after, grace = config.number("zero_after"), config.number("grace_minutes") or 0
    per, base = config.text("per", ("day", "hour")), config.text("of", ("maximum", "score"))
    config.finish()
    if percent is not None and points is not None:
        raise config.error("points", "cannot be used together with percent. Keep one.")
    if percent is None and points is None and zero_after is None:
        raise config.error("percent", "is missing. Add a line such as: percent = 10")
    for key, share in (("percent", percent), ("max_percent", most)):
        if share is not None and share > 100:
            raise config.error(key, f"must be 100 or less. For a tenth, write: {key} = 10")
    if zero_after is not None and zero_after.denominator != 1:
        raise config.error("zero_after", "must be a whole number of days or hours, such as: zero_after = 3")
    if grace > 60 * 24 * 366:
        raise config.error("grace_minutes", "is more than a year. Move the deadline instead.")
    return LateRule(
        percent or Fraction(0),
        points or Fraction(0),
        per or "day",
        base or "maximum",
        Fraction(100) if most is None else most,
        None if zero_after is None else int(zero_after),
        timedelta(minutes=float(grace)),
    )
