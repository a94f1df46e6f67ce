"""Mends functions that checks call on plain values: predictions choose edits, and runs confirm them."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from fairmark.causes.beam import Beam
from fairmark.causes.candidates import Candidate, Editor, ranked
from fairmark.causes.prediction import Predictor, Replayer
from fairmark.causes.records import Examples
from fairmark.causes.search_state import SearchState
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.replaying import Replaying
from fairmark.languages.editing.source import Edit

# The predictor's budget for one submission: about 3,500 edits of a small function.
STEPS = 36_000_000
_MOST_SURVIVORS = 6
# Any line of a function may be at fault, even one that the failed checks never reached.
_LEAST_SUSPICION = 0.3
# A line that lies outside the functions, such as a constant.
_OUTSIDE = 0.1


def mend_by_prediction(
    state: SearchState, editor: Editor, bench: Bench, examples: Examples, settled: Collection[str]
) -> set[str]:
    """Returns the checks for which nothing more is worth trying."""
    if not (replaying := capability(bench.language, Replaying)):
        return set()
    predictor, functions = Predictor(examples, state.trials.traces), state.spectrum.functions
    targets: dict[tuple[str, frozenset[str]], list[str]] = {}
    for key in (key for key in state.failed if key in predictor.scripts and key not in settled):
        if len(files := {file for file, _ in functions[key]}) == 1:
            called = frozenset(name for name, _ in predictor.scripts[key].calls)
            targets.setdefault((files.pop(), called), []).append(key)
    done, left = set(), STEPS
    # Helpers first, since their callers may need nothing else.
    order = sorted(targets.items(), key=lambda target: len(state.spectrum.functions_of(target[1])))
    for number, ((file, _), checks) in enumerate(order):
        keys, share = [key for key in checks if key in state.failed], left * 2 // (len(order) - number + 1)
        replayer = Replayer(bench, replaying, share)
        if keys and _mend(state, editor, file, keys, predictor, replayer):
            done.update(keys)
        left -= share - replayer.left
    return done


def _mend(
    state: SearchState, editor: Editor, file: str, keys: list[str], predictor: Predictor, replayer: Replayer
) -> bool:
    """False if the checks mind something that their calls do not show."""

    def really_passes(candidate: Candidate, key: str) -> bool:
        return state.trials.left > 0 and state.trials.passes(state.files_with(candidate), key)

    used = state.spectrum.functions_of(keys)
    guards = [
        key for key in state.passed if key in predictor.scripts and used & state.spectrum.functions[key]
    ]
    beam = Beam(predictor, replayer, keys, guards, really_passes)
    survivors = beam.mends(state.start(file), partial(_edits, state, editor, keys), state.is_small)
    for candidate in islice(survivors, _MOST_SURVIVORS):
        if mended := state.mended_by(candidate, keys):
            state.take(candidate, mended)
            return True
    # An edit that mends only some of the checks is seldom at the faulty line.
    if near := beam.too_large:
        slip = near.edits[0].slip if len(near.edits) == 1 else None
        state.suspects.append(state.suspect(keys, state.place_of(near), slip))
    return beam.sees_the_failures


def _edits(state: SearchState, editor: Editor, keys: list[str], candidate: Candidate) -> Iterator[list[Edit]]:
    """Classmates are asked only when no single edit of another origin will do."""
    file, source = candidate.file, editor.read(candidate.data)
    names = set(map(state.spectrum.name_at, state.spectrum.functions_of(keys)))
    scopes = [scope for scope in source.scopes if scope.name in names or not scope.name]
    scores = {} if candidate.edits else state.spectrum.ochiai(keys, keys, state.passed)

    def suspicion(line: int) -> float:
        known = scores.get(
            (file, state.sources[file].statement_line(state.original_line(file, line) or 0)), 0
        )
        return _LEAST_SUSPICION + known if source.scope_at(line).name else _OUTSIDE

    for edits_of in [editor.all_edits] if candidate.edits else [editor.own_edits, editor.classmates_edits]:
        yield [edit for _, edit in ranked(edits_of, source, scopes, suspicion)]
