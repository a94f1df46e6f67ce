"""Answers the judge's requests, in the process that runs the student's code."""

from __future__ import annotations

import _operator
import _thread
import marshal
import os
import sys

from fairmark.languages.python.guest import names, programs, streams
from fairmark.languages.python.guest.handles import HostCodec, hash_of, message_of, plain_view
from fairmark.languages.python.guest.sources import Sources, describe_syntax_error, warm
from fairmark.languages.wire import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNIVERSAL: dict[str, Any] = {
    "eq": _operator.eq, "ne": _operator.ne, "hash": hash_of, "str": str, "repr": repr, "bool": bool,
    "format": format, "dir": dir, "iter": iter, "contains": _operator.contains,
}  # fmt: skip
# The student's code may replace these in their modules.
_read, _write, _exit, _getpid = os.read, os.write, os._exit, os.getpid
prepared: list[Sources] = []


class Server:
    running: Server

    def __init__(self, sources: Sources, incoming: int, outgoing: int) -> None:
        self.sources = sources
        self.incoming, self.outgoing = incoming, outgoing
        self.codec = HostCodec(self.ask_judge)
        self.pid = _getpid()
        self.turn = _thread.RLock()
        # Freed when memory runs out, to leave room for saying so.
        self.reserve: object = bytes(1 << 21)
        # Warnings and log records that wait for the next message.
        self.events: list[tuple[object, ...]] = []
        self.actions: dict[str, Any] = {
            "import": lambda name: names.import_module(sources, name),
            "extra": _call_extra,
            "getattr": lambda target, name: names.member(sources, target, name),
            "setattr": lambda target, name, value: setattr(target, names.spelling(target, name), value),
            "delattr": lambda target, name: delattr(target, names.spelling(target, name)),
            "call": lambda callee, args, named: callee(*args, **dict(named)),
            "operate": _operate,
            "ask": _ask,
            "plain": plain_view,
            "run": lambda *request: programs.run(sources, *request),
            "compile": lambda *files: all(sources.code(sources.path(file)) for file in files),
        }

    def connect(self) -> None:
        streams.connect(lambda: self.ask_judge("read"))

    def serve(self) -> None:
        self.pid = _getpid()
        self.sources.activate()
        Server.running = self
        # A thread of the student's may speak only while a request is being carried out.
        self.turn.acquire()
        self.send({"return": None})
        while True:
            self.answer(self.receive(), outermost=True)

    def ask_judge(self, action: str, *args: object) -> Any:
        with self.turn:
            request = self.new_message()
            request.update(op=action, args=[self.codec.encode(arg) for arg in args])
            if action == "read":
                request["frames"] = self.sources.frames_here()
            self.send(request)
            while "op" in (message := self.receive()):
                self.answer(message)
            if "raise" in message:
                raise self.codec.read_message(message, "raise")
            return self.codec.read_message(message, "return")

    def new_message(self) -> dict[str, Any]:
        message = self.codec.new_message()
        if self.events:
            events, self.events = self.events, []
            message["events"] = self.codec.encode(tuple(events))
        return message

    def answer(self, request: dict[str, Any], outermost: bool = False) -> None:
        try:
            field, value = "return", self.carry_out(request, outermost)
            details: dict[str, Any] = {}
        except BaseException as error:
            if isinstance(getattr(error, "error", error), MemoryError):
                self.reserve = None
            details = self.describe(error)
            field, value = "raise", None if "fault" in details else error
        try:
            reply = self.new_message()
            reply[field] = self.codec.encode(value)
            is_error = field == "raise" and value is not None and request["op"] != "run"
            if is_error and (about := self.codec.about(value)):
                reply["about"] = self.codec.encode(about)
            self.send({**reply, **details})
        except MemoryError:
            self.reserve = None
            self.send({"fault": "memory"})
        except Exception:
            # The value is too deep to send, and the two sides no longer agree on what they share.
            self.send({})

    def carry_out(self, request: dict[str, Any], outermost: bool) -> Any:
        args = self.codec.read_message(request, "args")
        if outermost:
            self.turn.release()
        try:
            return self.actions[request["op"]](*args)
        finally:
            if outermost:
                self.turn.acquire()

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
    return _ask(operator, target, *operands)


def _ask(operator: str, target: object, *operands: object) -> object:
    """The target's own method alone: Python would go on to try the other operand's."""
    dunder = f"__{operator}__"
    method = next(vars(kind)[dunder] for kind in type(target).__mro__ if dunder in vars(kind))
    answer = (method.__get__(target, type(target)) if hasattr(method, "__get__") else method)(*operands)
    return bool(answer) if operator == "contains" else answer


def _call_extra(name: str, code: bytes | None, function: str, *args: object) -> object:
    """Few checks need these modules, so the judge sends one the first time that it is used."""
    if code is not None:
        module = sys.modules[name] = type(sys)(name)
        exec(marshal.loads(code), vars(module))
    return getattr(sys.modules[name], function)(*args) if function else None


def prepare(preparation: dict[str, Any]) -> None:
    if "warm" in preparation:
        warm(preparation["warm"])
    else:
        prepared.append(Sources(preparation))


def serve(setup: dict[str, Any]) -> None:
    """The entry point where there is no sandbox: a new interpreter, with the wire on stdin and stdout."""
    incoming, outgoing = os.dup(0), os.dup(1)
    streams.redirect(1, streams.append_to(os.environ["FAIRMARK_STDOUT"]))
    streams.redirect(2, streams.append_to(os.environ["FAIRMARK_STDERR"]))
    if sys.platform == "linux":
        _limit_memory(setup["memory_mb"])
    preparation = [found for found in setup["prepared"] if "warm" not in found][-1]
    server = Server(Sources(preparation), incoming, outgoing)
    streams.close_input()
    server.connect()
    server.serve()


def _limit_memory(megabytes: float) -> None:
    try:
        import resource
    except ImportError:
        return
    resource.setrlimit(resource.RLIMIT_DATA, (int((megabytes + 32) * 1024 * 1024),) * 2)
