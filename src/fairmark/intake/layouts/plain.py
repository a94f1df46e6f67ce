"""One folder or archive for each student."""

from collections.abc import Collection, Sequence

from fairmark.intake.layouts.sorting import Sorting
from fairmark.intake.names import is_archive, without_archive_extension
from fairmark.intake.nodes import Node


def sort(nodes: Sequence[Node], expected_files: Collection[str]) -> Sorting:
    sorting = Sorting("one folder or archive per student", expected_files)
    for node in nodes:
        if is_handin(node):
            sorting.add_whole(id_of(node), node)
        else:
            sorting.unplaced.append(node)
    return sorting


def is_handin(node: Node) -> bool:
    packed = node.kind == "file" and is_archive(node.name)
    return not node.name.startswith(".") and (packed or node.kind in ("folder", "link"))


def id_of(node: Node) -> str:
    return node.name if node.kind == "folder" else without_archive_extension(node.name)
