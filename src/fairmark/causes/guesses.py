"""Edits for code that does not load, or that lacks a name.

The tests were imported with the code as it is, so only a grade can try these.
"""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from fairmark.causes.candidates import Candidate, Editor, ranked
from fairmark.causes.records import Lead, Mend
from fairmark.causes.search_state import SearchState
from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import CERTAIN, renamed
from fairmark.languages.editing.source import descendants, part, text_of

_MOST_GUESSES = 4
_LEAST_LIKELY, _LEAST_ALIKE = 0.5, 0.7


def guess(lead: Lead, state: SearchState, editor: Editor) -> tuple[Mend, ...]:
    """The likeliest first."""
    if lead.misnaming:
        made = _renamings(lead, *lead.misnaming, state)
    else:
        made = (
            _definitions(lead.missing, state)
            if lead.kind == "missing"
            else _at_the_error(lead, state, editor)
        )
    distinct = {candidate.data: candidate for candidate in made}
    return tuple(state.mend_of(one, lead.checks) for one in distinct.values() if state.is_small(one))[
        :_MOST_GUESSES
    ]


def _at_the_error(lead: Lead, state: SearchState, editor: Editor) -> Iterator[Candidate]:
    file, line = lead.places[-1]
    if source := state.sources.get(file):
        edits = sorted(source.syntax_edits(line), key=lambda edit: -edit.likelihood)
        if not (edits or source.root.has_error):
            scored = ranked(editor.own_edits, source, [source.scope_at(line)], lambda n: n == line)
            edits = [edit for score, edit in scored if score > _LEAST_LIKELY]
        yield from map(state.start(file).after, edits[: 2 * _MOST_GUESSES])


def _renamings(lead: Lead, written: str, wanted: str, state: SearchState) -> Iterator[Candidate]:
    """The definition is suspected even if its uses are too many for a mend."""
    for file, source in state.sources.items():
        uses = [n for n in descendants(source.root) if n.type == "identifier" and text_of(n) == written]
        kinds = source.function_types | source.class_types
        defined = [n for n in uses if n.parent and n.parent.type in kinds and part(n.parent, "name") == n]
        if defined:
            place = file, source.line_at(defined[0].start_byte)
            state.suspects.append(state.suspect(lead.checks, place, slips.MISNAMED))
            yield state.start(file).after(renamed(source, uses, wanted, CERTAIN, slips.MISNAMED))


def _definitions(name: str, state: SearchState) -> Iterator[Candidate]:
    """What would have defined a missing name may never run, so coverage cannot point at it."""
    for file, source in state.sources.items():
        fields = {
            n for scope in source.scopes for n, found in scope.variables.items() if found.role == "field"
        }
        lone = [
            member for member, count in Counter(source.members).items() if count == 1 and member in fields
        ]
        for misspelt in get_close_matches(name, [one for one in lone if one != name], 2, _LEAST_ALIKE):
            uses = [
                node
                for node in descendants(source.root)
                if not node.child_count and text_of(node) == misspelt
            ]
            yield state.start(file).after(renamed(source, uses[:1], name, CERTAIN, slips.MISSPELT))
        edits = (edit for scope in source.scopes for edit in source.own_edits(scope))
        defining = (edit for edit in edits if edit.slip in (slips.NO_HASH, slips.NOT_IMPORTED))
        yield from map(state.start(file).after, defining)
