"""Notes what the reference answers to the checks' calls, and to further calls like them."""

from collections.abc import Mapping
from dataclasses import dataclass

from fairmark.causes.own_sources import OwnSources
from fairmark.causes.prediction import UNCHANGED, Replayer, script_of
from fairmark.causes.records import Examples
from fairmark.causes.trials import Trials
from fairmark.judge.experiments import Bench
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.replaying import Behaviour, Replaying, Script
from fairmark.languages.capabilities.tracing import Tracing
from fairmark.model.checks import CheckRequest

_RUNS = 400
_FURTHER_CALLS = 24
# After so many checks in a row that are no plain calls, the assignment is taken to be of another sort.
_PATIENCE = 12


@dataclass(frozen=True)
class RecordExamples:
    """Conducted on the reference."""

    sources: OwnSources
    requests: Mapping[str, CheckRequest]

    def __call__(self, bench: Bench) -> Examples:
        tracing, replaying = capability(bench.language, Tracing), capability(bench.language, Replaying)
        if not (tracing and replaying):
            return Examples()
        replayer, further = Replayer(bench, replaying, 0), []
        by_check: dict[str, tuple[Script, Behaviour]] = {}
        for file, scripts in self._scripts(
            Trials(bench, tracing, self.sources, self.requests, _RUNS, 0)
        ).items():
            behaviours = replayer.replay(self.sources.texts[file], [UNCHANGED], list(scripts.values()))[0]
            by_check |= dict(zip(scripts, zip(scripts.values(), behaviours, strict=False), strict=False))
            steps = max(script.most_steps for script in scripts.values())
            calls = [call for script in scripts.values() for call in script.calls]
            made = [Script((call,), steps) for call in replaying.variations(calls, _FURTHER_CALLS)]
            further += self._answered(replayer, file, made)
        return Examples(by_check, tuple(further))

    def _scripts(self, trials: Trials) -> dict[str, dict[str, Script]]:
        """By the file whose functions they call, and then by the check."""
        found: dict[str, dict[str, Script]] = {}
        misses = 0
        for key in self.requests:
            if trials.left <= 0 or misses >= _PATIENCE:
                break
            trace = trials.trace(key)
            script = script_of(trace)
            misses = 0 if script else misses + 1
            for file in sorted({file for file, _ in trace.lines}) if script else ():
                if script and all(name.encode() in self.sources.texts[file] for name, _ in script.calls):
                    found.setdefault(file, {})[key] = script
                    break
        return found

    def _answered(
        self, replayer: Replayer, file: str, scripts: list[Script]
    ) -> list[tuple[Script, Behaviour]]:
        """A call on which the reference raises, or never ends, lies outside what was asked for."""
        answers = replayer.replay(self.sources.texts[file], [UNCHANGED], scripts)[0]
        return [(script, one) for script, one in zip(scripts, answers, strict=False) if not one.error]
