"""Gives each likely edit a real run, for the checks that the screen cannot replay."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from fairmark.causes.candidates import Candidate, Editor, ranked
from fairmark.causes.records import Lead
from fairmark.causes.workings import Workings
from fairmark.languages.capabilities.tracing import Place
from fairmark.languages.editing.source import Edit

_MOST_FUNCTIONS, _MOST_SHARES = 12, 4
# When an edit has mended a part of what reaches it, a better one gets only so many more runs.
_FOR_A_BETTER = 45
# An edit that passes the failed checks and breaks others shows the place, if coverage agrees this far.
_LEAST_SUSPICION = 0.5


def mend_in_turn(work: Workings, editor: Editor, leads: Sequence[Lead], settled: Collection[str]) -> None:
    """Causes that point at one function are searched once, and each function gets a share of the budget."""
    in_vain: set[Place] = set()
    while work.trials.left > 0:
        by_function: dict[Place, list[tuple[Lead, dict[Place, float]]]] = {}
        for lead in leads:
            if keys := tuple(key for key in lead.checks if key in work.failed and key not in settled):
                suspicion = work.spectrum.suspicion(
                    own := replace(lead, checks=keys), work.failed, work.passed
                )
                function = work.spectrum.function_at(max(suspicion, key=suspicion.__getitem__))
                if function not in in_vain:
                    by_function.setdefault(function, []).append((own, suspicion))
        if not by_function:
            return
        function = max(by_function, key=lambda place: sum(len(lead.checks) for lead, _ in by_function[place]))
        lead, suspicion = min(by_function[function], key=lambda entry: _steps(work, entry[0].checks))
        share = work.trials.left * 2 // (min(len(by_function), _MOST_SHARES) + 1)
        if not _mend(work, editor, lead, work.spectrum.with_guards(suspicion), work.trials.left - share):
            in_vain.add(function)


def _steps(work: Workings, keys: Sequence[str]) -> int:
    return min(work.trials.traces[key].steps for key in keys)


def _mend(work: Workings, editor: Editor, lead: Lead, suspicion: Mapping[Place, float], floor: int) -> bool:
    """Until the budget is down to `floor`."""
    trials, keys = work.trials, sorted(lead.checks, key=lambda key: _steps(work, [key]))
    best: tuple[Candidate, list[str]] | None = None
    deciding: set[Place] = set()
    for candidate in filter(work.is_small, _likeliest(work, editor, suspicion)):
        if trials.left <= floor:
            break
        if len(mended := work.mended_by(candidate, keys)) > len(best[1] if best else ()):
            best, floor = (candidate, mended), max(floor, trials.left - _FOR_A_BETTER)
            if set(work.reaching(candidate, work.failed)) - trials.heavy <= set(mended):
                break
        elif all(trials.passes(work.files_with(candidate), key) for key in keys):
            deciding.add(work.place_of(candidate))
    if best:
        work.take(*best)
    elif len(places := [place for place in deciding if suspicion.get(place, 0) >= _LEAST_SUSPICION]) == 1:
        work.suspects.append(work.suspect(keys, places[0]))
    return bool(best)


def _likeliest(work: Workings, editor: Editor, suspicion: Mapping[Place, float]) -> Iterator[Candidate]:
    by_suspicion = sorted(suspicion, key=lambda place: -suspicion[place])
    functions = list(dict.fromkeys(map(work.spectrum.function_at, by_suspicion)))[:_MOST_FUNCTIONS]
    found: list[tuple[float, Candidate, Edit]] = []
    for file in dict.fromkeys(file for file, _ in functions):
        start, original = work.start(file), work.sources[file]
        source = editor.read(start.data)
        lines = [work.original_line(file, n) or 0 for n in range(len(source.lines) + 2)]
        weights = [suspicion.get((file, original.statement_line(line)), 0) for line in lines]
        scopes = [scope for scope in source.scopes if (file, lines[scope.first]) in functions]
        found += [
            (score, start, e) for score, e in ranked(editor.all_edits, source, scopes, weights.__getitem__)
        ]
    return (start.after(edit) for _, start, edit in sorted(found, key=lambda entry: -entry[0]))
