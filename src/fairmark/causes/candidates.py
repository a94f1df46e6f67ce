"""The edits to try on a file, the likeliest first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.editing.donation import Donation, grafts
from fairmark.languages.editing.misprints import Misprint, misprint_edits
from fairmark.languages.editing.operators import operator_edits
from fairmark.languages.editing.source import Edit, Scope, Source

# How far a line is suspected. 0 leaves it alone.
Suspicion = Callable[[int], float]
# In nodes: some 400 lines. A longer function has more edits than any budget could try.
_LARGEST_SCOPE = 6000


@dataclass(frozen=True)
class Candidate:
    """A file after one edit or a few."""

    file: str
    data: bytes
    edits: tuple[Edit, ...] = ()
    # What the last edit replaced.
    written: str = ""

    def after(self, edit: Edit) -> "Candidate":
        written = self.data[edit.start : edit.end].decode()
        return Candidate(self.file, edit.applied(self.data), (*self.edits, edit), written)


class Editor:
    def __init__(
        self,
        mending: Mending,
        from_reference: Sequence[Donation],
        from_classmates: Sequence[Donation],
        misprints: Sequence[Misprint],
    ) -> None:
        self.read = cache(mending.read)
        # Until it has, what is found does not depend on who else is in the class.
        self.has_asked_classmates = False
        self._from_reference, self._from_classmates, self._misprints = (
            from_reference,
            from_classmates,
            misprints,
        )

    def own_edits(self, source: Source, scope: Scope) -> Iterator[Edit]:
        """Those that a student may be shown."""
        yield from operator_edits(source, scope)
        yield from misprint_edits(source, scope, self._misprints)
        yield from grafts(source, scope, self._from_reference)

    def classmates_edits(self, source: Source, scope: Scope) -> Iterator[Edit]:
        self.has_asked_classmates = True
        return grafts(source, scope, self._from_classmates)

    def all_edits(self, source: Source, scope: Scope) -> Iterator[Edit]:
        yield from self.own_edits(source, scope)
        yield from self.classmates_edits(source, scope)


def ranked(
    edits_of: Callable[[Source, Scope], Iterable[Edit]],
    source: Source,
    scopes: Iterable[Scope],
    suspicion: Suspicion,
) -> list[tuple[float, Edit]]:
    """Each with its score. Of edits that make the same change, only the first is kept."""
    best: dict[tuple[int, int, bytes], tuple[float, Edit]] = {}
    suspicion = cache(suspicion)
    for edit in (
        edit for scope in scopes if len(scope.nodes) <= _LARGEST_SCOPE for edit in edits_of(source, scope)
    ):
        line = source.line_at(edit.start)
        # What is put between two lines is as likely as either is suspected.
        weight = max(suspicion(line), suspicion(line - 1)) if edit.start == edit.end else suspicion(line)
        if (score := weight * edit.likelihood) > 0:
            start, end, text = change = _change(source.data, edit)
            if start < end or text:
                # An operator's edit comes first, and names the slip. A donor who agrees makes it likelier.
                known, first = best.get(change, (0, edit))
                best[change] = known + score, first
    return sorted(best.values(), key=lambda entry: -entry[0])


def _change(data: bytes, edit: Edit) -> tuple[int, int, bytes]:
    """The edit without what it leaves as it was."""
    old, new = data[edit.start : edit.end], edit.text.encode()
    most, same, tail = min(len(old), len(new)), 0, 0
    while same < most and old[same] == new[same]:
        same += 1
    while tail < most - same and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return edit.start + same, edit.end - tail, new[same : len(new) - tail]
