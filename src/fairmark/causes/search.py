"""The search for one submission's faulty lines and their mends. It runs in a judge, beside the sandbox."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from fairmark.causes.beam import Beam, spread
from fairmark.causes.candidates import Candidate, ranked_edits
from fairmark.causes.own_sources import OwnSources
from fairmark.causes.records import Discoveries, Examples, Lead, Mend, Suspect
from fairmark.causes.screen import Replayer, Screen
from fairmark.causes.spectrum import Spectrum
from fairmark.causes.trials import Trials
from fairmark.causes.workings import Workings
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mending import Mending
from fairmark.languages.capabilities.replaying import Replaying
from fairmark.languages.capabilities.tracing import Place, Tracing
from fairmark.languages.editing import slips
from fairmark.languages.editing.donation import Donation
from fairmark.languages.editing.source import Edit
from fairmark.model.checks import CheckRequest

# The budget of one submission: in runs of a small check, and in steps on the screen.
RUNS, SCREENED_STEPS = 360, 36_000_000
_MOST_FAILED, _MOST_PASSED = 20, 30
_MOST_GUESSES, _MOST_BLOCKS = 4, 3
_MOST_SURVIVORS, _MOST_SCOPES = 6, 12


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
        return _Searcher(self, bench, mending, tracing).run() if mending and tracing else Discoveries()


class _Searcher:
    def __init__(self, search: Search, bench: Bench, mending: Mending, tracing: Tracing) -> None:
        self._search, self._bench = search, bench
        self._read = cache(mending.read)
        own = search.sources.without(bench.passed_over)
        self._trials = Trials(bench, tracing, own, search.requests, RUNS, mending.cost_of_a_copy)
        self._asked_classmates = False
        self._leads = [lead for lead in search.leads if not (lead.kind == "blocked" and lead.places)]
        sources = {path: self._read(data) for path, data in own.texts.items()}
        failed, passed = self._trace()
        self._work = Workings(sources, self._trials, Spectrum(self._trials.traces, sources), failed, passed)

    def run(self) -> Discoveries:
        work = self._work
        blocks = [lead for lead in self._search.leads if lead not in self._leads][:_MOST_BLOCKS]
        guesses = tuple(filter(None, map(self._guesses, blocks)))
        settled = self._find_unwritten()
        self._find_loops()
        settled |= self._screen(settled)
        for lead in self._leads:
            if (
                checks := [key for key in lead.checks if key in work.failed and key not in settled]
            ) and self._trials.left > 0:
                self._try_in_turn(replace(lead, checks=tuple(checks)))
        mends = work.mends()
        suspects = [*work.suspects, *filter(None, map(self._by_spectrum, self._leads))]
        return Discoveries(tuple(mends), guesses, tuple(suspects), self._asked_classmates)

    def _trace(self) -> tuple[list[str], list[str]]:
        """Some of each cause's checks, and the passed ones nearest to them, while the budget lasts."""
        each = max(3, _MOST_FAILED // max(1, len(self._leads)))
        ranked = [(n, key, lead) for lead in self._leads for n, key in enumerate(spread(lead.checks, each))]
        failed, passed = [], []
        for _, key, lead in sorted(ranked, key=lambda entry: entry[0])[:_MOST_FAILED]:
            if (
                self._trials.left > RUNS * 0.75
                and self._trials.trace(key, met_a_limit=lead.kind == "limit").lines
            ):
                failed.append(key)
        order = {key: n for n, key in enumerate(self._search.requests)}
        others = self._search.passed if failed else ()
        near = sorted(others, key=lambda key: min(abs(order[key] - order[other]) for other in failed))
        for key in [*near[: _MOST_PASSED // 2], *spread(near[_MOST_PASSED // 2 :], _MOST_PASSED // 2)]:
            if self._trials.left > RUNS * 0.6 and self._trials.trace(key).lines:
                passed.append(key)
        return sorted(failed, key=order.__getitem__), [key for key in passed if key not in self._trials.heavy]

    def _guesses(self, lead: Lead) -> tuple[Mend, ...]:
        """The tests were imported with the code as it is, so only a grade can try code that does not load."""
        file, line = lead.places[-1]
        if not (source := self._work.sources.get(file)):
            return ()
        edits = list(source.syntax_edits(line))
        if not (edits or source.root.has_error):
            ranked = ranked_edits(source, [source.scope_at(line)], lambda n: n == line, ())
            edits = [edit for score, edit in ranked if score > 0.5]
        made = map(self._work.start(file).after, sorted(edits, key=lambda edit: -edit.likelihood))
        likeliest = list({candidate.data: candidate for candidate in made}.values())
        fitting = filter(self._work.replacements_of, likeliest[: 2 * _MOST_GUESSES])
        return tuple(self._work.mend_of(candidate, lead.checks) for candidate in fitting)[:_MOST_GUESSES]

    def _find_unwritten(self) -> set[str]:
        """No small edit mends a function that is not begun."""
        work, found = self._work, set()
        used = set().union(*(work.spectrum.functions[key] for key in work.passed))
        for key in work.failed:
            for file, first in sorted(work.spectrum.functions[key] - used):
                source = work.sources[file]
                if source.is_unwritten(scope := source.scope_at(first)) and scope.statements:
                    line = source.line_at(scope.statements[0].start_byte)
                    work.suspects.append(work.suspect([key], (file, line), slips.NOT_WRITTEN))
                    found.add(key)
        return found

    def _find_loops(self) -> None:
        for key in self._work.failed:
            if key not in self._trials.heavy and (place := self._work.spectrum.endless_loop(key)):
                self._work.suspects.append(replace(self._work.suspect([key], place), is_endless_loop=True))

    def _screen(self, settled: set[str]) -> set[str]:
        """Mends the functions that checks call on plain values. Returns the checks that it has dealt with."""
        work, replaying = self._work, capability(self._bench.language, Replaying)
        screen = Screen(self._search.examples, self._trials.traces)
        targets: dict[tuple[str, frozenset[str]], list[str]] = {}
        for key in (key for key in work.failed if key in screen.scripts and key not in settled):
            if len(files := {file for file, _ in work.spectrum.functions[key]}) == 1:
                called = frozenset(name for name, _ in screen.scripts[key].calls)
                targets.setdefault((files.pop(), called), []).append(key)
        done, left = set(), SCREENED_STEPS
        # Helpers first, since their callers may need nothing else.
        order = sorted(targets, key=lambda t: max(len(work.spectrum.functions[key]) for key in targets[t]))
        for number, target in enumerate(order if replaying else ()):
            assert replaying
            file = target[0]
            keys = [key for key in targets[target] if key in work.failed]
            share = left * 2 // (len(order) - number + 1)
            replayer = Replayer(self._bench, replaying, share)
            if not keys or self._mend_on_screen(file, keys, screen, replayer):
                done.update(keys)
            left -= share - replayer.left
        return done

    def _mend_on_screen(self, file: str, keys: list[str], screen: Screen, replayer: Replayer) -> bool:
        """False if the screen cannot tell these checks' failures."""
        work, trials = self._work, self._trials
        functions = set().union(*(work.spectrum.functions[key] for key in keys))
        guards = [
            key for key in work.passed if key in screen.scripts and functions & work.spectrum.functions[key]
        ]
        beam = Beam(
            screen,
            replayer,
            keys,
            guards,
            lambda c, key: trials.left > 0 and trials.passes(work.files_with(c), key),
        )
        scores = work.spectrum.ochiai(keys, keys, work.passed)
        names = set(map(work.spectrum.name_at, functions))

        def edits_of(candidate: Candidate) -> Iterator[list[Edit]]:
            source = self._read(candidate.data)
            scopes = [scope for scope in source.scopes if scope.name in names]

            def suspicion(line: int) -> float:
                place = file, work.sources[file].statement_line(work.original_line(file, line) or 0)
                return 1 if candidate.edits else 0.3 + scores.get(place, 0)

            def ranked(donations: Sequence[Donation], with_operators: bool) -> list[Edit]:
                return [
                    e
                    for _, e in ranked_edits(
                        source, scopes, suspicion, donations, with_operators=with_operators
                    )
                ]

            if candidate.edits:
                yield ranked((*self._search.from_reference, *self._classmates()), True)
            else:
                yield ranked(self._search.from_reference, True)
                yield ranked(self._classmates(), False)

        survivors = beam.mends(work.start(file), edits_of, self._is_small)
        for _, candidate in zip(range(_MOST_SURVIVORS), survivors, strict=False):
            if mended := self._mended_by(candidate, keys):
                work.take(candidate, mended)
                return True
        if beam.partial:
            work.suspects.append(replace(work.mend_of(beam.partial.candidate, keys).suspect, slip=None))
        return beam.sees_the_failures

    def _is_small(self, candidate: Candidate) -> bool:
        """A function that is all another's would prove nothing about the student's."""
        made = self._work.replacements_of(candidate)
        if not made or all(edit.origin == "operator" for edit in candidate.edits):
            return bool(made)
        source = self._work.sources[candidate.file]
        lines = {source.line_at(s.start_byte) for s in source.scope_at(made[0].line).statements}
        return len(lines) < 2 or bool(lines - {n for one in made for n in range(one.line, one.through + 1)})

    def _mended_by(self, candidate: Candidate, keys: Sequence[str]) -> list[str]:
        """The failed checks that really pass with it. Empty unless `keys` do, and nothing breaks."""
        work, trials, files = self._work, self._trials, self._work.files_with(candidate)
        if not all(trials.passes(files, key) for key in keys):
            return []
        if trials.breaks_any(files, work.reaching(candidate, work.passed)):
            return []
        others = (key for key in work.reaching(candidate, work.failed) if key not in trials.heavy)
        return list(dict.fromkeys([*keys, *(key for key in others if trials.passes(files, key))]))

    def _try_in_turn(self, lead: Lead) -> None:
        """Gives each likely edit a real run, until one mends every failed check that reaches it."""
        work, trials = self._work, self._trials
        keys = sorted(lead.checks, key=lambda key: trials.traces[key].steps)
        # The other causes are left a share.
        floor = trials.left // 4 if set(work.failed) - set(keys) else 0
        best: tuple[Candidate, list[str]] | None = None
        for candidate in self._likeliest(work.spectrum.suspicion(lead, work.failed, work.passed)):
            if trials.left <= floor:
                break
            if self._is_small(candidate) and len(mended := self._mended_by(candidate, keys)) > len(
                best[1] if best else ()
            ):
                best = candidate, mended
                if set(work.reaching(candidate, work.failed)) - trials.heavy <= set(mended):
                    break
                # Another fault may be failing the rest, so a better edit gets only a few more runs.
                floor = max(floor, trials.left - RUNS // 8)
        if best:
            work.take(*best)

    def _likeliest(self, suspicion: Mapping[Place, float]) -> Iterator[Candidate]:
        work = self._work
        ranked = sorted(suspicion, key=lambda place: -suspicion[place])
        functions = list(dict.fromkeys(map(work.spectrum.function_at, ranked)))[:_MOST_SCOPES]
        donations = (*self._search.from_reference, *self._classmates())
        found: list[tuple[float, str, Edit]] = []
        for file in dict.fromkeys(file for file, _ in functions):
            source, original = self._read(work.start(file).data), work.sources[file]
            lines = [work.original_line(file, n) or 0 for n in range(len(source.lines) + 2)]
            weights = [suspicion.get((file, original.statement_line(line)), 0) for line in lines]
            scopes = [scope for scope in source.scopes if (file, lines[scope.first]) in functions]
            found += [(s, file, e) for s, e in ranked_edits(source, scopes, weights.__getitem__, donations)]
        for _, file, edit in sorted(found, key=lambda entry: -entry[0]):
            yield work.start(file).after(edit)

    def _classmates(self) -> tuple[Donation, ...]:
        self._asked_classmates = True
        return self._search.from_classmates

    def _by_spectrum(self, lead: Lead) -> Suspect | None:
        """A line only if it alone ran in every one of these checks and in none that passed."""
        work = self._work
        if not (keys := [key for key in lead.checks if key in work.failed]):
            return None
        scores = work.spectrum.suspicion(replace(lead, checks=tuple(keys)), work.failed, work.passed)
        used = set().union(*(work.spectrum.functions[key] for key in keys))
        scores = {place: score for place, score in scores.items() if work.spectrum.function_at(place) in used}
        top = [place for place, score in scores.items() if score >= 0.7 * max(scores.values())]
        if len(set(map(work.spectrum.function_at, top))) != 1:
            return None
        is_clear = len(top) == 1 and not any(top[0] in work.spectrum.lines[key] for key in work.passed)
        suspect = replace(work.suspect(lead.checks, top[0]), is_weak=True)
        return suspect if is_clear else replace(suspect, line=None)
