"""Moodle: `Student A_1001_assignsubmission_file`, as a folder or as the start of each file's name."""

import re
from collections.abc import Collection, Sequence

from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.names import is_archive
from fairmark.intake.nodes import Node
from fairmark.model.handins import Handin

# Until 4.0 a group's work is there once for each member, as `Team A-Student A_1001`.
# The default group has no number. A student's folder may have been zipped again on its own.
_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*)|\.zip)?"
)


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("Moodle download", expected_files)
    for entries in sorting.grouped(nodes, _ENTRY, lambda entry: entry["number"] or entry["name"]):
        _add(sorting, entries)
    return sorting


def _add(sorting: Sorting, entries: list[tuple[re.Match[str], Node]]) -> None:
    name, number = entries[0][0].group("name", "number")
    student = "_".join(filter(None, (name, number))) or "default"
    has_text, loose, versions = False, [], []
    for entry, node in entries:
        if entry["plugin"] != "file":
            has_text = True
        elif entry["file"]:
            loose.append(node.renamed(entry["file"]))
        elif node.kind == "folder" or is_archive(node.name):
            versions.append((node.name, [opened(node)]))
        else:
            loose.append(node)
    if loose or not versions:
        versions.append((f"{student}_assignsubmission_file_*", loose))
    for source, files in versions:
        load = sorting.loader(files, has_text)
        sorting.candidates.append((source, Handin(student, load, name, lms_ids={"moodle": number or "0"})))
