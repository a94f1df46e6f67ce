"""What the page shows of the whole class."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from fairmark.desk.graded_class import Student
from fairmark.desk.history import summary_of
from fairmark.desk.workspace import Workspace
from fairmark.markers.entries import EVERYONE, Comment
from fairmark.markers.opinions import agree
from fairmark.reports.visible import legible

Progress = Literal["doubt", "unmarked", "begun", "marked", "missing"]
_MOST_COMMENTS = 500


def label(desk: Workspace, student: Student, hide: bool) -> str:
    return f"Student {desk.graded.numbers[student.handle]}" if hide else legible(student.name or student.id)


def asked_checks(desk: Workspace, student: Student) -> list[str]:
    """Those that a person is to mark, and those that one has marked."""
    marked = [topic[1] for topic in desk.journal.topics(student.names, "mark")]
    asked = {*student.wanted, *(check for check in marked if desk.on_check(student, check))}
    return [check for check in desk.graded.setup.criteria if check in asked]


def progress(desk: Workspace, student: Student) -> Progress:
    replies = desk.opinions.replies(student.names)
    for doubt in student.doubts:
        if doubt.column and len({reply.answer for _, reply in replies.get(doubt.question, ())}) != 1:
            return "doubt"
    done = []
    for check in asked_checks(desk, student):
        opinions = desk.on_check(student, check)
        if not agree(opinions) or desk.opinions.disputed_items(check, opinions):
            return "doubt"
        done.append(bool(opinions) and not desk.is_for_earlier_work(student, opinions[0]))
    if student.is_missing:
        return "missing"
    return "marked" if all(done) else "begun" if any(done) else "unmarked"


def whole_class(desk: Workspace, hide: bool) -> dict[str, object]:
    header, students = desk.graded.header, list(desk.graded.students.values())
    return {
        "title": header.title or header.assignment,
        "marker": desk.marker,
        "section": desk.section,
        "file": legible(str(desk.path)),
        "isPack": bool(desk.graded.setup.pack),
        "edition": desk.edition,
        "seen": len(desk.journal.actions),
        "students": [
            {"handle": each.handle, "label": label(desk, each, hide), "progress": progress(desk, each)}
            for each in (sorted(students, key=lambda each: each.handle) if hide else students)
        ],
    }


def news(desk: Workspace, edition: str, seen: int) -> dict[str, object]:
    """What has changed since the page last heard."""
    changed: Iterable[Student] = ()
    if edition == desk.edition:
        actions = (desk.journal.action(action.undoes) or action for action in desk.journal.actions[seen:])
        names = {edit.student for action in actions for edit in action.edits}
        by_name = desk.graded.by_name
        changed = (
            desk.graded.students.values()
            if EVERYONE in names
            else map(by_name.__getitem__, names & by_name.keys())
        )
    last = desk.last_action()
    owner = desk.graded.by_name.get(last.edits[0].student) if last else None
    is_one = last and len({edit.student for edit in last.edits}) == 1
    return {
        "edition": desk.edition,
        "seen": len(desk.journal.actions),
        "progress": {student.handle: progress(desk, student) for student in changed},
        "undo": last
        and {
            "id": last.id,
            "what": summary_of(desk, last),
            "student": owner.handle if owner and is_one else None,
        },
    }


def earlier_comments(desk: Workspace) -> list[tuple[str, int]]:
    """For reuse, the commonest first."""
    journal = desk.journal
    commented = {
        edit.student for action in journal.actions for edit in action.edits if isinstance(edit, Comment)
    }
    texts = (comment.text for name in sorted(commented) for _, comment in desk.opinions.comments([name]))
    return Counter(texts).most_common(_MOST_COMMENTS)
