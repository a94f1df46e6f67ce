"""How late a hand-in is, and what that costs."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from fractions import Fraction

from fairmark.model.text import Text, say

_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)


@dataclass(frozen=True)
class Clock:
    """Gives times their zone. An hour that clocks repeat or skip is read in the student's favour."""

    zone: tzinfo

    def deadline(self, moment: datetime | date) -> datetime:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.max)
        return max(self._readings(moment))

    def arrival(self, moment: datetime | date) -> datetime:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.min)
        return min(self._readings(moment))

    def days_after(self, deadline: datetime, days: int) -> datetime:
        """The same time on the wall clock, so a day can last 23 or 25 hours."""
        if days == 0:
            return deadline
        return self.deadline(deadline.astimezone(self.zone).replace(tzinfo=None) + days * _DAY)

    def shown(self, moment: datetime) -> str:
        return moment.astimezone(self.zone).strftime("%Y-%m-%d %H:%M:%S %Z")

    def _readings(self, moment: datetime) -> list[datetime]:
        # In UTC, because Python compares two times of one zone by their wall clocks.
        if moment.tzinfo:
            return [moment.astimezone(UTC)]
        return [moment.replace(tzinfo=self.zone, fold=fold).astimezone(UTC) for fold in (0, 1)]


@dataclass(frozen=True)
class LateRule:
    percent: Fraction = Fraction(0)
    points: Fraction = Fraction(0)
    per: str = "day"
    of: str = "maximum"
    max_percent: Fraction = Fraction(100)
    zero_after: int | None = None
    grace: timedelta = timedelta()

    def periods(self, clock: Clock, deadline: datetime, arrival: datetime) -> int:
        """The days or hours that have begun since the deadline."""
        arrival = arrival.astimezone(UTC) - self.grace
        if arrival <= deadline:
            return 0
        if self.per == "hour":
            return math.ceil((arrival - deadline) / _HOUR)
        days = max(1, (arrival - deadline) // _DAY - 1)
        while arrival > clock.days_after(deadline, days):
            days += 1
        return days

    def cost(self, periods: int, score: Fraction, max_score: Fraction) -> Fraction:
        if self.zero_after is not None and periods > self.zero_after:
            return score
        base = score if self.of == "score" else max_score
        return min(periods * (self.points + base * self.percent / 100), base * self.max_percent / 100, score)

    def explanation(self, periods: int, due: str, arrived: str) -> Text:
        if self.per == "hour":
            return say(
                "Hours late: {count}. Due {due}; handed in {arrived}.",
                count=periods,
                due=due,
                arrived=arrived,
            )
        return say(
            "Days late: {count}. Due {due}; handed in {arrived}.", count=periods, due=due, arrived=arrived
        )
