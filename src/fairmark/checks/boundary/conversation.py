"""Requests to one host, with the callbacks that it makes meanwhile."""

import codecs
import contextlib
import sys
import threading
from typing import Any

from fairmark.checks.boundary import lending
from fairmark.checks.boundary.judge_codec import JudgeCodec
from fairmark.checks.boundary.stand_ins import StandIns
from fairmark.checks.context import Attempt
from fairmark.checks.verdict import unsupported
from fairmark.languages import faults
from fairmark.languages.faults import Fault
from fairmark.results import Frame
from fairmark.text import say


class Missing(Fault):
    """A name is not there. The session decides whether the test needed it, or only asked."""


class Conversation:
    def __init__(self, attempt: Attempt, stand_ins: StandIns, bind: Any) -> None:
        self.attempt = attempt
        self.codec = JudgeCodec(stand_ins)
        self.host = attempt.start_host()
        self.is_decoding = False
        # Where each exception that the student's code raised came from, by the exception's id.
        self.origins: dict[int, tuple[Frame, ...]] = {}
        self._bind = bind
        self._turn = threading.RLock()
        self._passed_on = [0, 0]
        self._decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in self._passed_on]

    def request(self, action: str, *args: object, quiet: bool = False) -> Any:
        """`quiet` keeps what is printed from the test, as plain pytest does with prints at import."""
        with self._turn:
            self._send("args", args, op=action)
            while True:
                message = self.host.receive()
                self._pass_on_output(quiet)
                if "op" not in message:
                    return self._result(message)
                self._answer(message)

    def _send(self, field: str, values: tuple[object, ...], **more: object) -> None:
        for proxy in self.codec.unbound(values):
            self._bind(proxy)
        self.host.scratch.share_temporary_files()
        try:
            message = self.codec.new_message()
            trees = [self.codec.encode(value) for value in values]
            self.host.send({**message, **more, field: trees if field == "args" else trees[0]})
        except RecursionError:
            raise self.host.abort(unsupported("a value that is nested too deeply")) from None

    def _decode(self, message: dict[str, Any], field: str) -> Any:
        self.is_decoding = True
        try:
            if field not in message and "fault" not in message:
                raise ValueError("no value")
            return self.codec.read_message(message, field), faults.read_frames(message)
        except Exception:
            raise self.host.abort(faults.garbled()) from None
        finally:
            self.is_decoding = False

    def _result(self, message: dict[str, Any]) -> Any:
        value, frames = self._decode(message, "raise" if "raise" in message else "return")
        if "fault" in message:
            raise self._fault(message)
        if "raise" not in message:
            return value
        kind = type(value)
        self.origins[id(value)] = frames
        if kind is SystemExit:
            if self.attempt.allows("exit"):
                raise value
            status = value.code if type(value.code) is int else int(value.code is not None)
            raise self._crash(faults.ended(status & 0xFF).reason, frames)
        if issubclass(kind, RecursionError) and not self.attempt.allows("recursion"):
            raise self._crash(
                (say("Your code calls itself without end, until the stack overflows."),), frames
            )
        if not issubclass(kind, Exception):
            sentence = say("Your code raised {error}, which would stop any program.", error=kind.__name__)
            raise self._crash((sentence,), frames)
        raise value

    def _crash(self, reason: Any, frames: tuple[Frame, ...]) -> Fault:
        return Fault("crashed", *reason, *faults.where(frames), frames=frames)

    def _fault(self, message: dict[str, Any]) -> BaseException:
        try:
            fault = faults.read_fault(message, self.host.limits.memory_mb)
            if message["fault"] == "exit" and "exit" in self.attempt.allowances:
                return SystemExit(int(message["detail"]))
        except Exception:
            return self.host.abort(faults.garbled())
        if message["fault"] == "missing":
            return Missing(fault.status, *fault.reason, frames=fault.frames)
        if message["fault"] == "unsupported" and self.attempt.language == "python":
            return self.host.abort(faults.garbled())
        return fault

    def _answer(self, message: dict[str, Any]) -> None:
        args, frames = self._decode(message, "args")
        try:
            field, value = "return", self._callback(message["op"], args, frames)
        except Exception as error:
            field, value = "raise", error
        except BaseException as ending:
            # The host is left in the middle of a call, so it can answer no other.
            self.host.abort(ending if isinstance(ending, Fault) else faults.garbled())
            raise
        self._send(field, (value,))

    def _callback(self, action: object, args: list[Any], frames: tuple[Frame, ...]) -> object:
        if action == "read":
            return self._read_line(frames)
        target = args[action == "operate"] if len(args) > 1 else None
        if not self.codec.is_lent(target):
            raise faults.garbled()
        if action == "call":
            return target(*args[1], **dict(args[2]))  # type: ignore[misc]
        if action == "operate":
            return lending.operate(*args)
        name = args[1]
        if action not in ("getattr", "setattr") or type(name) is not str:
            raise faults.garbled()
        examination = self.attempt.examination
        if lending.may_use(target, name, examination.assignment.graders, writing=action == "setattr"):
            if action == "getattr":
                return getattr(target, name)
            setattr(target, name, args[2])
            return None
        if examination.is_reference and not name.startswith("__") and hasattr(target, name):
            raise unsupported(f"the member '{name}' of its own {type(target).__name__}")
        raise AttributeError(f"'{type(target).__name__}' object has no attribute '{name}'")

    def _read_line(self, frames: tuple[Frame, ...]) -> bytes:
        if sys.stdin is sys.__stdin__:
            places = [[frame.file, frame.line, frame.function] for frame in frames]
            raise faults.read_fault({"fault": "input", "frames": places}, 0)
        line = sys.stdin.readline()
        return line.encode() if isinstance(line, str) else line

    def _pass_on_output(self, quiet: bool) -> None:
        """So that `capsys` and `redirect_stdout` see what the student printed."""
        for index, printed in enumerate((self.host.stdout, self.host.stderr)):
            if len(printed) > self._passed_on[index]:
                text = self._decoders[index].decode(printed[self._passed_on[index] :])
                self._passed_on[index] = len(printed)
                if not quiet:
                    with contextlib.suppress(ValueError):
                        (sys.stderr if index else sys.stdout).write(text)
