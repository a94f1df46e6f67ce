"""Reading a source file so that small edits can be tried on it."""

from dataclasses import dataclass

from fairmark.languages.editing.source import Source


@dataclass(frozen=True)
class Mending:
    read: type[Source]
    # What building and starting an edited copy costs, in runs of a small check.
    cost_of_a_copy: int
