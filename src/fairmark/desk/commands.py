"""What the page may ask to have changed. Each request becomes one action, or is refused whole."""

import secrets
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

import msgspec

from fairmark.desk import student_files
from fairmark.desk.graded_class import Student, cause_handle
from fairmark.desk.workspace import BadRequest, EditConflict, Workspace
from fairmark.markers.entries import EVERYONE, Comment, Edit, ItemPoints, Mark, Reply, Topic, exact, spelled
from fairmark.markers.opinions import ROUNDING, RUBRIC
from fairmark.markers.rubric import Criterion
from fairmark.model.spelling import suggestion
from fairmark.policy.marks import ON_TIME
from fairmark.policy.marks_sheet import HANDED_IN
from fairmark.sheets.values import parse_moment, parse_number

_Text = Annotated[str, msgspec.Meta(max_length=10_000)]
_Short = Annotated[str, msgspec.Meta(max_length=300)]


class _Command(msgspec.Struct, tag_field="do", forbid_unknown_fields=True):
    def edits(self, desk: Workspace, student: Student) -> Iterable[Edit]:
        raise NotImplementedError


class Toggle(_Command, tag="toggle"):
    """Applies a rubric item, or takes it off."""

    check: str
    item: str

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        criterion = _criterion(desk, self.check)
        if self.item not in (known := desk.opinions.on_items(self.check)):
            raise BadRequest(f"{self.check} has no item '{self.item}'. {suggestion(self.item, known)}")
        opinions = sorted(desk.on_check(student, self.check), key=lambda opinion: opinion.by != desk.marker)
        shown = opinions[0].mark if opinions else None
        wanted = {self.item}.symmetric_difference(shown.items if shown else ())
        items = tuple(title for title in known if title in wanted)
        # Taking off another marker's only item is a mark too, and not the lack of one.
        is_second_opinion = not items and any(opinion.by != desk.marker for opinion in opinions)
        points = criterion.total(()) if is_second_opinion else None
        yield _mark(desk, student, self.check, points, shown.reason if shown else "", items)


class Points(_Command, tag="points"):
    """Gives a check points of its own. No points take the mark back."""

    check: str
    points: _Short
    reason: _Text = ""

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        most = _criterion(desk, self.check).points
        points = _number(self.points) if self.points.strip() else None
        if points is not None and not 0 <= points <= most + ROUNDING:
            raise BadRequest(f"{self.points} is not between 0 and {float(most):g}.")
        yield _mark(desk, student, self.check, points and min(points, most), self.reason.strip())


class FullMarks(_Command, tag="full"):
    checks: Annotated[list[str], msgspec.Meta(min_length=1)]

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        for check in dict.fromkeys(self.checks):
            yield _mark(desk, student, check, _criterion(desk, check).points)


class Choose(_Command, tag="choose"):
    """Settles a disagreement: one mark stays, and the others are set aside."""

    check: str
    opinion: str

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        _criterion(desk, self.check)
        ids = [opinion.id for opinion in desk.on_check(student, self.check)]
        if self.opinion not in ids:
            raise BadRequest(f"'{self.opinion}' is not one of the marks for {self.check}.")
        others = tuple(id for id in ids if id != self.opinion)
        yield Mark(student.id, student.work, self.check, replaces=others)


class Price(_Command, tag="item"):
    """Changes an item's points for everyone who has it, or adds an item."""

    check: str
    item: _Short
    points: _Short
    # Whether it sets other markers' points for the item aside.
    settles: bool = False

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        most, points, title = _criterion(desk, self.check).points, _number(self.points), self.item.strip()
        if not title:
            raise BadRequest("An item needs a title.")
        if abs(points) > most:
            raise BadRequest(f"{self.points} is more than the {float(most):g} points of {self.check}.")
        opinions = desk.opinions.on_items(self.check).get(title, [])
        replaced = tuple(one.id for one in opinions if self.settles or one.by in (desk.marker, RUBRIC))
        yield ItemPoints(self.check, title, spelled(points), replaces=replaced)


class Answer(_Command, tag="answer"):
    """Settles a doubt. An empty answer opens it again."""

    doubt: str
    answer: _Short | int

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        replies = desk.opinions.replies(student.names)
        doubts = {doubt.question: doubt for doubt in student.doubts if doubt.column}
        question = next((q for q in (*doubts, *replies) if question_handle(q) == self.doubt), None)
        if question is None or (self.answer != "" and question not in doubts):
            raise BadRequest(f"There is no open doubt '{self.doubt}' for this student.")
        standing = replies.get(question, [])
        is_disputed = len({reply.answer for _, reply in standing}) > 1
        replaced = tuple(
            entry.action.id
            for entry, _ in standing
            if is_disputed or self.answer == "" or entry.action.by == desk.marker
        )
        if self.answer == "":
            yield from (msgspec.structs.replace(r, answer="", replaces=replaced) for _, r in standing[:1])
            return
        doubt = doubts[question]
        choices = tuple(choice.answer for choice in doubt.answers)
        column: Literal["use", "handed in"] = "handed in" if doubt.column == HANDED_IN else "use"
        is_listed = isinstance(self.answer, int) and 0 <= self.answer < len(choices)
        answer = choices[int(self.answer)] if is_listed else str(self.answer)
        if not (is_a_time(answer) if column == HANDED_IN else answer in choices):
            wanted = (
                "a time, such as 2026-03-01 23:50" if column == HANDED_IN else f"one of: {', '.join(choices)}"
            )
            raise BadRequest(f"'{answer}' does not answer this. Give {wanted}.")
        yield Reply(student.id, student.work, question, column, answer, choices, replaces=replaced)


class Remark(_Command, tag="comment"):
    """With no key it is a new comment, and with no text it removes one."""

    text: _Text
    key: _Short = ""
    # The file's number. Without one, the comment is on the work as a whole.
    file: int | None = None
    line: int = 0

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        text = self.text.strip()
        if not self.key:
            if not text:
                raise BadRequest("The comment is empty.")
            yield _comment(desk, student, text, self.file, self.line)
            return
        found = [pair for pair in desk.opinions.comments(student.names) if pair[1].key == self.key]
        if not found:
            raise BadRequest(f"There is no comment '{self.key}'.")
        if text and any(entry.action.by != desk.marker for entry, _ in found):
            raise BadRequest(f"That comment is {found[0][0].action.by}'s. Add one of your own beside it.")
        yield msgspec.structs.replace(found[0][1], text=text, replaces=tuple(e.action.id for e, _ in found))


class Together(_Command, tag="together"):
    """Marks everyone who shares a cause."""

    cause: str
    # The percentage of their points that the cause's checks earn. Empty leaves the points alone.
    percent: _Short = ""
    text: _Text = ""

    def edits(self, desk: Workspace, student: Student) -> Iterator[Edit]:
        if self.cause not in desk.graded.by_cause:
            raise BadRequest(f"There is no cause '{self.cause}' in this class.")
        share, text = _number(self.percent) / 100 if self.percent.strip() else None, self.text.strip()
        if share is not None and not 0 <= share <= 1:
            raise BadRequest(f"{self.percent} is not a percentage between 0 and 100.")
        if share is None and not text:
            raise BadRequest("Give a percentage, a comment, or both.")
        for each in desk.graded.by_cause[self.cause]:
            result = desk.graded.result(each)
            causes = [c for c in result.causes if cause_handle(c.key, c.title, c.checks) == self.cause]
            # Those that a rule brought down follow the others by that rule.
            failed = {check for cause in causes for check in cause.checks if check not in cause.brought_down}
            for check in result.checks:
                if share is not None and check.id in failed:
                    criterion = _criterion(desk, check.id)
                    earned = criterion.on_own_scale(Fraction(0 if check.by_a_person else str(check.score)))
                    points = min(max(share * criterion.points, earned), criterion.points)
                    yield _mark(desk, each, check.id, points, text)
            if text and not any(said.text == text for _, said in desk.opinions.comments(each.names)):
                place = student_files.place_of(desk.graded, each, causes[0].file, causes[0].line)
                yield _comment(desk, each, text, *place)


class Undo(_Command, tag="undo"):
    action: str


Command: TypeAlias = Toggle | Points | FullMarks | Choose | Price | Answer | Remark | Together | Undo


class Request(msgspec.Struct, forbid_unknown_fields=True):
    # How much of the history the page had seen.
    edition: str
    seen: Annotated[int, msgspec.Meta(ge=0)]
    student: str
    command: Command
    why: _Text = ""


def carry_out(desk: Workspace, request: Request) -> None:
    student, command = desk.student(request.student), request.command
    if request.edition != desk.edition:
        raise EditConflict("The class was graded again, or a marker's file was edited. Look, and try again.")
    if isinstance(command, Undo):
        last = desk.last_action()
        if not last or last.id != command.action:
            raise EditConflict("That is no longer your last change. Look, and try again.")
        _require_seen(desk, last.edits, request.seen)
        desk.save(why=request.why.strip(), undoes=last.id)
    elif edits := list(command.edits(desk, student)):
        _require_seen(desk, edits, request.seen)
        desk.save(edits, request.why.strip())


def question_handle(question: str) -> str:
    """A question may name the student."""
    return cause_handle(question, "", ())


def is_a_time(answer: str) -> bool:
    try:
        return answer == ON_TIME or hasattr(parse_moment(answer, None), "hour")
    except ValueError:
        return False


def _require_seen(desk: Workspace, edits: Iterable[Edit], seen: int) -> None:
    touched: dict[tuple[str, Topic], str] = {}
    for action in desk.journal.actions[seen:]:
        source = desk.journal.action(action.undoes) or action
        touched |= {(edit.student, edit.topic): action.by for edit in source.edits}
    for edit in edits:
        student = desk.graded.by_name.get(edit.student)
        for name in student.names if student else [EVERYONE]:
            if by := touched.get((name, edit.topic)):
                who = "You" if by == desk.marker else by
                raise EditConflict(f"{who} changed this elsewhere a moment ago. Look, and try again.")


def _criterion(desk: Workspace, check: str) -> Criterion:
    criteria = desk.graded.setup.criteria
    if check not in criteria:
        raise BadRequest(f"There is no check '{check}'. {suggestion(check, criteria)}")
    return criteria[check]


def _number(text: str) -> Fraction:
    try:
        return exact(spelled(parse_number(text.strip())))
    except ValueError:
        raise BadRequest(f"'{text}' is not a number. Write one such as 2.5 or 2,5.") from None


def _mark(
    desk: Workspace,
    student: Student,
    check: str,
    points: Fraction | None,
    reason: str = "",
    items: tuple[str, ...] = (),
) -> Mark:
    """It replaces this marker's own word, and whatever was said of earlier work."""
    entries, _ = desk.journal.standing(student.names, ("mark", check))
    own = [entry.action.id for entry in entries if entry.action.by == desk.marker]
    earlier = [one.id for one in desk.on_check(student, check) if desk.is_for_earlier_work(student, one)]
    replaced = tuple(dict.fromkeys([*own, *earlier]))
    shown = None if points is None else spelled(points)
    return Mark(student.id, student.work, check, items, shown, reason, replaces=replaced)


def _comment(desk: Workspace, student: Student, text: str, file: int | None, line: int) -> Comment:
    key = secrets.token_hex(4)
    if file is None:
        return Comment(student.id, student.work, key, text)
    found = student_files.stored(desk.graded, student, file)
    lines = found.lines() or []
    if not 1 <= line <= len(lines):
        raise BadRequest(f"That file has no line {line}.")
    return Comment(student.id, student.work, key, text, found.path, line, lines[line - 1])
