"""Answers the judge's requests, in the process that runs the student's code."""

from __future__ import annotations

import _operator
import _thread
import faulthandler
import os
import sys

from fairmark.languages.python.guest import names, programs, streams
from fairmark.languages.python.guest.handles import HostCodec, message_of, plain_view
from fairmark.languages.python.guest.sources import Sources, describe_syntax_error
from fairmark.languages.wire import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGUSR1 = 10
_UNIVERSAL: dict[str, Any] = {
    "eq": _operator.eq, "ne": _operator.ne, "hash": hash, "str": str, "repr": repr, "bool": bool,
    "format": format, "dir": dir, "iter": iter, "contains": _operator.contains,
}  # fmt: skip
# The student's code may replace these in their modules.
_read, _write, _exit, _getpid = os.read, os.write, os._exit, os.getpid
_prepared: list[Sources] = []


class Server:
    def __init__(self, sources: Sources, incoming: int, outgoing: int) -> None:
        self.sources = sources
        self.incoming, self.outgoing = incoming, outgoing
        self.codec = HostCodec(self.ask_judge)
        self.pid = _getpid()
        self.turn = _thread.RLock()
        # Freed when memory runs out, to leave room for saying so.
        self.reserve: object = bytes(1 << 21)
        self.actions: dict[str, Any] = {
            "import": lambda name: names.import_module(sources, name),
            "getattr": lambda target, name: names.member(sources, target, name),
            "setattr": lambda target, name, value: setattr(target, names.spelling(target, name), value),
            "delattr": lambda target, name: delattr(target, names.spelling(target, name)),
            "call": lambda callee, args, named: callee(*args, **dict(named)),
            "operate": _operate,
            "plain": plain_view,
            "run": lambda *request: programs.run(sources, *request),
            "compile": lambda *files: all(sources.code(sources.path(file)) for file in files),
        }

    def serve(self) -> None:
        streams.connect(lambda: self.ask_judge("read"))
        self.sources.activate()
        self.send({"return": None})
        while True:
            self.answer(self.receive())

    def ask_judge(self, action: str, *args: object) -> Any:
        with self.turn:
            request = self.codec.new_message()
            request.update(op=action, args=[self.codec.encode(arg) for arg in args])
            if action == "read":
                request["frames"] = self.sources.frames_here()
            self.send(request)
            while "op" in (message := self.receive()):
                self.answer(message)
            if "raise" in message:
                raise self.codec.read_message(message, "raise")
            return self.codec.read_message(message, "return")

    def answer(self, request: dict[str, Any]) -> None:
        try:
            field, value = "return", self.actions[request["op"]](*self.codec.read_message(request, "args"))
            details: dict[str, Any] = {}
        except BaseException as error:
            if isinstance(getattr(error, "error", error), MemoryError):
                self.reserve = None
            details = self.describe(error)
            field, value = "raise", None if "fault" in details else error
        with self.turn:
            try:
                reply = self.codec.new_message()
                reply[field] = self.codec.encode(value)
                self.send({**reply, **details})
            except MemoryError:
                self.reserve = None
                self.send({"fault": "memory"})
            except Exception:
                # The value is too deep to send, and the two sides no longer agree on what they share.
                self.send({})

    def describe(self, error: BaseException) -> dict[str, Any]:
        """The rest of the reply for a request that raised."""
        if isinstance(error, names.Refusal):
            return error.fault
        module = None
        if isinstance(error, names.LoadFailure):
            module, error = error.module, error.error
        places = self.sources.frames_of(error.__traceback__)
        if isinstance(error, MemoryError):
            return {"fault": "memory", "frames": places}
        if isinstance(error, SyntaxError) and (file := self.sources.name(error.filename)):
            place = [file, error.lineno or 1, ""]
            return {"fault": "compile", "detail": describe_syntax_error(error), "frames": [place]}
        if module is None:
            return {"frames": places}
        if isinstance(error, SystemExit):
            return {"fault": "exit", "detail": str(error.code or 0), "frames": places}
        detail = f"{type(error).__name__}: {message_of(error)}"
        return {"fault": "load", "name": module, "detail": detail, "frames": places}

    def send(self, message: dict[str, Any]) -> None:
        streams.flush()
        # A child that the student forked has come back here, and must not speak for its parent.
        if _getpid() != self.pid:
            _exit(0)
        data = memoryview(frames.pack(message))
        while data:
            data = data[_write(self.outgoing, data) :]

    def receive(self) -> dict[str, Any]:
        data = bytearray()
        while len(data) < frames.HEADER + int.from_bytes(data[: frames.HEADER], "big"):
            data += _read(self.incoming, 1 << 16) or _exit(0)
        return frames.unpack(data[frames.HEADER :])


def _operate(operator: str, target: object, *operands: object) -> object:
    if operator in _UNIVERSAL:
        return _UNIVERSAL[operator](target, *operands)
    dunder = f"__{operator}__"
    method = next(vars(kind)[dunder] for kind in type(target).__mro__ if dunder in vars(kind))
    return method.__get__(target, type(target))(*operands)


def prepare(preparation: dict[str, Any]) -> None:
    _prepared.append(Sources(preparation))


def serve_forked(wire: int, trace: int) -> None:
    faulthandler.enable(trace, all_threads=False)
    faulthandler.register(_SIGUSR1, trace, all_threads=False)
    private = os.dup(wire)
    Server(_prepared[-1], private, private).serve()


def serve(setup: dict[str, Any]) -> None:
    """The entry point where there is no sandbox: a new interpreter, with the wire on stdin and stdout."""
    incoming, outgoing = os.dup(0), os.dup(1)
    streams.redirect(1, streams.append_to(os.environ["FAIRMARK_STDOUT"]))
    streams.redirect(2, streams.append_to(os.environ["FAIRMARK_STDERR"]))
    if sys.platform == "linux":
        _limit_memory(setup["memory_mb"])
    Server(Sources(setup["prepared"][-1]), incoming, outgoing).serve()


def _limit_memory(megabytes: float) -> None:
    try:
        import resource
    except ImportError:
        return
    resource.setrlimit(resource.RLIMIT_DATA, (int((megabytes + 32) * 1024 * 1024),) * 2)
