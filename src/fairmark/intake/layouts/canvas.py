"""Canvas: one flat folder of `astudent_LATE_1001_50002_Main-1.java`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.limits import MB
from fairmark.intake.model import Contents, Handin, Refusal
from fairmark.intake.names import is_archive
from fairmark.intake.nodes import Node
from fairmark.intake.unpacking import unpack
from fairmark.spelling import folded
from fairmark.text import Text, say

_FILE = r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_FILE}")
_AFTER_NAME = re.compile(rf"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)_{_FILE}")
_CLASH_SUFFIX = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.tar)?\.[^.]+$|$)")
_IMPORT_LINE = re.compile(rb"^[ \t]*(?:from|import)\s.*", re.MULTILINE)


@dataclass(frozen=True)
class _Entry:
    node: Node
    name: str
    user: str
    late: bool
    # Canvas's number for the file, which grows with time. Text and links have none.
    upload: int
    file: str


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Canvas download", expected_files)
    expected = {folded(path.rpartition("/")[2]) for path in (*expected_files, "fairmark.toml")}
    by_user: dict[str, list[_Entry]] = defaultdict(list)
    for node in nodes:
        if node.kind in ("file", "link") and (entry := _parsed(node, expected)):
            by_user[entry.user].append(entry)
        else:
            sorting.unplaced.append(node)
    if not _is_coincidence(by_user):
        for entries in by_user.values():
            _add(sorting, sorted(entries, key=lambda entry: entry.upload), expected)
    return sorting


def _parsed(node: Node, expected: Collection[str]) -> _Entry | None:
    """Names can hold digits and underscores on both sides of the ids, so weigh every reading."""
    readings = [("", _ANONYMOUS.fullmatch(node.name))]
    for underscore in re.finditer("_", node.name):
        name = node.name[: underscore.start()]
        # Canvas's own spelling is required only of archives, which could also be a plain class's.
        if not is_archive(node.name) or re.fullmatch(r"[^\WA-Z]*", name):
            readings.append((name, _AFTER_NAME.fullmatch(node.name, underscore.start())))
    entries = [
        _Entry(node, name, found["user"], bool(found["late"]), int(found["upload"] or 0), found["file"] or "")
        for name, found in readings
        if found
    ]
    return max(
        entries, key=lambda e: (len(e.user) > 2, folded(_unsuffixed(e.file)) in expected), default=None
    )


def _is_coincidence(by_user: dict[str, list[_Entry]]) -> bool:
    """Archives called lab_1_1001_a.zip and lab_1_1002_b.zip are two students', and not from Canvas."""
    entries = [entry for group in by_user.values() for entry in group]
    if not all(is_archive(entry.file) for entry in entries):
        return False
    return len(by_user) == 1 < len(entries) or len({entry.upload for entry in entries}) < len(by_user)


def _add(sorting: Sorting, entries: list[_Entry], expected: Collection[str]) -> None:
    last = entries[-1]
    student = f"{last.name}_{last.user}" if last.name else last.user
    notes = [sorting.not_a_file(student, entry.node.name) for entry in entries if not entry.file][:1]
    uploads = [entry for entry in entries if entry.file]
    files: dict[str, _Entry] = {}
    for entry in uploads:
        name = _restored(entry.file, expected)
        if earlier := files.get(name):
            sorting.warnings.append(
                f"{student} has two uploads of {name}: {earlier.node.name} and {entry.node.name}. "
                "The later one was graded."
            )
            notes.append(say("{name} is there twice; the later copy was used.", name=name))
        files[name] = entry
    nodes = [entry.node.renamed(name) for name, entry in files.items()]
    handin = Handin(
        student,
        partial(_load, nodes, sorting.expected_files, notes),
        last.name,
        lms_ids={} if last.user.startswith("anon") else {"canvas": last.user},
        late=any(entry.late for entry in entries),
    )
    sorting.candidates.append((last.node.name, handin))


def _unsuffixed(name: str) -> str:
    return _CLASH_SUFFIX.sub("", name, count=1)


def _restored(name: str, expected: Collection[str]) -> str:
    """`part-1.py` may be a real name, but no Java class has a hyphen."""
    original = _unsuffixed(name)
    if folded(name) not in expected and (folded(original) in expected or name.endswith(".java")):
        return original
    return name


def _load(nodes: list[Node], expected_files: Collection[str], notes: list[Text]) -> Contents:
    """A module that the reference lacks gets its name back if the student's own code imports that name."""
    modules = [node for node in nodes if node.name.endswith(".py")]
    renamed = {node.name: _unsuffixed(node.name) for node in modules if "-" in node.name}
    imported: set[bytes] = set()
    with suppress(Refusal, OSError):  # Unpacking meets the same fault, and reports it.
        for node in modules if renamed else ():
            imported.update(re.findall(rb"\w+", b" ".join(_IMPORT_LINE.findall(node.read(MB)))))
    present = {node.name for node in nodes}
    renamed = {
        old: new for old, new in renamed.items() if new[:-3].encode() in imported and new not in present
    }
    return unpack([node.renamed(renamed.get(node.name, node.name)) for node in nodes], expected_files, notes)
