"""Answers the judge's requests, in the process that runs the student's code."""

from __future__ import annotations

import _operator
import _thread
import marshal
import os
import sys
from time import thread_time

from fairmark.languages.python.guest import names, programs, seeds, streams
from fairmark.languages.python.guest.handles import HostCodec, hash_of, message_of, plain_view
from fairmark.languages.python.guest.importing import DirectImports
from fairmark.languages.python.guest.reuse.resetting import Resetter, is_undone_by_a_reset
from fairmark.languages.python.guest.sources import Sources, describe_syntax_error, warm
from fairmark.languages.wire import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

_UNIVERSAL: dict[str, Any] = {
    "eq": _operator.eq, "ne": _operator.ne, "hash": hash_of, "str": str, "repr": repr, "bool": bool,
    "format": format, "dir": dir, "iter": iter, "contains": _operator.contains,
}  # fmt: skip
# The student's code may replace these in their modules.
_read, _write, _exit, _getpid, _getcwd = os.read, os.write, os._exit, os.getpid, os.getcwd
prepared: list[Sources] = []


class _Abandoned(BaseException):
    """The check has ended while the student's code waits for input."""


class _Codec(HostCodec):
    def decode_other(self, tag: str, fields: list[Any]) -> Any:
        if tag == "library":
            Server.running.before_using_library(*fields)
        return super().decode_other(tag, fields)


class Server:
    running: Server

    def __init__(self, sources: Sources, incoming: int, outgoing: int) -> None:
        self.sources = sources
        self.incoming, self.outgoing = incoming, outgoing
        self.codec: HostCodec
        # None once this process can serve no further check.
        self.resetter: Resetter | None = None
        # The CPU time of our own work, and the thread's clock when the piece of it that is running began.
        self.overhead = self.overhead_began = 0.0
        self.has_read_much = self.is_abandoned = False
        # Each adds to a message what the student's code has changed around itself.
        self.watchers: list[Callable[[dict[str, Any]], None]] = []
        self.folder = ""
        self.pid = _getpid()
        self.turn = _thread.RLock()
        # Freed when memory runs out, to leave room for saying so.
        self.reserve: object = bytes(1 << 21)
        # Warnings and log records that wait for the next message.
        self.events: list[tuple[object, ...]] = []
        # While messages that came together are answered: those that are left, the next last, and the replies.
        self.batch: list[dict[str, Any]] = []
        self.replies: list[object] | None = None
        self.actions: dict[str, Any] = {
            "import": self.import_module,
            "extra": self.call_extra,
            "getattr": lambda target, name: names.member(sources, target, self.checked(name)),
            "setattr": lambda target, name, value: setattr(target, names.spelling(target, name), value),
            "delattr": lambda target, name: delattr(target, names.spelling(target, name)),
            "call": lambda callee, args, named: callee(*args, **dict(named)),
            "invoke": self.invoke,
            "operate": _operate,
            "ask": _ask,
            "plain": plain_view,
            "run": lambda *request: programs.run(sources, *request),
            "compile": lambda *files: all(sources.code(sources.path(file)) for file in files),
        }

    def connect(self) -> None:
        streams.connect(lambda: self.ask_judge("read"))

    def allow_reuse(self) -> None:
        resetter = Resetter(self.sources)
        self.resetter = resetter if resetter.is_possible else None

    def serve(self) -> None:
        self.pid = _getpid()
        self.sources.activate()
        Server.running = self
        # A thread of the student's may speak only while a request is being carried out.
        self.turn.acquire()
        self.folder = _working_folder()
        if self.resetter:
            self.resetter.start()
            self.sources.before_running = self.before_running
        self.serve_a_check()
        while self.reset():
            self.serve_a_check()
        self.send({"ready": False})

    def serve_a_check(self) -> None:
        seeds.start()
        self.codec = _Codec(self.ask_judge, lambda: self.send({"coding": True}))
        self.overhead, self.overhead_began = 0.0, thread_time()
        self.send({"ready": self.resetter is not None})
        request = self.receive()
        # The judge may have emptied the scratch folder meanwhile, and made this one anew.
        os.chdir(self.folder)
        while request["op"] != "reset":
            self.answer(request, outermost=True)
            if self.is_abandoned:
                break
            request = self.receive()

    def reset(self) -> bool:
        del self.codec
        self.watchers, self.events, self.is_abandoned = [], [], False
        try:
            if not (self.resetter and self.resetter.reset() and self.resetter):
                return False
        except BaseException:
            return False
        streams.flush()
        streams.close_input()
        self.connect()
        return True

    def spend(self) -> None:
        """Tell the judge beforehand, so that what runs next cannot take it back."""
        if self.resetter:
            self.resetter, self.overhead_began = None, thread_time()
            self.send({"spent": True})

    def before_running(self, code: CodeType | None) -> None:
        if self.resetter and not self.resetter.reach.contains(code):
            self.spend()

    def before_using_library(self, module: str, name: str) -> None:
        reach = self.resetter and self.resetter.reach
        if reach and not (module in (*reach.libraries, "builtins") and reach.allows(name.split("."))):
            self.spend()

    def checked(self, name: str) -> str:
        """A test can reach what the student's code cannot."""
        if self.resetter and not self.resetter.reach.allows([name]):
            self.spend()
        return name

    def import_module(self, name: str, member: str | None = None) -> object:
        module = names.import_module(self.sources, name)
        return (
            module if member is None else (module, names.member(self.sources, module, self.checked(member)))
        )

    def invoke(self, target: object, name: str, args: tuple[Any, ...], named: Any) -> object:
        return names.member(self.sources, target, self.checked(name))(*args, **dict(named))

    def call_extra(self, name: str, code: bytes | None, function: str, *args: object) -> object:
        """Few checks need these modules, so the judge sends one the first time that it is used."""
        if not is_undone_by_a_reset(name, function):
            self.spend()
        if code is not None:
            module = sys.modules[name] = type(sys)(name)
            exec(marshal.loads(code), vars(module))
        return getattr(sys.modules[name], function)(*args) if function else None

    def ask_judge(self, action: str, *args: object) -> Any:
        if self.is_abandoned:
            _exit(0)
        with self.turn:
            self.overhead_began = thread_time()
            details: dict[str, object] = {}
            if action == "read":
                details = {"frames": self.sources.frames_here(), "prompt": "".join(streams.prompt)}
            self.send_coded(lambda: {"op": action, "args": [*map(self.codec.encode, args)], **details})
            while "op" in (message := self.receive()):
                if message["op"] == "reset":
                    self.is_abandoned = True
                    raise _Abandoned
                self.answer(message)
            if "raise" in message:
                raise self.read(message, "raise")
            return self.read(message, "return")

    def read(self, message: dict[str, Any], field: str) -> Any:
        """Decode a message. The student's code runs next."""
        is_large, self.has_read_much = self.has_read_much, False
        limit = frames.make_room(frames.HOSTS_ROOM)
        try:
            value = self.codec.read_message(message, field)
        finally:
            frames.setrecursionlimit(limit)
        # Freed now, so that the student's code does not pay for the collector's walks through it.
        message[field] = message["changed"] = None
        if is_large:
            self.send({"coding": False})
        self.count_overhead()
        return value

    def count_overhead(self) -> None:
        began, self.overhead_began = self.overhead_began, thread_time()
        self.overhead += max(0.0, self.overhead_began - began)

    def send_coded(self, fields: Callable[[], dict[str, Any]]) -> None:
        limit = frames.make_room(frames.HOSTS_ROOM)
        try:
            self.send(self.new_message() | fields())
        except MemoryError:
            self.reserve = None
            self.send({"fault": "memory"})
        except Exception:
            # The two sides no longer agree on what they share, so the judge ends this host.
            self.send({"fault": "uncrossable"})
        finally:
            frames.setrecursionlimit(limit)

    def new_message(self) -> dict[str, Any]:
        message = self.codec.new_message()
        self.look_around(message)
        if self.events:
            events, self.events = self.events, []
            message["events"] = self.codec.encode(tuple(events))
        return message

    def look_around(self, message: dict[str, Any]) -> None:
        # Code that leaves its host reusable has no way to change folder, or to fork.
        if not self.resetter and (folder := _working_folder()) != self.folder:
            self.folder = folder
            self.events.append(("folder", folder))
        for watcher in self.watchers:
            watcher(message)

    def answer(self, request: dict[str, Any], outermost: bool = False) -> None:
        try:
            field, value = "return", self.carry_out(request, outermost)
            details: dict[str, Any] = {}
        except BaseException as error:
            if self.is_abandoned:
                return
            if isinstance(getattr(error, "error", error), MemoryError):
                self.reserve = None
            if isinstance(error, MemoryError | RecursionError):
                self.spend()
            details = self.describe(error)
            field, value = "raise", None if "fault" in details else error

        def fields() -> dict[str, Any]:
            reply = {field: self.codec.encode(value)}
            is_error = field == "raise" and value is not None and request["op"] != "run"
            if is_error and (about := self.codec.about(value)):
                reply["about"] = self.codec.encode(about)
            return {**reply, **details}

        if not self.is_abandoned:
            self.send_coded(fields)

    def carry_out(self, request: dict[str, Any], outermost: bool) -> Any:
        args = self.read(request, "args")
        if outermost:
            self.turn.release()
        try:
            return self.actions[request["op"]](*args)
        finally:
            if outermost:
                self.turn.acquire()
            self.overhead_began = thread_time()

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
        if not self.resetter and _getpid() != self.pid:
            _exit(0)
        if self.replies is not None and not ("spent" in message or "coding" in message):
            self.replies.append((message, *streams.sizes()))
            return
        self.count_overhead()
        message["overhead"], message["notices"] = self.overhead, True
        data = frames.pack(message)
        if len(data) > frames.LARGEST:
            raise OverflowError("too large a message")
        if len(data) > frames.LARGE:
            # Its own cost is known only now, and it may be the last.
            self.send({"coding": True})
        sent = _write(self.outgoing, data)
        while sent < len(data):
            sent += _write(self.outgoing, memoryview(data)[sent:])

    def receive(self) -> dict[str, Any]:
        if self.batch:
            return self.batch.pop()
        if self.replies is not None:
            replies, self.replies = self.replies, None
            self.send({"replies": replies})
        data = bytearray(_read(self.incoming, 1 << 16) or _exit(0))
        while len(data) < frames.HEADER + int.from_bytes(data[: frames.HEADER], "big"):
            data += _read(self.incoming, 1 << 16) or _exit(0)
        self.has_read_much = len(data) > frames.LARGE
        message = frames.unpack(data[frames.HEADER :])
        if "batch" in message:
            self.batch, self.replies = message["batch"][::-1], [streams.sizes()]
            message = self.batch.pop()
        return message


def _working_folder() -> str:
    try:
        return _getcwd()
    except OSError:
        return ""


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
    preparation = [found for found in setup["prepared"] if "own" in found][-1]
    server = Server(Sources(preparation), incoming, outgoing)
    streams.close_input()
    server.connect()
    # A later preparation, such as salvage, has a finder of its own that must see the imports.
    if len(setup["prepared"]) == 1:
        DirectImports(server.sources)
        server.allow_reuse()
    server.serve()


def _limit_memory(megabytes: float) -> None:
    try:
        import resource
    except ImportError:
        return
    resource.setrlimit(resource.RLIMIT_DATA, (int((megabytes + 32) * 1024 * 1024),) * 2)
