"""Who changed what, when and why, in words."""

from fairmark.desk.graded_class import Student
from fairmark.desk.workspace import Workspace
from fairmark.markers.entries import EVERYONE, Action, Comment, Edit, ItemPoints, Reply


def history_of(desk: Workspace, student: Student) -> list[dict[str, object]]:
    """The latest first. It includes the changes to the rubric, which are everyone's."""
    journal, names = desk.journal, (*student.names, EVERYONE)
    edits: dict[str, list[Edit]] = {}
    for entry in (entry for topic in journal.topics(names) for entry in journal.history(names, topic)):
        edits.setdefault(entry.action.id, []).append(entry.edit)
    found = [action for action in journal.actions if (action.undoes or action.id) in edits]
    return [
        {
            "by": action.by,
            "at": action.at,
            "what": "Undid: " * bool(action.undoes)
            + "; ".join(_told(desk, edit) for edit in edits[action.undoes or action.id]),
            "why": action.why,
            "undone": action.id in journal.undone,
        }
        for action in sorted(found, key=lambda action: action.at)[::-1]
    ]


def summary_of(desk: Workspace, action: Action) -> str:
    students = {edit.student for edit in action.edits}
    if len(students) > 1:
        return f"Marks for {len(students)} students together"
    return _told(desk, action.edits[0]) + f", and {len(action.edits) - 1} more" * (len(action.edits) > 1)


def _told(desk: Workspace, edit: Edit) -> str:
    if isinstance(edit, Reply):
        return f"Answered '{edit.answer}'" if edit.answer else "Took an answer back"
    if isinstance(edit, Comment):
        place = f" on {edit.file}:{edit.line}" if edit.line else ""
        return f"Comment{place}: {edit.text}" if edit.text else f"Removed a comment{place}"
    criterion = desk.graded.setup.criteria.get(edit.check)
    title = criterion.title if criterion else edit.check
    if isinstance(edit, ItemPoints):
        return f"{title}: the item '{edit.item}' is worth {edit.points}, for everyone"
    said = ", ".join(edit.items) or (
        f"{edit.points} points" if edit.points is not None else "set a mark aside"
    )
    return f"{title}: {said}" + f" ({edit.reason})" * bool(edit.reason)
