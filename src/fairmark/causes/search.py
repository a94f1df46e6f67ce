"""The search for one submission's faulty lines and their mends. It runs in a judge, beside the sandbox."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairmark.causes import suspects
from fairmark.causes.beam import spread
from fairmark.causes.candidates import Editor
from fairmark.causes.guesses import guess
from fairmark.causes.mending_by_prediction import mend_by_prediction
from fairmark.causes.mending_by_runs import mend_by_runs
from fairmark.causes.own_sources import OwnSources
from fairmark.causes.records import Discoveries, Examples, Lead
from fairmark.causes.search_state import SearchState
from fairmark.causes.spectrum import Spectrum
from fairmark.causes.trials import Trials
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.capabilities.tracing import Tracing
from fairmark.languages.editing.donation import Donation
from fairmark.model.checks import CheckRequest

# The budget of one submission, in runs of a small check.
RUNS = 360
# How many checks are traced, and the share of the budget that may go on the failed ones and on all.
_MOST_FAILED, _MOST_PASSED = 20, 30
_FOR_FAILED, _FOR_TRACING = 0.25, 0.4
_MOST_GUESSED = 4


@dataclass(frozen=True)
class Search:
    sources: OwnSources
    requests: Mapping[str, CheckRequest]
    # The one with the most checks first.
    leads: tuple[Lead, ...]
    passed: tuple[str, ...]
    examples: Examples
    from_reference: tuple[Donation, ...]
    from_classmates: tuple[Donation, ...]

    def __call__(self, bench: Bench) -> Discoveries:
        mending, tracing = capability(bench.language, Mending), capability(bench.language, Tracing)
        if not (mending and tracing):
            return Discoveries()
        blocks = [lead for lead in self.leads if lead.kind == "blocked" and lead.places]
        leads = [lead for lead in self.leads if lead not in blocks]
        misprints = list(dict.fromkeys(one for lead in leads for one in lead.misprints))[:_MOST_FAILED]
        editor = Editor(mending, self.from_reference, self.from_classmates, misprints)
        own = self.sources.without(bench.passed_over)
        own = own.without([path for path, data in own.texts.items() if not editor.read(data).is_tractable])
        sources = {path: editor.read(data) for path, data in own.texts.items()}
        trials = Trials(bench, tracing, own, self.requests, RUNS, mending.cost_of_a_copy)
        failed, passed = self._trace(leads, trials)
        state = SearchState(sources, trials, Spectrum(trials.traces, sources), failed, passed)

        guessed = [lead for lead in self.leads if lead in blocks or lead.kind == "missing"][:_MOST_GUESSED]
        guesses = tuple(filter(None, (guess(lead, state, editor) for lead in guessed)))
        state.suspects += suspects.unwritten(state)
        # A function that is not begun leaves nothing to try, and a guess is likelier than any other edit.
        settled = {
            key for one in (*state.suspects, *(mends[0].suspect for mends in guesses)) for key in one.checks
        }
        state.suspects += suspects.endless_loops(state)
        settled |= mend_by_prediction(state, editor, bench, self.examples, settled)
        mend_by_runs(state, editor, leads, settled)
        mends = state.mends()
        state.suspects += filter(None, (suspects.by_coverage(state, lead) for lead in leads))
        return Discoveries(tuple(mends), guesses, tuple(state.suspects), editor.has_asked_classmates)

    def _trace(self, leads: Sequence[Lead], trials: Trials) -> tuple[list[str], list[str]]:
        """Some of each cause's checks, and the passed ones nearest to them, while the budget lasts."""
        each = max(3, _MOST_FAILED // max(1, len(leads)))
        turns = [(n, key, lead) for lead in leads for n, key in enumerate(spread(lead.checks, each))]
        failed, passed = [], []
        for _, key, lead in sorted(turns, key=lambda turn: turn[0])[:_MOST_FAILED]:
            if (
                trials.left > RUNS * (1 - _FOR_FAILED)
                and trials.trace(key, met_a_limit=lead.kind == "limit").lines
            ):
                failed.append(key)
        order, half = {key: n for n, key in enumerate(self.requests)}, _MOST_PASSED // 2
        near = sorted(
            self.passed if failed else (), key=lambda key: min(abs(order[key] - order[f]) for f in failed)
        )
        for key in [*near[:half], *spread(near[half:], half)]:
            if trials.left > RUNS * (1 - _FOR_TRACING) and trials.trace(key).lines:
                passed.append(key)
        return sorted(failed, key=order.__getitem__), [key for key in passed if key not in trials.heavy]
