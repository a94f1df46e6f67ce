"""One folder or archive for each student."""

from collections.abc import Collection, Sequence

from fairmark.intake.layouts.sorting import Sorting, opened
from fairmark.intake.model import Handin
from fairmark.intake.names import is_archive, without_archive_extension
from fairmark.intake.nodes import Node


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("one folder or archive per student", expected_files)
    for node in nodes:
        if not is_handin(node):
            sorting.unplaced.append(node)
            continue
        handin = Handin(id_of(node), sorting.loader([opened(node)]))
        sorting.candidates.append((node.name, handin))
        if node.kind == "link":
            sorting.warnings.append(f"{node.name} is a link, and was not followed. Copy the files instead.")
    return sorting


def is_handin(node: Node) -> bool:
    packed = node.kind == "file" and is_archive(node.name)
    return not node.name.startswith(".") and (packed or node.kind in ("folder", "link"))


def id_of(node: Node) -> str:
    return node.name if node.kind == "folder" else without_archive_extension(node.name)
