"""The policy of one assignment. It is applied afresh at every run, so nothing here is ever cached."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from fairmark.intake import Contents, Handin
from fairmark.markers.rubric import Criteria
from fairmark.model.errors import CourseError
from fairmark.model.marks import Marks
from fairmark.model.results import Answer, Doubt
from fairmark.model.text import Text
from fairmark.policy import pending as pending_marks
from fairmark.policy.lateness import LateRule
from fairmark.policy.marks import MarksSheets, answers_in
from fairmark.policy.marks_sheet import USE
from fairmark.policy.questions import COUNT, MISSING, Questions, listed
from fairmark.policy.replacements import replaced
from fairmark.policy.roster import Enrolment, Roster
from fairmark.policy.timing import Timing


@dataclass
class Policy:
    """Call `enrol`, then `validate_marks`, and only then ask for marks."""

    marks_paths: tuple[Path, ...]
    roster: Roster | None
    sheets: MarksSheets
    timing: Timing
    warnings: tuple[str, ...] = ()
    # Where the markers' files are. The desk writes to the first.
    marker_folders: tuple[Path, ...] = ()
    zero_for_missing: bool = False
    # The folder of corrected hand-ins.
    replacements: Path | None = None
    replaced: dict[str, Handin] = field(default_factory=dict, init=False)
    _enrolled: dict[str, Handin] = field(default_factory=dict, init=False)
    _missing: set[str] = field(default_factory=set, init=False)
    _joined: set[str] = field(default_factory=set, init=False)
    _items: Mapping[str, Fraction] | None = field(default=None, init=False)
    _maximum: Fraction = field(default=Fraction(0), init=False)
    _chose_commits: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        self._questions = Questions(self.sheets)

    @property
    def deadline(self) -> datetime | None:
        return self.timing.deadline

    @property
    def late_rule(self) -> LateRule | None:
        return self.timing.rule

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
        """Before enrolment, it chooses a repository's commit."""
        self._chose_commits |= not self._enrolled
        handin = self._handin(student)
        is_known = student in self._enrolled
        return self.timing.due(self.roster.with_team(handin) if self.roster and not is_known else handin)

    def enrol(self, handins: Sequence[Handin], expected_files: Collection[str] = ()) -> Enrolment:
        self._questions = Questions(self.sheets)
        found = self.roster.enrol(handins, self._questions) if self.roster else Enrolment(tuple(handins))
        present = self.timing.timed(found.handins, handins, self.marks_path)
        self._enrolled = {handin.id: handin for handin in (*present, *found.missing)}
        if self.replacements:
            self.replaced = replaced(self.replacements, list(self._enrolled.values()), expected_files)
            self._enrolled |= self.replaced
            found = replace(found, missing=tuple(h for h in found.missing if h.id not in self.replaced))
            present = [
                self._enrolled[name] for name in sorted({h.id for h in present} | self.replaced.keys())
            ]
        own = {handin.id: len(handin.versions) for handin in handins}
        self._joined = {h.id for h in present if len(h.members) > 1 and len(h.versions) > own.get(h.id, 0)}
        self._missing = {handin.id for handin in found.missing}
        doubtful = self.timing.check_extensions(present, found.missing, chose_commits=self._chose_commits)
        return Enrolment(tuple(present), found.missing, (*self.warnings, *found.warnings, *doubtful))

    def validate_marks(
        self, ids: Iterable[str], items: Mapping[str, Fraction], max_score: Fraction | None = None
    ) -> None:
        """Refuse a sheet with a mistake in it. Everyone who was enrolled is known, as well as `ids`."""
        self._items = items
        owners = {student: self._handin(student) for student in ids} | self._enrolled
        self._maximum = sum(items.values(), Fraction(0)) if max_score is None else max_score
        self.sheets.validate(owners.values(), items, self._maximum)

    def validate_markers(self, criteria: Criteria) -> None:
        """Refuse a marker's file with a mistake in it. Until then, their marks are not read."""
        self.sheets.desk.validate(self._enrolled.values(), criteria)

    def marks_for(self, handin: Handin) -> Marks:
        # When the machine cannot even list the checks, no mark can be validated, so none is used.
        if self._items is None:
            return Marks()
        marks = self.sheets.marks(handin, self._items)
        # Validation lets a maximum of 2/3 be typed as 0.67.
        marks = replace(
            marks, checks={name: min(mark, self._items[name]) for name, mark in marks.checks.items()}
        )
        if (
            self._is_marked_in_absence(handin, marks)
            and self._questions.answer(handin, (COUNT, MISSING)) == COUNT
        ):
            return replace(marks, total=self._sum(marks))
        return marks

    def late_penalty(
        self, handin: Handin, score: Fraction, max_score: Fraction
    ) -> tuple[Fraction, Text] | None:
        """The points to take away, above 0 and at most `score`, and why."""
        return self.timing.penalty(handin, score, max_score)

    def costs_with_late_days(self, handin: Handin, score: Fraction, max_score: Fraction) -> list[Fraction]:
        """The late penalty with one day forgiven, with two, and so on until there is none."""
        return self.timing.costs_with_late_days(handin, score, max_score)

    def doubts(self, handin: Handin, marks: Marks, score: Fraction, max_score: Fraction) -> tuple[Doubt, ...]:
        """What the roster and the clock leave open, given `marks`. `score` is before any late penalty."""
        if handin.id in self._missing:
            if not self._is_marked_in_absence(handin, marks) or self._questions.answer(handin, [MISSING]):
                return ()
            question = (
                f"Nothing was handed in, but there are marks for {listed(marks.checks)}. Do they count?"
            )
            return (Doubt(question, (Answer(COUNT, round(float(self._sum(marks)), 2)), Answer(MISSING))),)
        # A total says what the mark is, but not whose.
        questions = [
            q
            for q in self._questions.open.get(handin.id, ())
            if marks.total is None or COUNT not in q.answers
        ]
        penalty = self.late_penalty(handin, score, max_score)
        final = score - (penalty[0] if penalty else 0) if marks.total is None else marks.total
        late = self.timing.doubt(handin, score, max_score) if marks.total is None else None
        return (*(question.doubt(final) for question in questions), *filter(None, [late]))

    def own_answers(self, handin: Handin) -> set[str]:
        """The answers in the column `use`, as typed, that the policy took or can do without."""
        return self._questions.taken(handin) | {COUNT}

    def can_split(self, handin: Handin) -> bool:
        """Whether the roster joined several students' hand-ins into this one."""
        return handin.id in self._joined

    def refuse_answer(self, handin: Handin, answer: str, choices: Iterable[str]) -> CourseError:
        """For an answer in `marks_for(handin).use` that fits nothing."""
        asked = [
            choice for question in self._questions.open.get(handin.id, ()) for choice in question.answers
        ]
        options = ", ".join(f"'{choice}'" for choice in (*asked, *choices) if choice)
        fix = f"Write one of: {options}." if options else "Nothing is in doubt there, so clear the cell."
        cell = next(cell for cell in self.sheets.typed(handin, USE) if answer in answers_in(cell.text))
        return cell.error(f"'{answer}' is not a choice for {handin.id}. {fix}")

    def is_late(self, handin: Handin) -> bool:
        """By the clock where the time is known, and else by the LMS's flag."""
        return self.timing.is_late(handin)

    def update_marks_sheet(self, pending: Mapping[str, Sequence[str]]) -> list[str]:
        """Put a `?` under these check ids, "use" or "handed in", by student. Returns warnings."""
        waiting = [(self._handin(student), checks) for student, checks in sorted(pending.items()) if checks]
        return pending_marks.update(self.marks_paths, waiting, self._items or ()) if waiting else []

    def _handin(self, student: str) -> Handin:
        return self._enrolled.get(student) or Handin(student, Contents)

    def _is_marked_in_absence(self, handin: Handin, marks: Marks) -> bool:
        return handin.id in self._missing and marks.total is None and any(marks.checks.values())

    def _sum(self, marks: Marks) -> Fraction:
        return min(sum(marks.checks.values(), Fraction(0)), self._maximum)
