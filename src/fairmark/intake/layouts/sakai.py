"""Sakai: `A, Student(student-a)/Submission attachment(s)/`, beside the instructor's own feedback files."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from fairmark.intake.layouts.sorting import Sorting, opened, refused
from fairmark.intake.nodes import Node
from fairmark.model.errors import CourseError
from fairmark.model.handins import Contents, Handin, Refusal
from fairmark.model.text import say

_SUBMITTED, _FEEDBACK = "Submission attachment(s)", "Feedback Attachment(s)"
_TIMESTAMP, _TEXT = "timestamp.txt", "_submissionText.html"
_OWN_NAMES = (_SUBMITTED, _FEEDBACK, _TIMESTAMP, "feedbackText.html")
_PERSON = re.compile(r"(?P<surname>[^,;]*),(?P<given>[^;]*)\((?P<login>[^()]+)\)")
_GROUP = re.compile(r"(?P<title>.+) \([0-9a-f-]{36}\)")
# A download without folders joins the same parts with underscores.
_FLAT = re.compile(
    rf"(?P<who>.+?\))_(?:{re.escape(_SUBMITTED)}_(?P<file>.+)|{re.escape(_FEEDBACK)}.*"
    r"|comments\.txt|feedbackText\.html|_?submissionText\.html)"
)


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Sakai download", expected_files)
    folders: dict[str, list[Node]] = {}
    flat: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.kind == "file" and (entry := _FLAT.fullmatch(node.name)):
            if entry["file"]:
                flat[entry["who"]].append(node.renamed(entry["file"]))
        elif children := _parts(node):
            folders[node.name] = children
        elif not re.fullmatch(r"grades\.(csv|xlsx?)", node.name):
            sorting.unplaced.append(node)
    for who, files in flat.items():
        sorting.candidates.append((who, _handin(who, sorting.loader(files), None)))
    submitted = _submission_folder(
        {n.name for parts in folders.values() for n in parts if n.kind == "folder"}
    )
    is_stamped = any(node.name == _TIMESTAMP for parts in folders.values() for node in parts)
    for who, parts in folders.items():
        files = [opened(node) for node in parts if node.name == submitted and node.children()]
        stamp = next((node for node in parts if node.name == _TIMESTAMP), None)
        load = sorting.loader(files, has_text=not files)
        if files and is_stamped and not stamp:
            load = refused(say("These files were saved as a draft, and never submitted."))
        # On request, Sakai makes folders for those who handed in nothing.
        if files or stamp:
            sorting.candidates.append((who, _handin(who, load, _moment(stamp) if stamp else None)))
    return sorting


def _parts(node: Node) -> list[Node]:
    """The inside of a folder that Sakai made for a student or a group."""
    if node.name.endswith(")") or re.match(r"[0-9a-f-]{36} ", node.name):
        with suppress(OSError):
            children = node.children()
            if any(child.name in _OWN_NAMES or child.name.endswith(_TEXT) for child in children):
                return children
    return []


def _submission_folder(folder_names: set[str]) -> str:
    """Its name is translated, and so is that of the instructor's files, which must never be graded."""
    others = folder_names - {_FEEDBACK}
    if _SUBMITTED in others or not others:
        return _SUBMITTED
    if len(others) > 1:
        raise CourseError(
            f"This Sakai download has the folders {', '.join(sorted(others))}, and only one holds the "
            "students' work. Download it again, with only the students' attachments ticked."
        )
    return others.pop()


def _handin(who: str, load: Callable[[], Contents], moment: datetime | None) -> Handin:
    people = [found for part in who.split("; ") if (found := _PERSON.fullmatch(part))]
    if (group := _GROUP.fullmatch(who)) or not people:
        title = group["title"] if group else who
        return Handin(title, load, title, submitted_at=moment)
    logins = sorted(person["login"] for person in people)
    name = ", ".join(f"{person['given']} {person['surname']}".strip() for person in people)
    members = tuple(logins) if len(logins) > 1 else ()
    return Handin("+".join(logins), load, name, members, submitted_at=moment)


def _moment(stamp: Node) -> datetime | None:
    """In UTC: ISO 8601, or in older releases its digits alone."""
    with suppress(Refusal, OSError, ValueError):
        digits = re.sub(r"\D", "", stamp.read(100).decode())
        return datetime.strptime(digits[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    return None
