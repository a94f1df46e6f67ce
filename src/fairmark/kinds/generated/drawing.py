"""Draws a check's inputs from its strategies, and has Hypothesis simplify their values."""

import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from fairmark.cache_folder import cache_folder
from fairmark.kinds.generated import values
from fairmark.kinds.generated.declaring import Generated
from fairmark.kinds.generated.provider import BACKEND, SeededProvider
from fairmark.model.errors import CourseError

Inputs = dict[str, Any]
VERSION: str = hypothesis.__version__
# Strategies that have fewer values than there are cases to be are given up on after this many draws for each.
_DRAWS_PER_CASE = 5

set_hypothesis_home_dir(cache_folder() / "hypothesis")


class Drawer:
    def __init__(self, check: Generated, test: str) -> None:
        self._check = check
        self._seed = f"{check.seed} {test}"
        self._described = _validated(check, check.inputs(strategies))
        self.steps = tuple(name for name, each in self._described.items() if type(each) is list)
        sources = [s for each in self._described.values() for s in (each if type(each) is list else [each])]
        self.simplifies = any(isinstance(source, SearchStrategy) for source in sources)

    def draw(self) -> dict[int, Inputs]:
        """Different inputs, by the number of the draw that gave them."""
        found: dict[str, tuple[int, Inputs]] = {}
        numbers = iter(range(1, 1 << 62))

        @strategies.composite
        def case(draw: strategies.DrawFn) -> tuple[int, Inputs]:
            number = next(numbers)
            drawn: dict[str, Any] = {}
            for name, described in self._described.items():
                drawn[name] = [] if type(described) is list else None
                for index, source in enumerate(described) if type(described) is list else [(None, described)]:
                    SeededProvider.random.seed(f"{self._seed} {number} {name} {index}")
                    value = draw(source if isinstance(source, SearchStrategy) else source(drawn[name]))
                    drawn[name] = value if index is None else [*drawn[name], value]
            return number, {name: self._encoded(value) for name, value in drawn.items()}

        def keep(drawn: tuple[int, Inputs]) -> None:
            # Hypothesis makes the first draw itself, as the simplest of all. Its steps would all be alike.
            if drawn[0] > 1 or not self.steps:
                found.setdefault(values.text_of(drawn[1]), drawn)
            if len(found) == self._check.cases:
                raise _Enough

        test = hypothesis.given(case())(keep)
        with contextlib.suppress(_Enough):
            hypothesis.seed(0)(_settings(self._check.cases * _DRAWS_PER_CASE + 1)(test))()
        return dict(found.values())

    def simplified(
        self, number: int, inputs: Inputs, kept: Mapping[str, Sequence[int]], fails: Callable[[Inputs], bool]
    ) -> Inputs:
        """`kept` says which steps of that draw are left. Those made from earlier steps stay as they are."""

        def again(draw: strategies.DrawFn, name: str, index: int | None, source: Any) -> Any:
            SeededProvider.random.seed(f"{self._seed} {number} {name} {index}")
            return self._encoded(draw(source))

        @strategies.composite
        def case(draw: strategies.DrawFn) -> Inputs:
            drawn = {}
            for name, described in self._described.items():
                if type(described) is not list:
                    drawn[name] = again(draw, name, None, described)
                    continue
                steps = [
                    again(draw, name, index, described[index])
                    if isinstance(described[index], SearchStrategy)
                    else step
                    for index, step in zip(kept[name], inputs[name]["list"], strict=True)
                ]
                drawn[name] = {"list": steps}
            return drawn

        settings = _settings(2, hypothesis.Phase.shrink)
        try:
            return hypothesis.find(case(), fails, settings=settings, random=Random(0))
        except NoSuchExample:
            return inputs

    def _encoded(self, value: object) -> Any:
        try:
            return values.encode(value)
        except values.NotData as error:
            raise CourseError(
                f"{self._check.place}: a strategy gives a {error}, which cannot be recorded. "
                "Draw numbers, text and collections of them, and build the objects in the test."
            ) from None


class _Enough(BaseException):
    """Hypothesis lets it through, and takes it for no failure."""


def _settings(examples: int, *phases: hypothesis.Phase) -> hypothesis.settings:
    return hypothesis.settings(
        backend=BACKEND,
        max_examples=examples,
        phases=(hypothesis.Phase.generate, *phases),
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


def _validated(check: Generated, described: object) -> Mapping[str, Any]:
    names = list(inspect.signature(check.script).parameters)
    if not isinstance(described, Mapping) or set(described) != set(names) or not names:
        raise CourseError(
            f"{check.place}: its inputs must be a dict with one key for each of its parameters "
            f"({', '.join(names) or 'it has none'}). A generated check takes no fixtures, and is in no class."
        )
    for name, entry in described.items():
        are_steps = type(entry) is list and all(isinstance(s, SearchStrategy) or callable(s) for s in entry)
        if not (are_steps or isinstance(entry, SearchStrategy)):
            raise CourseError(
                f"{check.place}: the input '{name}' must be a strategy, such as st.integers(0, 9), "
                "or a list that has a strategy for each step."
            )
    return described
