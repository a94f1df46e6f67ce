"""`@fairmark.generated`, which turns a function that yields answers into a check."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from fairmark.attempts.context import current

Inputs = Callable[[Any], Mapping[str, Any]]
Script = Callable[..., Iterator[object]]
_MARK = "fairmark_generated"
_MENTION = re.compile(rb"fairmark.*\bgenerated\b|@generated\b")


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
            current().generated = Generated(script, inputs, cases, seed)

        # Unlike `functools.wraps`, this hides the parameters, which pytest would take for fixtures.
        test.__name__, test.__doc__ = script.__name__, script.__doc__
        vars(test).update(vars(script), **{_MARK: True})
        vars(test).pop("__wrapped__", None)
        return test

    return decorate


def may_have_generated_checks(graders: Path) -> bool:
    return any(_MENTION.search(path.read_bytes()) for path in graders.rglob("*.py"))


def is_generated(test: str, graders: Path) -> bool:
    """Whether that id, from a file that is imported already, is a generated check's."""
    file, _, name = test.partition("::")
    path = str(graders / file)
    modules = (vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType)
    function = next((names.get(name) for names in modules if names.get("__file__") == path), None)
    return type(function) is FunctionType and _MARK in vars(function)
