"""A student pack inside a hand-in, as in every clone of a template repository, is not the student's work."""

from collections.abc import Sequence
from dataclasses import replace

from fairmark.course.loading import PACK_FILE
from fairmark.intake.nodes import Node

_FOLDERS = ("graders", "fixtures", "expected_output")


def without_packs(nodes: Sequence[Node]) -> list[Node]:
    """The student may have folders of the same names, so only the packed assignments' subfolders go."""
    packed = {
        assignment.name
        for node in nodes
        if node.name == "graders"
        for assignment in node.children()
        if any(file.name == PACK_FILE for file in assignment.children())
    }
    return [
        replace(node, children=[child for child in node.children() if child.name not in packed].copy)
        if packed and node.name in _FOLDERS
        else node
        for node in nodes
        if not (node.name.startswith("fairmark-") and node.name.endswith(".whl"))
    ]
