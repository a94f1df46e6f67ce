"""Gives each likely edit a real run, for the checks that the predictor cannot replay."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from fairmark.causes.candidates import Candidate, Editor, ranked
from fairmark.causes.records import Lead
from fairmark.causes.search_state import SearchState
from fairmark.languages.capabilities.tracing import Place
from fairmark.languages.editing.source import Edit

_MOST_FUNCTIONS, _MOST_SHARES = 12, 4
# When an edit has mended a part of what reaches it, a better one gets only so many more runs.
_FOR_A_BETTER = 45
# An edit that passes the failed checks and breaks others shows the place, if coverage agrees this far.
_LEAST_SUSPICION = 0.5
_TRIED_BEFORE = 0.3
_Tried = set[tuple[str, tuple[int, int, str]]]


def mend_by_runs(state: SearchState, editor: Editor, leads: Sequence[Lead], settled: Collection[str]) -> None:
    """Causes that point at the same two functions are searched once, with one share of the budget."""
    in_vain: set[tuple[Place, ...]] = set()
    tried: _Tried = set()
    while state.trials.left > 0:
        failed = [key for key in state.failed if key not in settled]
        targets: dict[tuple[Place, ...], list[tuple[Lead, dict[Place, float]]]] = {}
        for lead in leads:
            if keys := tuple(key for key in lead.checks if key in failed):
                suspicion = state.spectrum.suspicion(own := replace(lead, checks=keys), failed, state.passed)
                if (functions := tuple(_functions(state, suspicion)[:2])) not in in_vain:
                    targets.setdefault(functions, []).append((own, suspicion))
        if not targets:
            return
        functions = max(targets, key=lambda target: sum(len(lead.checks) for lead, _ in targets[target]))
        lead, suspicion = min(targets[functions], key=lambda entry: _steps(state, entry[0].checks))
        share = state.trials.left * 2 // (min(len(targets), _MOST_SHARES) + 1)
        if not _mend(
            state, editor, lead, state.spectrum.with_guards(suspicion), state.trials.left - share, tried
        ):
            in_vain.add(functions)


def _functions(state: SearchState, suspicion: Mapping[Place, float]) -> list[Place]:
    """The most suspected first."""
    lines = sorted(suspicion, key=lambda place: -suspicion[place])
    return list(dict.fromkeys(map(state.spectrum.function_at, lines)))


def _steps(state: SearchState, keys: Sequence[str]) -> int:
    return min(state.trials.traces[key].steps for key in keys)


def _mend(
    state: SearchState,
    editor: Editor,
    lead: Lead,
    suspicion: Mapping[Place, float],
    floor: int,
    tried: _Tried,
) -> bool:
    """Until the budget is down to `floor`."""
    trials, keys = state.trials, sorted(lead.checks, key=lambda key: _steps(state, [key]))
    best: tuple[Candidate, list[str]] | None = None
    deciding: set[Place] = set()
    for candidate in filter(state.is_small, _likeliest(state, editor, suspicion, tried, lead.missing)):
        if trials.left <= floor:
            break
        if len(mended := state.mended_by(candidate, keys)) > len(best[1] if best else ()):
            best, floor = (candidate, mended), max(floor, trials.left - _FOR_A_BETTER)
            if set(state.reaching(candidate, state.failed)) - trials.heavy <= set(mended):
                break
        elif all(trials.passes(state.files_with(candidate), key) for key in keys):
            deciding.add(state.place_of(candidate))
    if best:
        state.take(*best)
    elif len(places := [place for place in deciding if suspicion.get(place, 0) >= _LEAST_SUSPICION]) == 1:
        state.suspects.append(state.suspect(keys, places[0]))
    return bool(best)


def _likeliest(
    state: SearchState, editor: Editor, suspicion: Mapping[Place, float], tried: _Tried, missing: str
) -> Iterator[Candidate]:
    functions = _functions(state, suspicion)[:_MOST_FUNCTIONS]
    found: list[tuple[float, Candidate, Edit]] = []
    for file in dict.fromkeys(file for file, _ in functions):
        start, original = state.start(file), state.sources[file]
        source = editor.read(start.data)
        lines = [state.original_line(file, n) or 0 for n in range(len(source.lines) + 2)]
        weights = [suspicion.get((file, original.statement_line(line)), 0) for line in lines]
        scopes = [scope for scope in source.scopes if (file, lines[scope.first]) in functions]
        found += [
            (score, start, e) for score, e in ranked(editor.all_edits, source, scopes, weights.__getitem__)
        ]
    # What did not mend other checks may mend these, but one fault behind both is the likelier.
    found.sort(key=lambda entry: -entry[0] * (_TRIED_BEFORE if (entry[1].file, entry[2][:3]) in tried else 1))
    if missing:
        # What sets a missing name may lie on a line that every check runs.
        found.sort(key=lambda entry: not re.match(rf"\s*(\w+\.)?{re.escape(missing)}\b.*=", entry[2].text))
    for _, start, edit in found:
        yield start.after(edit)
        tried.add((start.file, edit[:3]))
