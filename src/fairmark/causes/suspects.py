"""Lines that the traced runs point at, without any edit."""

from collections.abc import Iterator
from dataclasses import replace

from fairmark.causes.records import Lead, Suspect
from fairmark.causes.search_state import SearchState
from fairmark.languages.editing import slips

# Lines that score this share of the best are its equals.
_AS_SUSPECT = 0.7


def unwritten(state: SearchState) -> Iterator[Suspect]:
    """Functions that are still as a skeleton has them, and that no passed check used."""
    used = state.spectrum.functions_of(state.passed)
    for key in state.failed:
        for file, first in sorted(state.spectrum.functions[key] - used):
            source = state.sources[file]
            if source.is_unwritten(scope := source.scope_at(first)) and scope.statements:
                line = source.line_at(scope.statements[0].start_byte)
                yield state.suspect([key], (file, line), slips.NOT_WRITTEN)


def endless_loops(state: SearchState) -> Iterator[Suspect]:
    for key in state.failed:
        if key not in state.trials.heavy and (place := state.spectrum.endless_loop(key)):
            yield replace(state.suspect([key], place), is_endless_loop=True)


def by_coverage(state: SearchState, lead: Lead) -> Suspect | None:
    """The function that holds the most suspected lines, and a line if it has no equal and never passed."""
    spectrum = state.spectrum
    keys = tuple(key for key in lead.checks if key in state.failed)
    # Coverage shows where a missing name is used, and not where it should be defined.
    if not keys or lead.kind == "missing":
        return None
    scores = spectrum.suspicion(replace(lead, checks=keys), state.failed, state.passed)
    # A script may have no functions.
    if used := spectrum.functions_of(keys):
        scores = {place: score for place, score in scores.items() if spectrum.function_at(place) in used}
    best = max(scores.values(), default=0)
    top = [place for place, score in scores.items() if score >= _AS_SUSPECT * best]
    if len(set(map(spectrum.function_at, top))) != 1:
        return None
    source = state.sources[top[0][0]]
    if len(statements := source.scope_at(top[0][1]).statements) == 1:
        top = [(top[0][0], source.line_at(statements[0].start_byte))]
    is_clear = len(statements) == 1 or (
        len(top) == 1 and not any(top[0] in spectrum.lines[key] for key in state.passed)
    )
    suspect = replace(state.suspect(lead.checks, top[0]), is_weak=True)
    return suspect if is_clear else replace(suspect, line=None)
