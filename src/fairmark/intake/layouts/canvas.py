"""Canvas: one flat folder of `astudent_LATE_1001_50002_Main-1.java`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.limits import MB
from fairmark.intake.names import is_archive, may_hold_work
from fairmark.intake.nodes import Node
from fairmark.languages import registry
from fairmark.model.handins import Contents, Handin, Refusal, Version
from fairmark.model.spelling import folded
from fairmark.sheets.matching import CANVAS_UPLOAD

_FILE = r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_|late_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_FILE}")
_AFTER_NAME = re.compile(rf"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*)_{_FILE}")
_CLASH_SUFFIX = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.tar)?\.[^.]+$|$)")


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
        if not is_archive(node.name) or all(map(_is_kept_in_names, name)):
            readings.append((name, _AFTER_NAME.fullmatch(node.name, underscore.start())))
    entries = [
        _Entry(node, name, found["user"], bool(found["late"]), int(found["upload"] or 0), found["file"] or "")
        for name, found in readings
        if found
    ]
    return max(
        entries, key=lambda e: (len(e.user) > 2, folded(_unsuffixed(e.file)) in expected), default=None
    )


def _is_kept_in_names(character: str) -> bool:
    """Canvas lowers a name and keeps Ruby's word characters, which include combining marks and joiners."""
    category = unicodedata.category(character)
    return not "A" <= character <= "Z" and (category[0] in "LMN" or category in ("Pc", "Cf"))


def _is_coincidence(by_user: dict[str, list[_Entry]]) -> bool:
    """Archives called lab_1_1001_a.zip and lab_1_1002_b.zip are two students', and not from Canvas."""
    entries = [entry for group in by_user.values() for entry in group]
    if not all(is_archive(entry.file) for entry in entries):
        return False
    return len(by_user) == 1 < len(entries) or len({entry.upload for entry in entries}) < len(by_user)


def _add(sorting: Sorting, entries: list[_Entry], expected: Collection[str]) -> None:
    last = entries[-1]
    student = f"{last.name}_{last.user}" if last.name else last.user
    by_name: dict[str, list[_Entry]] = defaultdict(list)
    # Beside work.zip, work-1.zip is the same name uploaded again.
    given = {entry.file for entry in entries if may_hold_work(entry.file, sorting.expected_files)}
    for entry in reversed(entries):
        if _unsuffixed(entry.file) in given and folded(entry.file) not in expected:
            by_name[_unsuffixed(entry.file)].append(entry)
        elif entry.file:
            by_name[_restored(entry.file, expected)].append(entry)
    has_text, late = not all(entry.file for entry in entries), any(entry.late for entry in entries)
    # The download holds one attempt, so neither of two files of one name is known to replace the other.
    most = max(by_name.values(), key=len, default=[last])
    versions = []
    for age, entry in enumerate(most):
        nodes = [own[min(age, len(own) - 1)].node.renamed(name) for name, own in by_name.items()]
        label = f"{entry.upload}_{entry.file}"
        versions.append(Version(label, partial(_load, sorting, nodes, has_text), late=late))
    ids = {} if last.user.startswith("anon") else {"canvas": last.user}
    if last.upload:
        ids[CANVAS_UPLOAD] = f"{last.user}_{last.upload}"
    sorting.add_versions(Handin(student, Contents, last.name, lms_ids=ids), versions)


def _unsuffixed(name: str) -> str:
    return _CLASH_SUFFIX.sub("", name, count=1)


def _restored(name: str, expected: Collection[str]) -> str:
    """`part-1` may be a real name, but not where a file is named as its class is."""
    original = _unsuffixed(name)
    is_illegal = any(each.names_are_identifiers and each.owns(name) for each in registry.built_in().values())
    if folded(name) not in expected and (folded(original) in expected or is_illegal):
        return original
    return name


def _load(sorting: Sorting, nodes: list[Node], has_text: bool) -> Contents:
    """A module that the reference lacks gets its name back if the student's own code imports that name."""
    languages = registry.built_in().values()
    modules = [(node, each) for node in nodes for each in languages if each.reads(node.name)]
    renamed = {node.name: _unsuffixed(node.name) for node, _ in modules if "-" in node.name}
    imported: set[str] = set()
    with suppress(Refusal, OSError):  # Unpacking meets the same fault, and reports it.
        for node, language in modules if renamed else ():
            imported |= registry.file_type(language)(node.name, node.read(MB)).imported
    present = {node.name for node in nodes}
    renamed = {
        old: new
        for old, new in renamed.items()
        if folded(new.rpartition(".")[0]) in imported and new not in present
    }
    return sorting.loader([node.renamed(renamed.get(node.name, node.name)) for node in nodes], has_text)()
