"""What the markers, the marks sheet and the rubric now say. The desk and `grade` both ask here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.markers.entries import EVERYONE, Comment, ItemPoints, Mark, Reply, exact
from fairmark.markers.journal import Entry, Journal
from fairmark.markers.rubric import Criteria
from fairmark.model.spelling import suggestion

SHEET, RUBRIC = "the marks sheet", "assignment.toml"
# Reports show a maximum of 2/3 as 0.67.
ROUNDING = Fraction(1, 200)


@dataclass(frozen=True)
class Opinion:
    """One party's points for a check or an item, on the criterion's own scale."""

    by: str
    # What an edit names to replace it.
    id: str
    points: Fraction
    # None for the marks sheet and assignment.toml.
    entry: Entry | None = None

    @property
    def mark(self) -> Mark | None:
        return self.entry.edit if self.entry and isinstance(self.entry.edit, Mark) else None


def agree(opinions: Iterable[Opinion]) -> bool:
    return len({opinion.points for opinion in opinions}) <= 1


class Opinions:
    """It keeps the items' points, so make a new one when the journal changes."""

    def __init__(self, journal: Journal, criteria: Criteria) -> None:
        self.journal = journal
        self.criteria = criteria
        self._items: dict[str, dict[str, list[Opinion]]] = {}

    def on_items(self, check: str) -> dict[str, list[Opinion]]:
        """By title: those of assignment.toml, and then those added at the desk."""
        if check not in self._items:
            edited = [topic[2] for topic in self.journal.topics([EVERYONE]) if topic[1] == check]
            titles = dict.fromkeys([*self.criteria[check].items, *edited])
            self._items[check] = {title: found for title in titles if (found := self._on_item(check, title))}
        return self._items[check]

    def _on_item(self, check: str, title: str) -> list[Opinion]:
        entries, replaced = self.journal.standing([EVERYONE], ("item", check, title))
        found = [
            Opinion(entry.action.by, entry.action.id, exact(entry.edit.points), entry)
            for entry in entries
            if isinstance(entry.edit, ItemPoints)
        ]
        return found + _unless_replaced(RUBRIC, self.criteria[check].items.get(title), replaced)

    def on_check(self, names: Collection[str], check: str, in_sheet: Fraction | None = None) -> list[Opinion]:
        """The latest marker's first. `in_sheet` is on the scale of the score."""
        entries, replaced = self.journal.standing(names, ("mark", check))
        found = [
            Opinion(entry.action.by, entry.action.id, self._points(entry, mark), entry)
            for entry in sorted(entries, key=lambda entry: (entry.action.at, entry.position), reverse=True)
            if isinstance(mark := entry.edit, Mark) and (mark.items or mark.points is not None)
        ]
        typed = None if in_sheet is None else self.criteria[check].on_own_scale(in_sheet)
        return found + _unless_replaced(SHEET, typed, replaced)

    def _points(self, entry: Entry, mark: Mark) -> Fraction:
        if mark.check not in self.criteria:
            advice = suggestion(mark.check, self.criteria)
            raise entry.error(f"there is no check '{mark.check}'. {advice}")
        criterion, items = self.criteria[mark.check], self.on_items(mark.check)
        if mark.points is not None:
            if not 0 <= exact(mark.points) <= criterion.points + ROUNDING:
                raise entry.error(
                    f"{mark.points} for {mark.check} is not between 0 and {float(criterion.points):g}."
                )
            return min(exact(mark.points), criterion.points)
        for title in mark.items:
            if title not in items:
                raise entry.error(
                    f"{mark.check} has no item '{title}'. {suggestion(title, items)} "
                    "If it was renamed in assignment.toml, rename it in this file too."
                )
        return criterion.total(items[title][0].points for title in set(mark.items))

    def disputed_items(self, check: str, opinions: Sequence[Opinion]) -> list[str]:
        """Those that these marks have, and on whose points the markers disagree."""
        titles = (title for opinion in opinions if opinion.mark for title in opinion.mark.items)
        return [title for title in dict.fromkeys(titles) if not agree(self.on_items(check)[title])]

    def replies(self, names: Collection[str]) -> dict[str, list[tuple[Entry, Reply]]]:
        """By question."""
        found = {
            topic[1]: [
                (entry, entry.edit)
                for entry in self.journal.standing(names, topic)[0]
                if isinstance(entry.edit, Reply) and entry.edit.answer
            ]
            for topic in self.journal.topics(names, "answer")
        }
        return {question: replies for question, replies in found.items() if replies}

    def comments(self, names: Collection[str]) -> list[tuple[Entry, Comment]]:
        return [
            (entry, entry.edit)
            for topic in self.journal.topics(names, "comment")
            for entry in self.journal.standing(names, topic)[0]
            if isinstance(entry.edit, Comment) and entry.edit.text
        ]


def _unless_replaced(by: str, points: Fraction | None, replaced: Collection[str]) -> list[Opinion]:
    """The id holds the points, so that a later change there is heard again."""
    id = f"{by}: {points}"
    return [] if points is None or id in replaced else [Opinion(by, id, points)]
