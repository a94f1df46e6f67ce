"""What every layout produces: whose each file is, and what belongs to nobody."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from fairmark.intake.nodes import Node
from fairmark.intake.unpacking import unpack
from fairmark.intake.versions import with_versions
from fairmark.model.handins import Contents, Handin, Version
from fairmark.model.text import Text, say

TEXT_LEFT_OUT = say("Only files are graded. The text or link that you entered was left out.")


@dataclass
class Sorting:
    layout: str
    expected_files: Collection[str]
    # Each with the name that it has in the download. Two with one id are rivals.
    candidates: list[tuple[str, Handin]] = field(default_factory=list)
    unplaced: list[Node] = field(default_factory=list)

    def loader(self, nodes: Sequence[Node], has_text: bool = False) -> Callable[[], Contents]:
        """`has_text`: the student typed something, or gave a URL, in the LMS's own form."""
        if has_text and not nodes:
            return refused(TEXT_LEFT_OUT)
        return partial(unpack, nodes, self.expected_files, [TEXT_LEFT_OUT] * has_text)

    def grouped(
        self, nodes: Sequence[Node], pattern: re.Pattern[str], student_of: Callable[[re.Match[str]], str]
    ) -> list[list[tuple[re.Match[str], Node]]]:
        """For each student, the nodes whose names fit `pattern`. The others are left unplaced."""
        by_student = defaultdict(list)
        for node in nodes:
            if node.kind != "unsafe" and (entry := pattern.fullmatch(node.name)):
                by_student[student_of(entry)].append((entry, node))
            else:
                self.unplaced.append(node)
        return list(by_student.values())

    def add_whole(self, student: str, node: Node) -> None:
        """A folder or archive that is all of a student's hand-in."""
        load = self.loader([opened(node)])
        if node.kind == "link":
            load = refused(say("{name} is a link, and was not followed.", name=node.name))
        self.candidates.append((node.name, Handin(student, load)))

    def add_versions(self, handin: Handin, versions: Sequence[Version]) -> None:
        self.candidates.append((versions[0].label, with_versions(handin, versions)))


def refused(problem: Text) -> Callable[[], Contents]:
    return partial(Contents, problem=problem)


def opened(node: Node) -> Node:
    """A student's own folder, whose name is no part of the paths in it; anything else as it is."""
    return node.renamed("") if node.kind == "folder" else node
