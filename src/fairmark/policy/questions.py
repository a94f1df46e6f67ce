"""What enrolment has to ask the instructor, and the answers that it finds in the column `use`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from fairmark.model.results import Answer, Doubt
from fairmark.policy.marks import MarksSheets, answers_in
from fairmark.policy.marks_sheet import USE
from fairmark.sheets.matching import Identified, key

COUNT, MISSING = "count", "missing"
_MOST_LISTED = 8


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...] = ()

    def doubt(self, score: Fraction) -> Doubt:
        """The answers decide who gets the mark, not what it is."""
        points = round(float(score), 2)
        answers = tuple(Answer(answer, None if answer == MISSING else points) for answer in self.answers)
        return Doubt(self.text, answers, USE if answers else None)


class Questions:
    def __init__(self, sheets: MarksSheets) -> None:
        self._sheets = sheets
        # By the hand-in's id.
        self.open: dict[str, list[Question]] = defaultdict(list)
        # By the cell, which may lie in the row of a partner.
        self._taken: dict[str, set[str]] = defaultdict(set)

    def ask(self, owner: Identified, question: Question) -> str | None:
        """The answer, or else None, and the question stays open."""
        answer = self.answer(owner, question.answers)
        if answer is None:
            self.open[owner.id].append(question)
        return answer

    def answer(self, owner: Identified, choices: Iterable[str]) -> str | None:
        found = self.answers(owner, choices)
        if len(found) > 1:
            cell = self._sheets.typed(owner, USE)[-1]
            raise cell.error(f"'{found[0]}' and '{found[1]}' answer one question. Keep one.")
        return found[0] if found else None

    def answers(self, owner: Identified, choices: Iterable[str]) -> list[str]:
        cells, found = self._sheets.typed(owner, USE), []
        known = {key(choice): choice for choice in choices} if cells else {}
        for cell in cells:
            for typed in answers_in(cell.text):
                if choice := known.get(key(typed)):
                    found.append(choice)
                    self._taken[cell.place].add(typed)
        return list(dict.fromkeys(found))

    def taken(self, owner: Identified) -> set[str]:
        return {
            answer for cell in self._sheets.typed(owner, USE) for answer in self._taken.get(cell.place, ())
        }


def listed(ids: Iterable[str]) -> str:
    names = list(ids)
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)
