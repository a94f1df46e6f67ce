"""What a test has changed around the student's code: library members, the environment, seeds, log levels."""

import builtins
import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fairmark.boundary.libraries import library_name
from fairmark.boundary.surroundings.needs import Needs
from fairmark.boundary.surroundings.output import tests_stream
from fairmark.languages.wire.library_state import ABSENT, random_state, set_member, shield

_T = TypeVar("_T")
# A module, a class in it or nothing, and a member's name.
Place = tuple[str, str, str]
# Ends the name of a variable or module that only the student's code knows of.
IN_THE_SANDBOX = " (in the sandbox)"
# These reach the student's code as text, in any language.
_STREAMS = [("sys", "", name) for name in ("stdin", "stdout", "stderr")]


@dataclass(frozen=True)
class Snapshot:
    """How the surroundings differ from a new host's. An empty replacement removes the member."""

    patches: dict[Place, tuple[object, ...]] = field(default_factory=dict)
    variables: dict[str, str | None] = field(default_factory=dict)
    folder: str = ""
    recursion_limit: int = 0
    random_states: dict[str, object] = field(default_factory=dict)
    log_levels: dict[str, int] = field(default_factory=dict)
    # The standard streams that the test has replaced, to read what is printed.
    captured: tuple[str, ...] = ()


UNCHANGED = Snapshot()


@dataclass
class _Watch:
    owner: object
    name: str
    original: object
    # What the test has put there, and what the test files left there when they were imported.
    value: object
    resting: object


class Surroundings:
    """Patches are in force only while the test's own code runs, so that they never reach the judge's."""

    def __init__(self, needs: Needs) -> None:
        self.needs = needs
        self.own_environment = self._resting_environment = dict(os.environ) if needs.process else {}
        # Set by name, so the host gets them even if the instructor's environment has the same value.
        self.named_variables: dict[str, str] = {}
        self.recursion_limit = self._resting_limit = 0
        self._folder = os.getcwd() if needs.process else ""
        self._watches: dict[Place, _Watch] = {}
        self._in_force = False
        self._random_states: dict[str, object] = {}
        # Whether the student's code may draw from the test's generators, so that every draw matters.
        self.shares_random = False
        self._own_streams = {name: getattr(sys, name) for name in ("stdout", "stderr")}
        # Each takes back something that the student's code did in this check.
        self.undoings: list[Callable[[], object]] = []

    def watch(self, owner: Any, name: str) -> None:
        """Call it before the member is changed. Only a library's members matter to a host."""
        home = library_name(owner)
        if home is None or (place := (*home, name)) in self._watches or place in _STREAMS:
            return
        if owner is builtins:
            shield(owner, name)
        original = vars(owner).get(name, ABSENT)
        self._watches[place] = _Watch(owner, name, original, original, original)

    def seeded(self, module: str) -> None:
        self._random_states[module] = None

    def drawn(self, module: str) -> object:
        """Take a generator's present state as known to the host, and return it."""
        self._random_states[module] = state = random_state(module)
        return state

    def run(self, action: Callable[[], _T], *, patched: bool) -> _T:
        before = self._switch(patched)
        try:
            return action()
        finally:
            self._switch(before)

    def imported(self) -> None:
        """Every check starts from what the test files have set up by now."""
        for watch in self._watches.values():
            watch.resting = watch.value
        self._resting_limit = self.recursion_limit
        if self.needs.process:
            self._resting_environment = dict(os.environ)

    def reset(self) -> None:
        while self.undoings:
            self.undoings.pop()()
        for watch in self._watches.values():
            watch.value = watch.resting
        self._random_states.clear()
        self.named_variables.clear()
        self.recursion_limit = self._resting_limit
        if self.needs.process and os.environ != self._resting_environment:
            os.environ.clear()
            os.environ.update(self._resting_environment)

    def snapshot(self) -> Snapshot:
        captured: tuple[str, ...] = ()
        if sys.stdout is not self._own_streams["stdout"] or sys.stderr is not self._own_streams["stderr"]:
            captured = tuple(name for name, own in self._own_streams.items() if tests_stream(name) is not own)
        if self.shares_random:
            for module in ("random", "numpy.random"):
                if module in sys.modules:
                    self._random_states.setdefault(module, None)
        if not (captured or self._watches or self._random_states or self.needs.process or self.needs.logs):
            return UNCHANGED
        for module, state in self._random_states.items():
            if state is None or (self.shares_random and state != random_state(module)):
                self.drawn(module)
        patches: dict[Place, tuple[object, ...]] = {
            place: () if watch.value is ABSENT else (watch.value,)
            for place, watch in self._watches.items()
            if watch.value is not watch.original
        }
        return Snapshot(
            patches,
            self._variables() if self.needs.process else {},
            self.other_folder(),
            self.recursion_limit,
            dict(self._random_states),
            _log_levels() if self.needs.logs else {},
            captured,
        )

    def _switch(self, patched: bool) -> bool:
        before, self._in_force = self._in_force, patched
        if before != patched:
            for watch in self._watches.values():
                if before:
                    watch.value = vars(watch.owner).get(watch.name, ABSENT)
                set_member(watch.owner, watch.name, watch.value if patched else watch.original)
        return before

    def _variables(self) -> dict[str, str | None]:
        now, own = dict(os.environ), self.own_environment
        changed = {
            name: value
            for name, value in now.items()
            if (value != own.get(name) or value == self.named_variables.get(name))
            and not name.startswith("PYTEST_")
            and not name.endswith(IN_THE_SANDBOX)
        }
        return {**changed, **dict.fromkeys(own.keys() - now.keys())}

    def other_folder(self) -> str:
        try:
            folder = os.getcwd()
        except OSError:
            return ""
        return folder if self.needs.process and folder != self._folder else ""


def _log_levels() -> dict[str, int]:
    loggers = {"": logging.root, **logging.root.manager.loggerDict}
    return {name: found.level for name, found in loggers.items() if isinstance(found, logging.Logger)}
