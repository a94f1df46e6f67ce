"""Tells a virtual environment from the code that may share its folder."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fairmark.intake import names
from fairmark.intake.nodes import Node

_OWN_FOLDER = re.compile(r"^(v|virtual)?env(?![a-z])|env[\d.]*$", re.IGNORECASE)
_INSTALLED = re.compile(r"(activate|python|pypy)([\d._].*)?|site-packages", re.IGNORECASE)


def without_environment(folder_name: str, nodes: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The nodes that may be the student's, and those that were dropped whole."""
    present = names.environment_parts([node.name for node in nodes])
    parts = [node for node in nodes if node.name in present]
    others = [node for node in nodes if node.name not in present]
    if "conda-meta" in present or _OWN_FOLDER.search(folder_name):
        return others, parts
    # It was made in the project's own folder, whose scripts/ or lib/ it then shares.
    shared = [_own_part(node) for node in parts if node.name.lower() in ("bin", "lib", "scripts")]
    kept = [node for node in shared if node.children()]
    return others + kept, [node for node in parts if all(node.name != other.name for other in kept)]


def _own_part(folder: Node) -> Node:
    children = folder.children()
    own = [node for node in children if not _INSTALLED.fullmatch(node.name)]
    if len(own) < len(children) and folder.name.lower() != "lib":
        # The rest of an environment's programs have no ending that tells them from data.
        own = [node for node in own if node.kind == "folder" or names.may_be_work(node.name)]
    return replace(folder, children=own.copy)
