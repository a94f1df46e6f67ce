"""Searches for up to three edits that together mend a function, by what the predictor predicts."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from fairmark.causes.candidates import Candidate
from fairmark.causes.prediction import UNCHANGED, Predictor, Replayer, returns_alike
from fairmark.languages.capabilities.replaying import Behaviour
from fairmark.languages.editing.source import Edit

# For one, two and three edits: how many of the results are edited further, and how many edits each file gets.
_ROUNDS = ((5, 700), (3, 350), (0, 175))
_BATCH, _MOST_FOLLOWED_UP = 175, 40
_MOST_TARGETS, _MOST_GUARDS, _MOST_LEARNT = 6, 10, 8
# The share of further calls that a mend may leave wrong: another fault may lie where no check looks.
_TOLERATED = 0.1
_ENDLESS = Behaviour((), "", "endless")


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    likelihood: float
    behaviours: tuple[Behaviour, ...]
    # Mean nearness on the failed checks, and how many of them it mends.
    nearness: float
    mended: int
    broken: int
    # The further calls on which it differs from the reference, by their numbers.
    unlike: frozenset[int]


class Beam:
    def __init__(
        self,
        predictor: Predictor,
        replayer: Replayer,
        failed: Sequence[str],
        passed: Sequence[str],
        really_passes: Callable[[Candidate, str], bool],
    ) -> None:
        self._predictor, self._replayer, self._really_passes = predictor, replayer, really_passes
        self._failed, self._passed = spread(failed, _MOST_TARGETS), spread(passed, _MOST_GUARDS)
        called = {name for key in failed for name, _ in predictor.scripts[key].calls}
        self._further = [
            (script, right) for script, right in predictor.further if script.calls[0][0] in called
        ]
        self._wrong: set[tuple[str, Behaviour]] = set()
        self._start: Scored | None = None
        # What would mend it by operators alone, in more lines than a mend may have.
        self.too_large: Candidate | None = None
        # False if the checks mind something that their calls do not show.
        self.sees_the_failures = False

    def mends(
        self,
        start: Candidate,
        edits_of: Callable[[Candidate], Iterator[list[Edit]]],
        fits: Callable[[Candidate], bool],
    ) -> Iterator[Candidate]:
        """Those predicted to pass, the best first. `edits_of` gives lists that are to be tried in turn."""
        self._start = self._begin(start)
        self.sees_the_failures = not self._start.mended
        parents = [self._start] if self._start.mended < len(self._failed) else []
        for width, count in _ROUNDS:
            found: list[Scored] = []
            for batch in self._batches(parents, count, edits_of):
                found += batch
                exact = [one.candidate for one in batch if self._is_mend(one) and not one.unlike]
                yield from filter(fits, sorted(exact, key=_plausibility, reverse=True))
                own = (one for one in exact if all(edit.origin == "operator" for edit in one.edits))
                self.too_large = self.too_large or next((one for one in own if not fits(one)), None)
            nearly = sorted(
                (one for one in found if self._is_mend(one) and one.unlike), key=lambda one: len(one.unlike)
            )
            yield from filter(fits, (one.candidate for one in nearly))
            # A check may take another answer than the one that passed it, such as 3.0 for 3.
            bold = [one.candidate for one in found if one.broken and self._is_mend(replace(one, broken=0))]
            if single := [candidate for candidate in bold if len(candidate.edits) == 1 and fits(candidate)]:
                yield max(single, key=_plausibility)
            found.sort(key=lambda one: -self._promise(one))
            distinct: dict[tuple[Behaviour, ...], Scored] = {}
            for one in found:
                if len(distinct) < width and one.behaviours not in distinct and fits(one.candidate):
                    distinct[one.behaviours] = one
            parents = list(distinct.values())

    def _batches(
        self, parents: list[Scored], count: int, edits_of: Callable[[Candidate], Iterator[list[Edit]]]
    ) -> Iterator[list[Scored]]:
        for parent in parents:
            for edits in edits_of(parent.candidate) if self._replayer.left > 0 else ():
                for first in range(0, min(len(edits), count), _BATCH):
                    if self._replayer.left > 0:
                        yield self._scored(parent, edits[:count][first : first + _BATCH])

    def _begin(self, start: Candidate) -> Scored:
        predictor, wrong = self._predictor, []
        for key in (*self._failed, *self._passed):
            behaviour = self._alone(start, key)
            if key in self._passed:
                predictor.learn(key, behaviour, None)
            elif key in predictor.right:
                predictor.learn(key, predictor.right[key], behaviour)
            self._wrong |= {(key, behaviour)} if key in self._failed else set()
            wrong.append(behaviour)
        further = self._replayer.replay(start.data, [UNCHANGED], [script for script, _ in self._further])[0]
        return self._score(start, 1, [*wrong, *(further or [_ENDLESS] * len(self._further))])

    def _alone(self, candidate: Candidate, key: str) -> Behaviour:
        return next(
            iter(self._replayer.replay(candidate.data, [UNCHANGED], [self._predictor.scripts[key]])[0]),
            _ENDLESS,
        )

    def _scored(self, parent: Scored, edits: list[Edit]) -> list[Scored]:
        """The failed checks are replayed for all, and the rest only for the edits that do best on those."""
        predictor, data, count = self._predictor, parent.candidate.data, len(self._failed)
        answers = self._replayer.replay(data, edits, [predictor.scripts[key] for key in self._failed])
        before = list(parent.behaviours[:count])
        changed = [(edit, one) for edit, one in zip(edits, answers, strict=True) if one and one != before]
        self._learn(parent, changed)
        changed.sort(key=lambda entry: -self._nearness(entry[1]) - 0.3 * entry[0].likelihood)
        changed = changed[:_MOST_FOLLOWED_UP]
        scripts = [
            *(predictor.scripts[key] for key in self._passed),
            *(script for script, _ in self._further),
        ]
        rest = self._replayer.replay(data, [edit for edit, _ in changed], scripts)
        return [
            self._score(parent.candidate.after(edit), parent.likelihood * edit.likelihood, first + more)
            for (edit, first), more in zip(changed, rest, strict=True)
            if len(more) == len(scripts)
        ]

    def _learn(self, parent: Scored, changed: list[tuple[Edit, list[Behaviour]]]) -> None:
        """Without a reference, a real run of one edit tells of every edit that behaves alike."""
        for position, key in enumerate(self._failed):
            alike = {one[position]: edit for edit, one in reversed(changed) if not one[position].error}
            untried = [(edit, one) for one, edit in alike.items() if (key, one) not in self._wrong]
            for edit, behaviour in sorted(untried, key=lambda entry: -entry[0].likelihood)[:_MOST_LEARNT]:
                if key in self._predictor.right:
                    break
                if self._really_passes(parent.candidate.after(edit), key):
                    self._predictor.learn(
                        key, behaviour, self._start.behaviours[position] if self._start else None
                    )
                self._wrong.add((key, behaviour))

    def _nearness(self, behaviours: Sequence[Behaviour]) -> float:
        return sum(map(self._predictor.nearness, self._failed, behaviours)) / len(self._failed)

    def _score(self, candidate: Candidate, likelihood: float, behaviours: list[Behaviour]) -> Scored:
        guards, further = behaviours[len(self._failed) :], behaviours[len(self._failed) + len(self._passed) :]
        return Scored(
            candidate,
            likelihood,
            tuple(behaviours),
            self._nearness(behaviours),
            mended=sum(map(self._predictor.is_right, self._failed, behaviours)),
            broken=len(self._passed) - sum(map(self._predictor.is_right, self._passed, guards)),
            unlike=frozenset(
                n for n, one in enumerate(further) if not returns_alike(one, self._further[n][1])
            ),
        )

    def _is_mend(self, one: Scored) -> bool:
        """One that fits the checks, and differs from the reference on other calls, only fits the checks."""
        assert self._start
        before = self._start.unlike
        is_general = one.unlike <= before and len(one.unlike) <= _TOLERATED * len(self._further)
        return one.mended == len(self._failed) and not one.broken and is_general

    def _promise(self, one: Scored) -> float:
        further = len(one.unlike) / max(1, len(self._further))
        return (
            one.nearness
            - one.broken / max(1, len(self._passed)) / 2
            - further
            + math.sqrt(one.likelihood) * 0.8
        )


def _plausibility(candidate: Candidate) -> float:
    """Of two mends, the smaller says more about the fault, and an operator's can be named."""
    last = candidate.edits[-1]
    lines = max(text.rstrip("\n").count("\n") for text in (last.text, candidate.written))
    return last.likelihood * 0.6**lines * (1 if last.origin == "operator" else 0.3)


def spread(keys: Sequence[str], count: int) -> list[str]:
    """At most `count` of them, evenly apart."""
    return list(dict.fromkeys(keys[n * len(keys) // count] for n in range(count if keys else 0)))
