"""What a failure tells of its cause before anything is run again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairmark.languages.capabilities import capability
from fairmark.model.results import Frame


@dataclass(frozen=True)
class MissingName:
    name: str
    # False where the line that raised is right, and the fault is that another did not define the name.
    is_blamed_where_used: bool


class Symptoms:
    """A language that says nothing has its failures grouped by their places and messages alone."""

    # Types of tree-sitter's nodes: the loops that only their own condition ends.
    open_loops: frozenset[str] = frozenset()
    # The exception that endless recursion ends in, at any line of the cycle.
    stack_overflow = ""
    # The word that begins a statement which raises on purpose.
    raising = ""

    def missing_name(self, error: str, sources: Mapping[str, str]) -> MissingName | None:
        """`error` is an exception as the language prints it: its class, a colon and its message."""
        return None

    def loops_around(self, frames: Sequence[Frame], sources: Mapping[str, str], language: str) -> list[Frame]:
        """The first line of each open loop that these frames are in, and of each loop inside one of those.

        Whether a limit stops a loop within an inner one is chance, which must not change the answer.
        """
        from fairmark.languages.parsing import syntax_tree

        loops = []
        for frame in dict.fromkeys(frames) if self.open_loops else ():
            waiting = [(syntax_tree(sources.get(frame.file, "").encode(), language).root_node, False)]
            for node, is_in_a_loop in waiting:
                if is_in_a_loop or node.start_point[0] < frame.line <= node.end_point[0] + 1:
                    is_loop = node.type in self.open_loops
                    loops += [Frame(frame.file, node.start_point[0] + 1, frame.function)] * is_loop
                    waiting += [(inner, is_in_a_loop or is_loop) for inner in node.named_children]
        return list(dict.fromkeys(loops))


def symptoms_in(language: str | None) -> Symptoms:
    return (capability(language, Symptoms) if language else None) or Symptoms()
