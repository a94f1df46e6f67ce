"""Ends a check as soon as it needs what was left out, whatever the student's or the test's code catches."""

import builtins
import sys
from time import thread_time
from types import FunctionType, MethodType
from typing import Any, NoReturn

from fairmark.languages.python.guest import names
from fairmark.languages.python.guest.salvage.syntax import MARKER, Slip
from fairmark.languages.python.guest.server import Server
from fairmark.languages.wire.plain_types import OPERATORS

# A loop with a bare `except` would try for ever.
_MOST_TRIES = 100
_BUILTINS = vars(builtins)
# For each top-level statement that is running, the slips that it has met.
running: list[list[Slip]] = []


class Abandoned(BaseException):
    """The top-level statement that is running cannot go on."""


def ask(message: dict[str, Any]) -> Any:
    server = Server.running
    with server.turn:
        server.overhead_began = thread_time()
        server.send(message)
        return server.receive()["return"]


def spring(slip: Slip) -> NoReturn:
    if running and len(running[-1]) < _MOST_TRIES:
        running[-1].append(slip)
        raise Abandoned
    while True:
        ask({"needs": running[-1][0] if running else slip})


class Traps(dict[str, Any]):
    """One module's `__builtins__`. Python looks here for each name that the module lacks."""

    def __init__(self, namespace: dict[str, Any], slips: list[Slip]) -> None:
        super().__init__(_BUILTINS)
        self.lost: dict[str, Slip] = {}
        self._namespace, self._slips = namespace, slips
        self._own_getattr: Any = None
        namespace["__builtins__"] = self

    def __getitem__(self, name: str) -> Any:
        if name in self.lost:
            spring(self.lost[name])
        try:
            return _BUILTINS[name]
        except KeyError:
            if name == MARKER:
                return self._spring_numbered
            if "*" in self.lost:
                spring(self.lost["*"])
            raise

    def _spring_numbered(self, number: int) -> NoReturn:
        spring(self._slips[number])

    def slip_of(self, function: Any) -> Slip:
        """For a function that stands in the place of one that does not compile."""
        return self._slips[next(value for value in function.__code__.co_consts if type(value) is int)]

    def lose(self, name: str, slip: Slip) -> None:
        self._namespace.pop(name, None)
        self.lost[name] = slip
        if self._namespace.get("__getattr__") != self._read_attribute:
            self._own_getattr = self._namespace.get("__getattr__")
            self._namespace["__getattr__"] = self._read_attribute

    def _read_attribute(self, name: str) -> Any:
        if name not in self.lost:
            if self._own_getattr:
                return self._own_getattr(name)
            raise AttributeError(f"module '{self._namespace['__name__']}' has no attribute '{name}'")
        caller = sys._getframe(1)
        if caller.f_globals is vars(names):
            raise names.Refusal("left_out", slip=self.lost[name])
        if "@pytest_ar" in caller.f_locals:
            return Lost(self.lost[name])
        spring(self.lost[name])


class Lost:
    """What a test file in the sandbox imports in the place of a lost name, so that its other tests run."""

    def __init__(self, slip: Slip) -> None:
        self._slip = slip

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "pytestmark":
            raise AttributeError(name)
        spring(self._slip)


def _spring_own(self: Lost, *args: object, **named: object) -> NoReturn:
    spring(self._slip)


for _operator in {*OPERATORS, "call", "eq", "ne", "bool", "str", "hash", "format", "instancecheck"}:
    setattr(Lost, f"__{_operator}__", _spring_own)


def slip_behind(value: object) -> Slip | None:
    """Even a test that only asks whether a function exists needs that function."""
    if type(value) is Lost:
        return value._slip
    function = value.__func__ if type(value) is MethodType else value
    if type(function) is FunctionType and function.__code__.co_names == (MARKER,):
        traps: Traps = function.__globals__["__builtins__"]
        return traps.slip_of(function)
    return None
