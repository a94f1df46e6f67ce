"""`@fairmark.generated`, which turns a function that yields answers into a check."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fairmark.kinds.generated.naming import NAME
from fairmark.kinds.pytest.finding import KIND_MARK
from fairmark.model.errors import CourseError

Inputs = Callable[[Any], Mapping[str, Any]]
Script = Callable[..., Iterator[object]]
_listening: list[list["Generated"]] = []


@dataclass(frozen=True)
class Generated:
    script: Script
    inputs: Inputs
    cases: int
    seed: int

    @property
    def place(self) -> str:
        code = inspect.unwrap(self.script).__code__
        return f"{code.co_filename}, {code.co_name}"


def generated(inputs: Inputs, *, cases: int = 50, seed: int = 0) -> Callable[[Script], Callable[[], None]]:
    """Hold whatever the test yields to what it yields with the reference, on `cases` seeded cases.

    `inputs` is given `hypothesis.strategies`, and returns a strategy for each of the test's parameters.
    A list of strategies in place of one is a list of steps, any of which shrinking may leave out.
    """
    if not callable(inputs) or inspect.isgeneratorfunction(inputs):
        raise TypeError(
            'generated() needs a function that gives the strategies, such as lambda st: {"n": st.integers()}'
        )
    if type(cases) is not int or cases < 1 or type(seed) is not int:
        raise ValueError("generated() needs whole numbers for 'seed' and 'cases', and at least one case")

    def decorate(script: Script) -> Callable[[], None]:
        if not inspect.isgeneratorfunction(script):
            raise TypeError(f"{script.__name__} must yield the answers that are to be compared")

        def test() -> None:
            # The cases are played once pytest is done, since each needs fresh student state.
            check = Generated(script, inputs, cases, seed)
            if not _listening:
                raise CourseError(
                    f"{check.place}: this works only as a test that fairmark runs, under no decorator that "
                    "hides it. Run it with: fairmark verify"
                )
            _listening[-1].append(check)

        # Unlike `functools.wraps`, this hides the parameters, which pytest would take for fixtures.
        test.__name__, test.__doc__ = script.__name__, script.__doc__
        vars(test).update(vars(script), **{KIND_MARK: NAME})
        vars(test).pop("__wrapped__", None)
        return test

    return decorate


@contextmanager
def declarations() -> Iterator[list[Generated]]:
    """What the generated tests that are called meanwhile say they are."""
    _listening.append([])
    try:
        yield _listening[-1]
    finally:
        _listening.pop()
