"""Carries out what a host asks of the objects that the test has lent it."""

import sys
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.boundary.hosts import lending
from fairmark.boundary.hosts.judge_codec import JudgeCodec
from fairmark.boundary.libraries import is_mock
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.surroundings.output import tests_stream
from fairmark.model import faults
from fairmark.model.results import Frame

# `functools.wraps` asks for these, and does without them.
_PROBED = ("__qualname__", "__annotations__", "__type_params__")
# The types of each request's arguments. `object` marks the lent one, and None takes anything.
_SHAPES: dict[str, tuple[type | None, ...]] = {
    "call": (object, tuple, tuple),
    "getattr": (object, str),
    "setattr": (object, str, None),
    "delattr": (object, str),
    "operate": (str, object),
}
_MEMBER_ACTIONS: dict[str, Any] = {"getattr": getattr, "setattr": setattr, "delattr": delattr}


class _LentAwaitable:
    """One of the test's awaitables, which the student's code waits for."""

    def __init__(self, awaitable: Any) -> None:
        self._steps = awaitable.__await__()
        self._blocker: Any = None

    def advance(self) -> tuple[object, ...]:
        """The result in a tuple, or an empty one while there is none."""
        if self._blocker is None or self._blocker.done():
            try:
                self._blocker = next(self._steps)
            except StopIteration as end:
                return (end.value,)
            if self._blocker is not None:
                # What a task does when it takes charge of a future.
                self._blocker._asyncio_future_blocking = False
        return ()


class Callbacks:
    def __init__(self, codec: JudgeCodec, attempt: Attempt) -> None:
        self._codec = codec
        self._attempt = attempt
        self._graders = attempt.examination.assignment.graders
        self._awaited: dict[int, _LentAwaitable] = {}
        # The members that the student's code gave to lent objects, by the object's id.
        self._added: set[tuple[int, str]] = set()
        # Whether the student's code was told that a member is not there, though it is.
        self.has_denied = False

    def serve(self, action: object, args: list[Any], frames: tuple[Frame, ...]) -> object:
        if action == "read":
            return _read_line(frames)
        if not self._is_well_formed(action, args):
            raise faults.garbled()
        if action == "call":
            return args[0](*args[1], **dict(args[2]))
        if action == "operate":
            return self._operate(*args)
        target, name = args[:2]
        if action == "setattr" and lending.may_add(target, name, self._graders):
            self._added.add((id(target), name))
        if (id(target), name) not in self._added:
            self._require_allowed(target, name, writing=action != "getattr")
        return _MEMBER_ACTIONS[str(action)](*args)

    def _is_well_formed(self, action: object, args: list[Any]) -> bool:
        shape = _SHAPES.get(action) if type(action) is str else None
        if shape is None or len(args) < len(shape) or (len(args) > len(shape) and action != "operate"):
            return False
        return all(
            self._codec.is_lent(value) if kind is object else kind in (None, type(value))
            for kind, value in zip(shape, args, strict=False)
        )

    def _operate(self, name: str, target: Any, *operands: object) -> object:
        if name in ("eq", "ne") and self._codec.mirrors:
            # The host tries the other operand itself.
            return getattr(type(target), f"__{name}__")(target, *operands)
        if name != "await" or not hasattr(type(target), "__await__"):
            return lending.operate(name, target, operands, self._graders)
        if id(target) not in self._awaited:
            self._awaited[id(target)] = _LentAwaitable(target)
        if done := self._awaited[id(target)].advance():
            del self._awaited[id(target)]
        return done

    def _require_allowed(self, target: object, name: str, writing: bool) -> None:
        if lending.may_use(target, name, self._graders, writing=writing):
            return
        # A right solution may want an ordinary member that the reference does without.
        is_fair = self._attempt.examination.is_reference or not lending.is_secret(target, name, self._graders)
        if is_fair and not name.startswith("__") and name in dir(target):
            raise unsupported(self._attempt, f"the member '{name}' of its own {type(target).__name__}")
        self.has_denied = self.has_denied or (
            name in dir(target) and name not in _PROBED and not is_mock(target)
        )
        raise AttributeError(f"'{type(target).__name__}' object has no attribute '{name}'")


def _read_line(frames: tuple[Frame, ...]) -> bytes:
    if tests_stream("stdin") is sys.__stdin__:
        places = [[frame.file, frame.line, frame.function] for frame in frames]
        raise faults.read_fault({"fault": "input", "frames": places}, 0)
    line = sys.stdin.readline()
    return line.encode() if isinstance(line, str) else line
