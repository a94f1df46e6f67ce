"""The policy of one assignment. It is applied afresh at every run, so nothing here is ever cached."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.intake import Contents, Handin
from fairmark.results import Doubt
from fairmark.scoring.policy import pending as pending_marks
from fairmark.scoring.policy.lateness import Clock, LateRule
from fairmark.scoring.policy.marks import ON_TIME, Marks, MarksSheets
from fairmark.scoring.policy.marks_sheet import USE
from fairmark.scoring.policy.roster import Roster, listed
from fairmark.sheets.matching import aliases, key
from fairmark.text import Text


@dataclass(frozen=True)
class Enrolment:
    # Sorted by id, with members, names, times and the late flag filled in.
    handins: tuple[Handin, ...]
    # An empty hand-in for each student of the roster who has none.
    missing: tuple[Handin, ...]
    warnings: tuple[str, ...]


@dataclass
class Policy:
    """Call `enrol`, then `validate_marks`, and only then ask for marks."""

    origin: Path
    marks_paths: tuple[Path, ...]
    roster: Roster | None = None
    sheets: MarksSheets = field(default_factory=MarksSheets)
    clock: Clock | None = None
    deadline: datetime | None = None
    # By the id as it was typed.
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    late_rule: LateRule | None = None
    warnings: tuple[str, ...] = ()
    _enrolled: dict[str, Handin] = field(default_factory=dict, init=False)
    _items: Mapping[str, Fraction] | None = field(default=None, init=False)

    @property
    def marks_path(self) -> Path:
        """The sheet that takes a student who is in none."""
        return self.marks_paths[0]

    def require_outside(self, out: Path) -> None:
        """An output folder can be deleted and made again; typed marks cannot."""
        for path in self.marks_paths:
            if path.resolve().is_relative_to(out.resolve()):
                raise CourseError(
                    f"The marks sheet {path} is inside the output folder {out}, "
                    "where it could be lost. Choose another place for one of them."
                )

    def deadline_for(self, student: str) -> datetime | None:
        handin = self._handin(student)
        return self._deadline(self.roster.with_team(handin) if self.roster else handin)

    def enrol(self, handins: Sequence[Handin]) -> Enrolment:
        present, missing, warnings = self.roster.enrol(handins) if self.roster else (list(handins), [], [])
        present = [self._timed(handin) for handin in present]
        self._enrolled = {handin.id: handin for handin in present + missing}
        warnings += self._deadline_warnings(present)
        return Enrolment(tuple(present), tuple(missing), (*self.warnings, *warnings))

    def validate_marks(
        self, ids: Iterable[str], items: Mapping[str, Fraction], max_score: Fraction | None = None
    ) -> None:
        """Refuse a sheet with a mistake in it. Everyone who was enrolled is known, as well as `ids`."""
        self._items = items
        owners = {student: self._handin(student) for student in ids} | self._enrolled
        maximum = sum(items.values(), Fraction(0)) if max_score is None else max_score
        self.sheets.validate(owners.values(), items, maximum)

    def marks_for(self, handin: Handin) -> Marks:
        # When the machine cannot even list the checks, no mark can be validated, so none is used.
        if self._items is None:
            return Marks()
        marks = self.sheets.marks(handin, self._items)
        # Validation lets a maximum of 2/3 be typed as 0.67.
        return replace(
            marks, checks={name: min(mark, self._items[name]) for name, mark in marks.checks.items()}
        )

    def unused_marks(self, missing: Sequence[Handin]) -> list[str]:
        """A warning. Call it after `validate_marks`."""
        ids = [h.id for h in missing if (marks := self.marks_for(h)).checks and marks.total is None]
        advice = "To give such a student a mark, use the column 'total'."
        return [f"{listed(ids)} handed in nothing, so marks for checks do not count. {advice}"] * bool(ids)

    def late_penalty(
        self, handin: Handin, score: Fraction, max_score: Fraction
    ) -> tuple[Fraction, Text] | None:
        """The points to take away, above 0 and at most `score`, and why."""
        deadline, arrival = self._deadline(handin), self._arrival(handin)
        if not (self.late_rule and self.clock and deadline and arrival):
            return None
        periods = self.late_rule.periods(self.clock, deadline, arrival)
        cost = self.late_rule.cost(periods, score, max_score)
        if cost <= 0:
            return None
        return cost, self.late_rule.explanation(
            periods, self.clock.shown(deadline), self.clock.shown(arrival)
        )

    def doubts(self, handin: Handin, score: Fraction, max_score: Fraction) -> tuple[Doubt, ...]:
        """What the roster and the clock leave open. `score` is before any late penalty."""
        return ()

    def own_answers(self, handin: Handin) -> set[str]:
        """The answers in the column `use`, as typed, that `doubts` takes."""
        return set()

    def refuse_answer(self, handin: Handin, answer: str, choices: Iterable[str]) -> CourseError:
        """For an answer in `marks_for(handin).use` that fits nothing."""
        options = ", ".join(f"'{choice}'" for choice in choices)
        fix = f"Write one of: {options}." if options else "Nothing is in doubt there, so clear the cell."
        return self.sheets.typed(handin, USE)[0].error(f"'{answer}' is not a choice for {handin.id}. {fix}")

    def is_late(self, handin: Handin) -> bool:
        """By the clock where the time is known, and else by the LMS's flag."""
        deadline, arrival = self._deadline(handin), self._arrival(handin)
        if deadline is None or arrival is None:
            return handin.late and self.sheets.arrival(handin) != ON_TIME
        return arrival - (self.late_rule.grace if self.late_rule else timedelta()) > deadline

    def update_marks_sheet(self, pending: Mapping[str, Sequence[str]]) -> list[str]:
        """Put a `?` under these check ids, "use" or "handed in", by student. Returns warnings."""
        waiting = [(self._handin(student), checks) for student, checks in sorted(pending.items()) if checks]
        return pending_marks.update(self.marks_paths, waiting, self._items or ()) if waiting else []

    def _handin(self, student: str) -> Handin:
        return self._enrolled.get(student) or Handin(student, Contents)

    def _deadline(self, handin: Handin) -> datetime | None:
        """Of several extensions in one team, the latest counts."""
        known = set(map(key, aliases(handin)))
        extended = [moment for student, moment in self.extensions.items() if key(student) in known]
        if typed := self.sheets.deadline(handin):
            extended.append(self._clock().deadline(typed))
        return max(extended, default=self.deadline)

    def _is_due_early(self, handin: Handin) -> bool:
        own = self._deadline(handin)
        return bool(own and self.deadline and own < self.deadline)

    def _arrival(self, handin: Handin) -> datetime | None:
        if typed := self.sheets.arrival(handin):
            return None if isinstance(typed, str) else self._clock().arrival(typed)
        if self.clock and handin.submitted_at:
            return self.clock.arrival(handin.submitted_at)
        if self.clock and self.roster:
            return max(map(self.clock.arrival, self.roster.hand_in_times(handin)), default=None)
        return None

    def _clock(self) -> Clock:
        if self.clock is None:
            raise CourseError(
                f"{self.origin}: key 'policy.timezone' is missing, and {self.marks_path} holds times. "
                'Add a line such as: timezone = "Europe/Madrid"'
            )
        return self.clock

    def _timed(self, handin: Handin) -> Handin:
        arrival = self._arrival(handin)
        moment = arrival.astimezone(self._clock().zone) if arrival else handin.submitted_at
        return replace(handin, submitted_at=moment, late=self.is_late(handin))

    def _deadline_warnings(self, handins: list[Handin]) -> list[str]:
        known = {key(alias) for handin in self._enrolled.values() for alias in aliases(handin)}
        warnings = [
            f"{self.origin}: key 'policy.extensions.{student}' is not the id of any student."
            for student in self.extensions
            if key(student) not in known
        ]
        if early := [h.id for h in handins if self._is_due_early(h)]:
            warnings.append(
                f"The extension of {listed(early)} ends before the deadline. Are day and month swapped?"
            )
        # Canvas gives no times, but does say who was not late.
        untimed = [h.id for h in handins if h.submitted_at is None and (h.late or "canvas" not in h.lms_ids)]
        if self.late_rule and untimed:
            who = "any student" if len(untimed) == len(handins) > 3 else listed(untimed)
            warnings.append(
                f"The download does not give the hand-in time of {who}, so no late penalty was taken. "
                f"Put the times of late work in a column 'handed in' of {self.marks_path}, "
                "or give Moodle's grading worksheet as the roster."
            )
        return warnings
