"""The part of a hand-in that is taken for the work."""

from dataclasses import dataclass, field

from fairmark.model.files import Files
from fairmark.model.text import Text


@dataclass(frozen=True)
class Reading:
    """One way to take a hand-in: a copy of the work, in a language."""

    # Short, the same at every run, and without a semicolon: the instructor types it to choose this one.
    label: str
    language: str
    # Whether it holds anything that the assignment asks for. If not, a zero is a doubt.
    holds_work: bool = True
    # The folder that holds what the reference has at its top.
    home: str = ""
    # The packages that the reference has around the work, and the hand-in has not.
    lacks: tuple[str, ...] = ()
    # Files as they were handed in, and the names under which they are graded.
    renamed: tuple[tuple[str, str], ...] = ()
    # The student's tests, and the sources of the other copies.
    passed_over: tuple[str, ...] = ()
    # The only program, if none has a name that the assignment gives.
    program: str = ""
    # Its name, such as `lab - Copy/`, makes it the less likely: it matters only if it scores more.
    is_spare: bool = False
    # Files that will not be run, and hold what it lacks. Points that it loses are a doubt.
    misplaced: tuple[str, ...] = ()
    notes: tuple[Text, ...] = field(default=(), compare=False)

    def named_rightly(self, files: Files) -> Files:
        return {**files, **{name: files[path] for path, name in self.renamed}}
