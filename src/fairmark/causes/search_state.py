"""What the search has found out about one submission so far, and the mends that it has taken."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fairmark.causes import replacements
from fairmark.causes.candidates import Candidate
from fairmark.causes.records import Mend, Suspect
from fairmark.causes.spectrum import Spectrum
from fairmark.causes.trials import Trials
from fairmark.languages.capabilities.tracing import Place
from fairmark.languages.editing.operators import CERTAIN
from fairmark.languages.editing.source import Source
from fairmark.model.files import Files
from fairmark.model.results import MendOrigin, Replacement
from fairmark.model.text import Text

_LONGEST_QUOTE = 40
_ORIGINS: tuple[MendOrigin, ...] = ("classmate", "reference", "operator")


@dataclass(frozen=True)
class _Step:
    mend: Mend
    is_certain: bool


class SearchState:
    def __init__(
        self,
        sources: Mapping[str, Source],
        trials: Trials,
        spectrum: Spectrum,
        failed: Sequence[str],
        passed: Sequence[str],
    ) -> None:
        self.sources, self.trials, self.spectrum = sources, trials, spectrum
        # Traced checks only. Those that a mend has passed leave the one list for the other.
        self.failed, self.passed = list(failed), list(passed)
        self.suspects: list[Suspect] = []
        self._steps: list[_Step] = []

    def start(self, file: str) -> Candidate:
        """The file with the mends so far."""
        return Candidate(file, self._mended(self._taken()).get(file, self.sources[file].data))

    def files_with(self, candidate: Candidate) -> Files:
        return {**self._mended(self._taken()), candidate.file: candidate.data}

    def original_line(self, file: str, line: int) -> int | None:
        return replacements.original_line(file, line, self._taken())

    def replacements_of(self, candidate: Candidate) -> list[Replacement]:
        """Empty if it is too large for a mend, or touches an earlier one."""
        made = replacements.differences(candidate.file, self.start(candidate.file).data, candidate.data)
        moved = [replacements.before_earlier(one, self._taken()) for one in made]
        fits = all(moved) and replacements.size(made) <= replacements.MOST_LINES
        return list(filter(None, moved)) if fits else []

    def reaching(self, candidate: Candidate, keys: Iterable[str]) -> list[str]:
        """The checks that ran a function which it edits, or all if it edits what no failed check called."""
        edited = {self.spectrum.function_at(self._place(one)) for one in self.replacements_of(candidate)}
        is_outside = not edited <= self.spectrum.functions_of(self.failed)
        return [key for key in keys if is_outside or edited & self.spectrum.functions[key]]

    def is_small(self, candidate: Candidate) -> bool:
        """A function that became all another's would prove nothing about the student's."""
        made = self.replacements_of(candidate)
        if not made or all(edit.origin == "operator" for edit in candidate.edits):
            return bool(made)
        source = self.sources[candidate.file]
        lines = {source.line_at(s.start_byte) for s in source.scope_at(made[0].line).statements}
        return len(lines) < 2 or bool(lines - {n for one in made for n in range(one.line, one.through + 1)})

    def place_of(self, candidate: Candidate) -> Place:
        """Where it first differs."""
        first = replacements.differences(candidate.file, self.start(candidate.file).data, candidate.data)[0]
        line = self.original_line(first.file, first.line) or first.line
        return self._place(replace(first, line=line, through=first.through + line - first.line))

    def mended_by(self, candidate: Candidate, keys: Sequence[str]) -> list[str]:
        """The failed checks that really pass with it. Empty unless `keys` do, and nothing breaks."""
        trials, files = self.trials, self.files_with(candidate)
        if not all(trials.passes(files, key) for key in keys):
            return []
        if trials.breaks_any(files, self.reaching(candidate, self.passed)):
            return []
        others = (key for key in self.reaching(candidate, self.failed) if key not in trials.heavy)
        return list(dict.fromkeys([*keys, *(key for key in others if trials.passes(files, key))]))

    def take(self, candidate: Candidate, checks: Collection[str]) -> None:
        mend = self.mend_of(candidate, checks)
        loops = (s for s in self.suspects if s.is_endless_loop and s.checks[0] in checks)
        if (loop := next(loops, None)) and all(one.through < one.line for one in mend.replacements):
            # A step that a loop lacks has no line of its own.
            mend = replace(mend, suspect=replace(loop, checks=tuple(checks), slip=mend.suspect.slip))
        self._steps.append(_Step(mend, all(edit.likelihood >= CERTAIN for edit in candidate.edits)))
        self.failed = [key for key in self.failed if key not in checks]
        self.passed += checks

    def mend_of(self, candidate: Candidate, checks: Collection[str]) -> Mend:
        made, last = self.replacements_of(candidate), candidate.edits[-1]
        quotes = (candidate.written.strip(), last.text.strip())
        is_short = len(candidate.edits) == 1 and all(
            0 < len(q) <= _LONGEST_QUOTE and "\n" not in q for q in quotes
        )
        origin = next(origin for origin in _ORIGINS if any(edit.origin == origin for edit in candidate.edits))
        # Of several slips, one name would mislead.
        slip = last.slip if all(edit.slip == last.slip for edit in candidate.edits) else None
        return Mend(
            self.suspect(checks, self._place(made[0]), slip),
            tuple(made),
            origin,
            *(quotes if is_short else ()),
        )

    def suspect(self, checks: Collection[str], place: Place, slip: Text | None = None) -> Suspect:
        return Suspect(tuple(checks), *place, self.spectrum.name_at(place), slip)

    def mends(self) -> list[Mend]:
        """Those that stand by themselves and do more than fit some checks. The others become suspects."""
        standing: list[Mend] = []
        for step in self._steps:
            mend = step.mend
            if not step.is_certain and self._leaves_the_like_failing(mend):
                self.suspects.append(replace(mend.suspect, slip=None))
            elif self._stands(mend):
                standing.append(mend)
            elif partner := next((other for other in standing if self._stands(_joined(other, mend))), None):
                standing[standing.index(partner)] = _joined(partner, mend)
            else:
                self.suspects.append(mend.suspect)
        return standing

    def _leaves_the_like_failing(self, mend: Mend) -> bool:
        """Whether a check still fails that runs the mended function, and only what the mended checks ran."""
        spectrum, place = self.spectrum, self._place(mend.replacements[0])
        used, is_in_a_function = spectrum.functions_of(mend.suspect.checks), spectrum.name_at(place)
        alike = [
            key
            for key in self.failed
            if (
                spectrum.function_at(place) in spectrum.functions[key]
                if is_in_a_function
                else place in spectrum.lines[key]
            )
            if spectrum.functions[key] <= used
        ]
        return not all(self.trials.passes(self._mended(self._taken()), key) for key in alike)

    def _stands(self, mend: Mend) -> bool:
        files = self._mended(mend.replacements)
        is_small = replacements.size(mend.replacements) <= replacements.MOST_LINES
        return is_small and all(self.trials.passes(files, key) for key in mend.suspect.checks)

    def _taken(self) -> list[Replacement]:
        return [one for step in self._steps for one in step.mend.replacements]

    def _mended(self, made: Sequence[Replacement]) -> dict[str, bytes]:
        return {
            file: replacements.applied(
                self.sources[file].data.decode(), (r for r in made if r.file == file)
            ).encode()
            for file in {one.file for one in made}
        }

    def _place(self, replacement: Replacement) -> Place:
        """What is inserted is blamed on the line after it, unless that lies outside its block."""
        source, line = self.sources[replacement.file], replacement.line
        if replacement.through < line and line > 1:
            following = "".join(source.lines[line - 1 : line])
            if not following.strip(" \t}") or _indent(following) < _indent(replacement.text):
                scope = source.scope_at(line - 1)
                is_beside = scope.name and _indent(replacement.text) <= len(source.margin(scope.node))
                return replacement.file, scope.first if is_beside else line - 1
        return replacement.file, line


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _joined(first: Mend, second: Mend) -> Mend:
    suspect = replace(first.suspect, checks=first.suspect.checks + second.suspect.checks)
    origin = min(first.origin, second.origin, key=_ORIGINS.index)
    return Mend(suspect, first.replacements + second.replacements, origin)
