"""Ranks lines by which passing and failing checks ran them, and by what the failures themselves point at."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from fairmark.causes.records import Lead
from fairmark.languages.capabilities.tracing import Place, Trace
from fairmark.languages.editing.source import Source

# Raising Ochiai's measure to this power makes a line's rank count for more than an edit's likelihood.
_SHARPNESS = 3
_RAISED_HERE, _ON_THE_STACK, _CALLED_LAST = 4, 2, 2


class Spectrum:
    def __init__(self, traces: Mapping[str, Trace], sources: Mapping[str, Source]) -> None:
        self._sources = sources
        self._traces = traces
        self.lines = {
            key: {(file, sources[file].statement_line(line)) for file, line in trace.lines}
            for key, trace in traces.items()
        }
        scopes = {place: self.function_at(place) for place in set().union(*self.lines.values())}
        # Loading a file runs the first line of each function in it, which is no use of the function.
        self.functions = {
            key: {scopes[place] for place in lines if scopes[place][1] != place[1] and self.name_at(place)}
            for key, lines in self.lines.items()
        }

    def functions_of(self, keys: Iterable[str]) -> set[Place]:
        return {function for key in keys for function in self.functions[key]}

    def function_at(self, place: Place) -> Place:
        """A function is known by its file and its first line."""
        return place[0], self._sources[place[0]].scope_at(place[1]).first

    def name_at(self, place: Place) -> str:
        return self._sources[place[0]].scope_at(place[1]).name

    def ochiai(
        self, checks: Collection[str], failed: Collection[str], passed: Collection[str]
    ) -> dict[Place, float]:
        """For each line that one of `checks` ran, from 0 to 1."""
        own, bad, good = (
            Counter(place for key in keys for place in self.lines[key]) for keys in (checks, failed, passed)
        )
        return {
            place: own[place] / len(checks) * bad[place] / math.sqrt(len(failed) * (bad[place] + good[place]))
            for place in sorted(own)
        }

    def suspicion(self, lead: Lead, failed: Collection[str], passed: Collection[str]) -> dict[Place, float]:
        # The one measure is right if all fail for one fault, and the other if these have their own.
        alone = self.ochiai(lead.checks, lead.checks, passed)
        scores = {p: score + alone[p] / 2 for p, score in self.ochiai(lead.checks, failed, passed).items()}
        top = max(scores.values(), default=1)
        stack = [(f, self._sources[f].statement_line(n)) for f, n in lead.places if f in self._sources]
        functions = set(map(self.function_at, stack))
        return {
            place: (score / top) ** _SHARPNESS
            * (
                _RAISED_HERE
                if place in stack[-1:]
                else _ON_THE_STACK
                if self.function_at(place) in functions
                else 1
            )
            * (_CALLED_LAST if self.name_at(place) in lead.called else 1)
            for place, score in scores.items()
        }

    def with_guards(self, suspicion: Mapping[Place, float]) -> dict[Place, float]:
        """A line that only failing checks ran may be right, and the condition that let them in be wrong."""
        found = dict(suspicion)
        for (file, line), score in suspicion.items():
            if (guard := self._sources[file].guards.get(line)) and (file, guard) in found:
                found[file, guard] = max(found[file, guard], score)
        return found

    def endless_loop(self, key: str) -> Place | None:
        """Of the loops that still went round when the check was stopped, the outermost did so least."""
        late = self._traces[key].late
        going = [place for place in sorted(late) if late[place] > 2 and self._begins_a_loop(place)]
        return min(going, key=late.__getitem__, default=None)

    def _begins_a_loop(self, place: Place) -> bool:
        source = self._sources[place[0]]
        loops = (node for node in source.scope_at(place[1]).nodes if node.type in source.loop_types)
        return any(source.line_at(node.start_byte) == place[1] for node in loops)
