"""Each hand-in's own deadline and time, from assignment.toml, the download and the sheets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from fractions import Fraction
from pathlib import Path

from fairmark.intake import Handin
from fairmark.model.errors import CourseError
from fairmark.model.results import Answer, Doubt
from fairmark.model.spelling import closest
from fairmark.model.text import Text
from fairmark.policy.lateness import Clock, LateRule
from fairmark.policy.marks import ON_TIME, MarksSheets
from fairmark.policy.marks_sheet import HANDED_IN
from fairmark.policy.questions import listed
from fairmark.policy.roster import Roster
from fairmark.sheets.matching import aliases, key
from fairmark.sheets.sheet import plain
from fairmark.sheets.values import Moment

# These give no times, but do say who was not late.
_FLAGGING = ("canvas", "ilias")
_MOST_UNTIMED = 5
_MOST_LATE_DAYS = 60
# As `alopez` shares with `lopezana`.
_TELLING_LETTERS = 4


@dataclass
class Timing:
    origin: Path
    sheets: MarksSheets
    roster: Roster | None = None
    clock: Clock | None = None
    deadline: datetime | None = None
    # By the id as it was typed.
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    rule: LateRule | None = None
    # The ids of those for whom nothing says whether they were late.
    _unknown: set[str] = field(default_factory=set, init=False)
    # The ids of those with a version that the LMS flags.
    _flagged: set[str] = field(default_factory=set, init=False)

    def due(self, handin: Handin) -> datetime | None:
        """Of several extensions in one team, the latest counts."""
        known = set(map(key, aliases(handin)))
        extended = [moment for student, moment in self.extensions.items() if key(student) in known]
        if typed := self.sheets.deadline(handin):
            extended.append(self._clock().deadline(typed))
        if self.roster and self.deadline:
            granted = (m for p in self.roster.people_of(handin) for m in self.roster.worksheet.extensions(p))
            extended += [moment for moment in map(self._clock().deadline, granted) if moment > self.deadline]
        return max(extended, default=self.deadline)

    def is_late(self, handin: Handin) -> bool:
        deadline, arrival = self.due(handin), self._arrival(handin)
        if deadline is None or arrival is None:
            return handin.late and self.sheets.arrival(handin) != ON_TIME
        return arrival - (self.rule.grace if self.rule else timedelta()) > deadline

    def penalty(self, handin: Handin, score: Fraction, max_score: Fraction) -> tuple[Fraction, Text] | None:
        deadline, arrival = self.due(handin), self._arrival(handin)
        if not (self.rule and self.clock and deadline and arrival):
            return None
        periods = self.rule.periods(self.clock, deadline, arrival)
        cost = self.rule.cost(periods, score, max_score)
        shown = self.clock.shown
        return (cost, self.rule.explanation(periods, shown(deadline), shown(arrival))) if cost > 0 else None

    def costs_with_late_days(self, handin: Handin, score: Fraction, max_score: Fraction) -> list[Fraction]:
        deadline, arrival, costs = self.due(handin), self._arrival(handin), list[Fraction]()
        while (
            self.rule and self.clock and deadline and arrival and all(costs) and len(costs) < _MOST_LATE_DAYS
        ):
            later = self.clock.days_after(deadline, len(costs) + 1)
            costs.append(self.rule.cost(self.rule.periods(self.clock, later, arrival), score, max_score))
        return costs

    def doubt(self, handin: Handin, score: Fraction, max_score: Fraction) -> Doubt | None:
        rule, clock, deadline, moment = self.rule, self.clock, self.due(handin), self._moment(handin)
        if not (rule and clock and deadline) or isinstance(moment, datetime):
            return None
        if moment:
            ends = [datetime.combine(moment, end) for end in (time.min, time(23, 59))]
            costs = [
                rule.cost(rule.periods(clock, deadline, clock.arrival(end)), score, max_score) for end in ends
            ]
            answers = [
                _answer(f"{end:%Y-%m-%d %H:%M}", score - cost) for end, cost in zip(ends, costs, strict=True)
            ]
            question = f"At what time on {moment} was it handed in? It was due {clock.shown(deadline)}."
            return Doubt(question, tuple(answers), HANDED_IN) if costs[0] != costs[1] else None
        is_open = (handin.late or handin.id in self._unknown) and self.sheets.arrival(handin) != ON_TIME
        if not is_open or rule.cost(10**6, score, max_score) <= 0:
            return None
        known = "It is flagged as late, with no time." if handin.late else "The download gives no time."
        question = f"{known} When was it handed in? It was due {clock.shown(deadline)}."
        return Doubt(question, (_answer(ON_TIME, score), Answer("a date and time")), HANDED_IN)

    def timed(self, handins: Collection[Handin], downloaded: Collection[Handin], sheet: Path) -> list[Handin]:
        """With their times and flags. Stops if lateness costs points, and is unknown for the class."""
        self._flagged = {h.id for h in handins if any(version.late for version in h.versions)}
        gives_flags = any(h.late or any(kind in h.lms_ids for kind in _FLAGGING) for h in downloaded)
        known = [h for h in handins if h.submitted_at or self._listed_time(h)]
        unknown = {h.id for h in handins if self.rule and not gives_flags} - {h.id for h in known}
        if unknown and (not known or len(unknown) > max(len(known), _MOST_UNTIMED)):
            if not self.sheets.has_column(HANDED_IN):
                raise CourseError(
                    f"{self.origin}: key 'policy.late' needs hand-in times, and the download gives none for "
                    f"{listed(sorted(unknown))}. Give Moodle's grading worksheet as the roster; "
                    f"or give {sheet} the columns 'id' and '{HANDED_IN}', "
                    "with a row for each late student; or remove the rule."
                )
            unknown = {h.id for h in handins if any("?" in c.text for c in self.sheets.cells(h, HANDED_IN))}
        self._unknown = unknown
        return list(map(self._timed, handins))

    def check_extensions(
        self, present: Collection[Handin], missing: Collection[Handin], *, chose_commits: bool
    ) -> list[str]:
        """Refuse a doubtful extension where it can change a mark. Returns warnings about the others."""
        exposed = [h for h in present if chose_commits or (self.rule and self._may_be_late(h))]
        known = {key(alias): alias for handin in (*present, *missing) for alias in aliases(handin)}
        warnings = []
        for student in self.extensions:
            if key(student) not in known:
                problem = f"{self._key(student)} is not the id of any student."
                # With no roster, whoever has not handed in yet is unknown.
                if any(self.roster or _may_mean(student, handin) for handin in exposed):
                    near = closest(student, known.values())
                    advice = f"Did you mean '{near}'?" if near else "Correct it."
                    raise CourseError(f"{problem} {advice} Put a # before it if they have not handed in yet.")
                warnings.append(problem)
        for handin in exposed:
            if self.deadline and (own := self.due(handin)) and own < self.deadline:
                names = set(map(key, aliases(handin)))
                places = [self._key(student) for student in self.extensions if key(student) in names]
                places += [f"{cell.place}: it" for cell in self.sheets.typed(handin, "deadline")]
                raise CourseError(
                    f"{places[0]} ends on {self._clock().shown(own)}, before the deadline. Are day and month "
                    "swapped? If it is due earlier, make that the deadline, and extend it for the rest."
                )
        return warnings

    def _key(self, student: str) -> str:
        return f"{self.origin}: key 'policy.extensions.{student}'"

    def _may_be_late(self, handin: Handin) -> bool:
        versions = (replace(handin, submitted_at=v.submitted_at, late=v.late) for v in handin.versions)
        return any(map(self.is_late, (handin, *versions)))

    def _timed(self, handin: Handin) -> Handin:
        moment = self._moment(handin)
        if self.clock and isinstance(moment, datetime):
            late, moment = self.is_late(handin), self.clock.arrival(moment).astimezone(self.clock.zone)
            return replace(handin, submitted_at=moment, late=late)
        return replace(handin, late=self.is_late(handin))

    def _arrival(self, handin: Handin) -> datetime | None:
        moment = self._moment(handin)
        return self.clock.arrival(moment) if self.clock and moment else None

    def _moment(self, handin: Handin) -> Moment | None:
        # A time that is typed for a late attempt says nothing of an attempt that was on time.
        is_other_attempt = handin.id in self._flagged and not handin.late and not handin.submitted_at
        if (typed := self.sheets.arrival(handin)) and not is_other_attempt:
            if isinstance(typed, str):
                return None
            return self._clock().arrival(typed) if isinstance(typed, datetime) else typed
        return handin.submitted_at or self._listed_time(handin)

    def _listed_time(self, handin: Handin) -> Moment | None:
        """The latest in the roster."""
        if not (self.roster and self.clock):
            return None
        people, worksheet = self.roster.people_of(handin), self.roster.worksheet
        latest = max(filter(None, map(worksheet.handed_in, people)), key=self.clock.arrival, default=None)
        if latest and any(map(worksheet.is_reopened, people)) and (deadline := self.due(handin)):
            return latest if self.clock.arrival(latest) <= deadline else None
        return latest

    def _clock(self) -> Clock:
        if self.clock is None:
            raise CourseError(
                f"{self.origin}: key 'policy.timezone' is missing, and the marks sheet holds times. "
                'Add a line such as: timezone = "Europe/Madrid"'
            )
        return self.clock


def _may_mean(typed: str, handin: Handin) -> bool:
    """Not if it is the same sort of id as the hand-in's, and nothing like it."""

    def sort_of(text: str) -> tuple[bool, ...]:
        return text.isdigit(), any(map(str.isdigit, text)), "@" in text, " " in text

    names = [*aliases(handin), handin.name]
    is_comparable = sort_of(typed) in map(sort_of, aliases(handin))
    one, others = plain(typed), list(filter(None, map(plain, names)))
    shared = (one[n : n + _TELLING_LETTERS] for n in range(max(1, len(one) - _TELLING_LETTERS + 1)))
    is_alike = any(part in other or other in one for part in shared for other in others)
    return not is_comparable or is_alike or closest(typed, names) is not None


def _answer(text: str, score: Fraction) -> Answer:
    return Answer(text, round(float(score), 2))
