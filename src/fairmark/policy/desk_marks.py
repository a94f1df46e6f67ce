"""Reads the markers' files as further marks sheets."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from fairmark.markers.entries import EVERYONE, Comment
from fairmark.markers.journal import Entry, Journal
from fairmark.markers.opinions import Opinion, Opinions, agree
from fairmark.markers.rubric import Criteria
from fairmark.model.errors import CourseError
from fairmark.model.marks import Dispute
from fairmark.model.spelling import closest
from fairmark.sheets.matching import Identified, aliases, key

_Value = TypeVar("_Value")
_MOST_LINES = 20


@dataclass(frozen=True)
class DeskCell:
    """An answer that was given at the desk, in the shape of a marks sheet's cell."""

    text: str
    entry: Entry

    @property
    def place(self) -> str:
        return self.entry.place

    def error(self, fix: str) -> CourseError:
        return self.entry.error(fix)

    def parsed(self, parse: Callable[[str], _Value]) -> _Value:
        try:
            return parse(self.text)
        except ValueError as error:
            raise self.error(str(error)) from None


@dataclass
class Merged:
    """One student's marks, from the sheet and the markers together."""

    checks: dict[str, Fraction]
    reasons: dict[str, str]
    # Without the answers to disputes.
    use: list[str]
    # By cell: the fingerprint of the work that the marker saw.
    made_for: dict[str, str] = field(default_factory=dict)
    disputes: list[Dispute] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)


class DeskMarks:
    def __init__(self, journal: Journal) -> None:
        journal.refresh()
        self._journal = journal
        self._opinions = Opinions(journal, {})
        # For the desk: what the sheet said of each student, and the questions that disputes raised.
        self.in_sheet: dict[str, dict[str, Fraction]] = {}
        self.questions: set[str] = set()

    @property
    def warnings(self) -> list[str]:
        return [
            f"The last line of {path} is cut short, and was not read. If the file was sent, ask for it again."
            for path in sorted(self._journal.cut_short)
        ]

    def validate(self, owners: Collection[Identified], criteria: Criteria) -> None:
        """Refuse any mark that would be lost or misread."""
        self._opinions = opinions = Opinions(self._journal, criteria)
        known = {EVERYONE, *(name for owner in owners for name in aliases(owner))}
        for student in self._journal.students():
            checks = [topic[1] for topic in self._journal.topics([student], "mark")]
            marks = [opinion for check in checks for opinion in opinions.on_check([student], check)]
            if student not in known and (marks or opinions.comments([student])):
                raise self._stranger(student, [owner.id for owner in owners])

    def _stranger(self, student: str, ids: list[str]) -> CourseError:
        topics = self._journal.topics([student])
        places = [entry.place for topic in topics for entry in self._journal.history([student], topic)]
        near = closest(student, ids)
        advice = f"Did you mean '{near}'?" if near else "Correct the id, or add the student to the roster."
        return CourseError(
            f"{places[0]}: no student has the id '{student}'. {advice} "
            f"If they have left, take them out of: {'; '.join(places[:_MOST_LINES])}."
        )

    def answers(self, owner: Identified, column: str, in_sheet: Collection[str]) -> Iterator[DeskCell]:
        """A question that two markers answer differently stays open."""
        for replies in self._opinions.replies(_names(owner)).values():
            entry, reply = replies[0]
            if reply.column == column and len({other.answer for _, other in replies}) == 1:
                others = {key(choice) for choice in reply.choices} - {key(reply.answer)}
                if rival := next((typed for typed in in_sheet if key(typed) in others), None):
                    raise entry.error(
                        f"the answer for {owner.id} is '{reply.answer}', but the marks sheet says '{rival}'. "
                        "Clear that cell, or take the answer back at the desk."
                    )
                yield DeskCell(reply.answer, entry)

    def merge(self, owner: Identified, marks: Merged, use_in_sheet: Collection[str]) -> None:
        """Adds the markers' word to what the sheet says."""
        names = _names(owner)
        if marks.checks:
            self.in_sheet[owner.id] = dict(marks.checks)
        for _, check in self._journal.topics(names, "mark"):
            if check in self._opinions.criteria:
                self._merge_check(names, check, marks)
        for replies in self._opinions.replies(names).values():
            for _, reply in replies:
                if reply.answer in marks.use and reply.answer not in use_in_sheet:
                    marks.made_for[f"use {reply.answer}"] = reply.work
        marks.comments = [comment for _, comment in self._opinions.comments(names)]
        self.questions.update(dispute.question for dispute in marks.disputes)

    def _merge_check(self, names: list[str], check: str, marks: Merged) -> None:
        criterion = self._opinions.criteria[check]
        opinions = self._opinions.on_check(names, check, marks.checks.pop(check, None))
        in_sheet, prefix = marks.reasons.pop(check, ""), f"{check.rpartition('::')[2]} by ".replace(";", ",")
        typed = {key(answer) for answer in marks.use}
        marks.use = [answer for answer in marks.use if not key(answer).startswith(key(prefix) + " ")]
        if not agree(opinions):
            choices = _choices(prefix, opinions)
            chosen = [opinion for answer, opinion in choices.items() if key(answer) in typed]
            if len(chosen) != 1:
                said = ", ".join(f"{opinion.by} gives {_shown(opinion.points)}" for opinion in opinions)
                question = f"The markers disagree on '{criterion.title}': {said}. Whose mark counts?"
                points = {answer: criterion.in_score(opinion.points) for answer, opinion in choices.items()}
                marks.disputes.append(Dispute(check, question, points))
                return
            opinions = chosen
        if disputed := self._opinions.disputed_items(check, opinions):
            rivals = self._opinions.on_items(check)[disputed[0]]
            said = ", ".join(f"{opinion.by} says {_shown(opinion.points)}" for opinion in rivals)
            question = f"What is the rubric item '{disputed[0]}' worth? {said}. Choose at the desk."
            marks.disputes.append(Dispute(check, question))
        elif opinions:
            first = opinions[0]
            marks.checks[check] = criterion.in_score(first.points)
            if reason := self._reason(check, first) or in_sheet * (opinions[-1].entry is None):
                marks.reasons[check] = reason
            if first.mark:
                marks.made_for[check] = first.mark.work

    def _reason(self, check: str, opinion: Opinion) -> str:
        """For the student, so on the scale of the score."""
        if not opinion.mark:
            return ""
        criterion, items = self._opinions.criteria[check], self._opinions.on_items(check)
        points = {title: criterion.in_score(items[title][0].points) for title in opinion.mark.items}
        named = [f"{title} ({'+' * (worth > 0)}{_shown(worth)})" for title, worth in points.items()]
        return "; ".join(filter(None, [*named, opinion.mark.reason]))


def _names(owner: Identified) -> list[str]:
    return list(dict.fromkeys(filter(None, aliases(owner))))


def _choices(prefix: str, opinions: Sequence[Opinion]) -> dict[str, Opinion]:
    """One marker may have marked on two machines."""
    markers = [opinion.by for opinion in opinions]
    return {
        prefix + opinion.by + f" {opinion.id[:4]}" * (markers.count(opinion.by) > 1): opinion
        for opinion in opinions
    }


def _shown(points: Fraction) -> str:
    return f"{round(float(points), 3):g}".replace("-", "−")
