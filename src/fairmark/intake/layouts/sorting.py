"""What every layout produces: whose each file is, and what belongs to nobody."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from fairmark.intake.model import Contents, Handin
from fairmark.intake.nodes import Node
from fairmark.intake.unpacking import unpack
from fairmark.text import Text, say


@dataclass
class Sorting:
    layout: str
    expected_files: Collection[str]
    # Each with the name that it has in the download. Two with one id are rivals.
    candidates: list[tuple[str, Handin]] = field(default_factory=list)
    unplaced: list[Node] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def loader(self, nodes: Sequence[Node], notes: Sequence[Text] = ()) -> Callable[[], Contents]:
        return partial(unpack, nodes, self.expected_files, notes)

    def add_whole(self, student: str, node: Node) -> None:
        """A folder or archive that is all of a student's hand-in."""
        self.candidates.append((node.name, Handin(student, self.loader([opened(node)]))))
        if node.kind == "link":
            self.warnings.append(f"{node.name} is a link, and was not followed. Copy the files instead.")

    def not_a_file(self, student: str, source: str) -> Text:
        """Report a text entry or a URL, and return the note for the student."""
        self.warnings.append(f"{student} handed in text or a link, which was not graded: {source}.")
        return say("Only files are graded. The text or link that you entered was left out.")


def opened(node: Node) -> Node:
    """A student's own folder, whose name is no part of the paths in it; anything else as it is."""
    return node.renamed("") if node.kind == "folder" else node
