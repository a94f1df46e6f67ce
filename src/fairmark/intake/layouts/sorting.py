"""What every layout produces: whose each file is, and what belongs to nobody."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from fairmark.intake.model import Contents, Handin
from fairmark.intake.nodes import Node
from fairmark.intake.unpacking import unpack


@dataclass
class Sorting:
    layout: str
    expected_files: Collection[str]
    # Each with the name that it has in the download. Two with one id are rivals.
    candidates: list[tuple[str, Handin]] = field(default_factory=list)
    unplaced: list[Node] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def loader(self, nodes: Sequence[Node]) -> Callable[[], Contents]:
        return partial(unpack, nodes, self.expected_files)


def opened(node: Node) -> Node:
    """A student's own folder, whose name is no part of the paths in it; anything else as it is."""
    return node.renamed("") if node.kind == "folder" else node
