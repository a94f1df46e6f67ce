"""ILIAS: `Submissions/A_Student_student-a_101/Late Submission - calc (2).py`; a team's lie in `Team 7/`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.names import is_junk, last_part
from fairmark.intake.nodes import Node
from fairmark.model.handins import Contents, Handin, Version

FOLDER_NAMES = ("Submissions", "Abgaben")
_PERSON = re.compile(r"(?P<surname>[^_]*)_(?P<given>[^_]*)_(?P<login>.+)_(?P<number>\d+)")
_TEAM = re.compile(r"[^\W\d_]+ \d+")
_LATE_WORDS = re.compile(r"\blate\b|versp|tard", re.IGNORECASE)
_AGAIN = re.compile(r" \((\d+)\)(?=\.[^.]*$|$)")


@dataclass(frozen=True)
class _Upload:
    # Under the name that the student gave it.
    node: Node
    label: str
    late: bool
    # Among one student's uploads of that name.
    number: int


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("ILIAS download", expected_files)
    accounts: list[tuple[str, str]] = []
    for node in nodes:
        folders = [node] if not _TEAM.fullmatch(node.name) else _children(node)
        people = [found for folder in folders if (found := _PERSON.fullmatch(folder.name))]
        if node.kind != "folder" or not people or len(people) < len(folders):
            sorting.unplaced.append(node)
            continue
        accounts += [(person["login"], person["number"]) for person in people]
        logins = sorted(person["login"] for person in people)
        name = ", ".join(f"{person['given']} {person['surname']}" for person in people)
        ids = {"username": "|".join(logins), "ilias": "|".join(person["number"] for person in people)}
        handin = Handin(node.name, Contents, name, tuple(logins) if len(logins) > 1 else (), ids)
        sorting.add_versions(handin, _versions(sorting, folders))
    # Folders that share a login or a number, such as A_Student_lab_1, are not ILIAS's.
    are_distinct = all(len(set(column)) == len(accounts) for column in zip(*accounts, strict=True))
    return sorting if are_distinct else Sorting("", expected_files)


def _children(folder: Node) -> list[Node]:
    return [node for node in folder.children() if not is_junk(node.name)]


def _versions(sorting: Sorting, folders: list[Node]) -> list[Version]:
    """Uploads add up. Nothing gives the order of two members' uploads, so each may have the last word."""
    uploads = {folder.name: _uploads(folder, sorting.expected_files) for folder in folders}
    names = [name for own in uploads.values() for name in {upload.node.name for upload in own}]
    versions: list[Version] = []
    for last in uploads if len(set(names)) < len(names) else list(uploads)[:1]:
        ordered = [upload for member in sorted(uploads, key=last.__eq__) for upload in uploads[member]]
        steps: dict[tuple[bool, int], list[_Upload]] = defaultdict(list)
        for upload in ordered:
            steps[upload.late, upload.number].append(upload)
        files: dict[str, Node] = {}
        own = []
        for position, (step, added) in enumerate(sorted(steps.items()), 1):
            files |= {upload.node.name: upload.node for upload in added}
            label = f"{last}/" * (len(folders) > 1) + added[-1].label
            load = sorting.loader(list(files.values()))
            own.append(Version(label, load, late=step[0], superseded=position < len(steps)))
        versions += reversed(own)
    return versions or [Version(folders[0].name, Contents)]


def _uploads(folder: Node, expected_files: Collection[str]) -> list[_Upload]:
    nodes = _children(folder)
    known = {*(node.name for node in nodes), *map(last_part, expected_files)}
    unprefixed = []
    for node in nodes:
        words, _, rest = node.name.partition(" - ")
        # In other languages, the words for "late" are those that are neither a title nor the student's name.
        is_phrase = all(word.isalpha() and word not in folder.name for word in words.split(" "))
        late = bool(rest and (_LATE_WORDS.search(words) or (is_phrase and _AGAIN.sub("", rest) in known)))
        unprefixed.append((node, rest if late else node.name, late))
    given = {name for _, name, _ in unprefixed}
    uploads = []
    for node, name, late in unprefixed:
        again = _AGAIN.search(name)
        if again and (original := _AGAIN.sub("", name)) in given:
            uploads.append(_Upload(node.renamed(original), node.name, late, int(again[1])))
        else:
            uploads.append(_Upload(node.renamed(name), node.name, late, 1))
    return uploads
