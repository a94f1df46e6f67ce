"""The edits to try on a file, the likeliest first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from fairmark.languages.editing.donation import Donation, grafts
from fairmark.languages.editing.operators import operator_edits
from fairmark.languages.editing.source import Edit, Scope, Source

# How far a line is suspected. 0 leaves it alone.
Suspicion = Callable[[int], float]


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


def ranked_edits(
    source: Source,
    scopes: Iterable[Scope],
    suspicion: Suspicion,
    donations: Sequence[Donation],
    *,
    with_operators: bool = True,
) -> list[tuple[float, Edit]]:
    """No two give the same text, unless they differ in what they replace."""
    best: dict[tuple[int, int, str], tuple[float, Edit]] = {}
    for scope in scopes:
        for edit in (
            *(operator_edits(source, scope) if with_operators else ()),
            *grafts(source, scope, donations),
        ):
            line = source.line_at(edit.start)
            # What is put between two lines is as likely as either is suspected.
            weight = max(suspicion(line), suspicion(line - 1)) if edit.start == edit.end else suspicion(line)
            score, key = weight * edit.likelihood, _essence(source.data, edit)
            if score > 0 and (key[0] < key[1] or key[2]):
                known, first = best.get(key, (0, edit))
                # An operator's edit comes first, and names the slip. A donor who agrees makes it likelier.
                best[key] = known + score, first
    return sorted(best.values(), key=lambda entry: -entry[0])


def _essence(data: bytes, edit: Edit) -> tuple[int, int, str]:
    """The edit without what it leaves as it was."""
    start, end, text = edit.start, edit.end, edit.text.encode()
    old, same = data[start:end], 0
    most = min(len(old), len(text))
    while same < most and old[same] == text[same]:
        same += 1
    tail = 0
    while tail < most - same and old[-1 - tail] == text[-1 - tail]:
        tail += 1
    return start + same, end - tail, text[same : len(text) - tail].decode("latin-1")
