"""Requests to one host, with the callbacks that it makes meanwhile."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.boundary import callers
from fairmark.boundary.hosts.callbacks import Callbacks
from fairmark.boundary.hosts.judge_codec import JudgeCodec, TooManyHandles
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.surroundings import events
from fairmark.boundary.surroundings.from_host import HostChanges
from fairmark.boundary.surroundings.output import Output, tests_stream
from fairmark.boundary.surroundings.to_host import Mirror
from fairmark.boundary.surroundings.tracking import Snapshot
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mirroring import Mirroring
from fairmark.languages.wire.frames import HOSTS_ROOM, JUDGES_ROOM, make_room, setrecursionlimit
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.model.text import Text, say
from fairmark.sandbox.base import compiled

# A host's own stack overflows before this many calls and callbacks are inside each other.
_DEEPEST = 250
_FRAMES_PER_CALLBACK = 30
_MARGIN = 1000
_ONLY_A_VALUE, _ATOMS = {"return"}, frozenset((type(None), bool, int, float, str))
_SCRIPT_INPUTS = frozenset({("builtins", "", "input"), ("sys", "", "argv"), ("getpass", "", "getpass")})


class MissingName(Fault):
    """A name is not there. The session decides whether the test needed it, or only asked."""


class Channel:
    def __init__(self, attempt: Attempt, registry: ProxyRegistry, bind: Callable[[object], None]) -> None:
        self._mirroring = capability(attempt.language, Mirroring)
        mirrors = self._mirroring is not None
        self.attempt = attempt
        self.codec = JudgeCodec(attempt, registry, mirrors)
        self.host = attempt.start_host()
        self.is_decoding = False
        # How many callbacks are running.
        self.depth = 0
        # Where each exception that the student's code raised came from, by the exception's id.
        self.origins: dict[int, tuple[Frame, ...]] = {}
        # What an exit or the like costs, by its id, should the test name it and yet not catch it.
        self.crashes: dict[int, Fault] = {}
        self._bind = bind
        self._surroundings = registry.surroundings
        self.callbacks = Callbacks(self.codec, attempt)
        self._mirror = Mirror(attempt, self._tell, self._surroundings.needs, self.host.scratch, mirrors)
        self.host_changes = HostChanges(attempt, self._surroundings, self._mirror, self.host.scratch)
        self._exits: list[SystemExit] = []
        self._extras: set[str] = set()
        self._events: list[events.Event] = []
        self._output = Output(self.host)

    def request(
        self, action: str, args: tuple[object, ...], quiet: bool, snapshot: Snapshot | None = None
    ) -> Any:
        """`quiet` keeps what is printed from the test, as plain pytest does with prints at import.

        Without a `snapshot`, the host's surroundings stay as they are.
        """
        is_ready = (snapshot is None or self._mirror.is_at(snapshot)) and not self.codec.shares_containers
        if is_ready and action != "extra" and (trees := self.codec.encode_at_once(args)) is not None:
            return self._exchange(action, args, quiet, snapshot, trees)
        self._get_ready(args, snapshot)
        if action == "extra":
            args = self._with_code(*args)
        return self._exchange(action, args, quiet, snapshot)

    def _exchange(
        self,
        action: str,
        args: tuple[object, ...],
        quiet: bool,
        snapshot: Snapshot | None = None,
        trees: list[Any] | None = None,
    ) -> Any:
        """`trees` are the arguments, if they are encoded already."""
        host = self.host
        request = {"op": action, "script": True} if self._runs_a_script(quiet, snapshot) else {"op": action}
        try:
            host.scratch.share_temporary_files()
            if trees is None:
                self._send("args", args, request)
            else:
                host.send({**request, "args": trees})
            while "op" in (message := host.receive()):
                self._output.pass_on(message, self._mirror.captured, quiet)
                self._answer(message, snapshot)
        except BaseException as ending:
            # The host is left in the middle of a call, so it can answer no other.
            host.abort(ending if isinstance(ending, Fault) else faults.garbled())
            raise
        if host.stdout or host.stderr:
            self._output.pass_on(message, self._mirror.captured, quiet)
        return self._result(message, quiet)

    def _tell(self, *args: object) -> None:
        """Quietly, so that what the test changed does not come back as the student's doing."""
        self.request("extra", args, quiet=True)

    def _runs_a_script(self, quiet: bool, snapshot: Snapshot | None) -> bool:
        """The test gives input or arguments, or expects an exit: what it imports then is not salvaged."""
        if snapshot and snapshot.patches and not _SCRIPT_INPUTS.isdisjoint(snapshot.patches):
            return self.codec.mirrors
        is_fed = tests_stream("stdin") is not sys.__stdin__ or "exit" in self.attempt.allowances
        return is_fed and self.codec.mirrors and (self.attempt.importing or not quiet)

    def _get_ready(self, values: tuple[object, ...], snapshot: Snapshot | None) -> None:
        if snapshot and snapshot.patches:
            values = (*values, *snapshot.patches.values())
        for proxy in self.codec.unbound(values):
            self._bind(proxy)
        if snapshot:
            self._mirror.catch_up(snapshot)

    def _with_code(self, helper: object, *rest: object) -> tuple[object, ...]:
        if self._mirroring is None:
            raise unsupported(self.attempt, f"something that only Python has ({rest[0]})")
        *shared, name = self._mirroring.helper_modules(str(helper))
        for module in shared:
            if module not in self._extras:
                self._exchange("extra", (module, self._code(module), ""), quiet=True)
        return name, self._code(name), *rest

    def _code(self, module: str) -> bytes | None:
        code = None if module in self._extras else compiled(module)
        self._extras.add(module)
        return code

    def _uncrossable(self) -> Fault:
        return unsupported(self.attempt, "a value that is too large or nested too deeply")

    def _send(self, field: str, values: tuple[object, ...], more: dict[str, Any]) -> None:
        # Less than the host has, so that it can read whatever is sent.
        limit = make_room(HOSTS_ROOM - _MARGIN)
        try:
            message = self.codec.new_message()
            trees = [self.codec.encode(value) for value in values]
            self.host.send({**message, **more, field: trees if field == "args" else trees[0]})
        except (RecursionError, OverflowError):
            raise self._uncrossable() from None
        finally:
            setrecursionlimit(limit)

    def _decode(self, message: dict[str, Any], field: str) -> Any:
        if message.get("fault") == "uncrossable":
            raise self.host.abort(self._uncrossable())
        self.is_decoding, limit = True, make_room(JUDGES_ROOM)
        try:
            return self._read(message, field), faults.read_frames(message) if "frames" in message else ()
        except (RecursionError, TooManyHandles):
            raise self.host.abort(self._uncrossable()) from None
        except Exception:
            raise self.host.abort(faults.garbled()) from None
        finally:
            self.is_decoding = False
            setrecursionlimit(limit)

    def _read(self, message: dict[str, Any], field: str) -> Any:
        if field not in message and "fault" not in message:
            raise ValueError("no value")
        if "events" not in message and "about" not in message:
            return self.codec.read_message(message, field)
        tree = ["tuple", message[field]] if field == "args" else message.get(field)
        trees = [message.get("events"), tree, message.get("about")]
        happenings, value, about = self.codec.read_message({**message, "args": trees}, "args")
        self._events += events.read_events(happenings or (), self.host_changes)
        events.complete_errors(about or (), lambda error: id(error) in self.codec.messages)
        return value

    def _result(self, message: dict[str, Any], quiet: bool) -> Any:
        if message.keys() == _ONLY_A_VALUE and type(message["return"]) in _ATOMS and not self._events:
            return message["return"]
        value, frames = self._decode(message, "raise" if "raise" in message else "return")
        if "fault" in message:
            raise self._fault(message)
        if self._events:
            happenings, self._events = self._events, []
            # What a module does as it is imported happened before the test, for plain pytest.
            for happen, lasts in happenings:
                if not quiet or (lasts and self.attempt.importing):
                    happen()
        if "raise" in message:
            raise self._error(value, frames)
        return value

    def _error(self, value: Any, frames: tuple[Frame, ...]) -> BaseException:
        kind = type(value)
        self.origins[id(value)] = frames
        error: BaseException = value
        if crash := self._crash_for(value, frames):
            self.crashes[id(value)] = crash
            deed = {SystemExit: "exit", RecursionError: "recursion"}.get(kind)
            return error if (deed and self.attempt.allows(deed)) or self._is_expected(kind) else crash
        examination = self.attempt.examination
        if examination.is_reference and kind in (FileNotFoundError, PermissionError):
            path = str(value.filename)
            if path.startswith(str(examination.assignment.course)) and os.path.exists(path):
                return unsupported(
                    self.attempt, f"a file of the course ({os.path.basename(path)}) that is not in 'provided'"
                )
        return error

    def _crash_for(self, error: Any, frames: tuple[Frame, ...]) -> Fault | None:
        kind = type(error)
        if kind is SystemExit:
            status = error.code if type(error.code) is int else int(error.code is not None)
            return self._crash(faults.ended(status & 0xFF).reason, frames)
        if issubclass(kind, RecursionError):
            return self._overflow(frames)
        if not issubclass(kind, Exception):
            sentence = say("Your code raised {error}, which would stop any program.", error=kind.__name__)
            return self._crash((sentence,), frames)
        return None

    def _is_expected(self, kind: type) -> bool:
        return kind in (SystemExit, KeyboardInterrupt, RecursionError) and callers.is_named_by_the_test(kind)

    def _overflow(self, frames: tuple[Frame, ...]) -> Fault:
        return self._crash((say("Your code calls itself without end, until the stack overflows."),), frames)

    def _crash(self, reason: tuple[Text, ...], frames: tuple[Frame, ...]) -> Fault:
        return Fault("crashed", *reason, *faults.where(frames), frames=frames)

    def _fault(self, message: dict[str, Any]) -> BaseException:
        try:
            fault = faults.read_fault(message, self.host.limits.memory_mb)
            if message["fault"] == "exit" and (
                "exit" in self.attempt.allowances or self._is_expected(SystemExit)
            ):
                status = str(message["detail"])
                leaving = SystemExit(int(status) if status.removeprefix("-").isdecimal() else status)
                self.crashes[id(leaving)] = fault
                self._exits.append(leaving)
                return leaving
        except Exception:
            return self.host.abort(faults.garbled())
        if message["fault"] == "missing":
            return MissingName(fault.status, *fault.reason, frames=fault.frames)
        if message["fault"] == "unsupported" and self.codec.mirrors:
            return self.host.abort(faults.garbled())
        return fault

    def _answer(self, message: dict[str, Any], snapshot: Snapshot | None) -> None:
        args, frames = self._decode(message, "args")
        if self.depth >= _DEEPEST:
            raise self._overflow(frames)
        self.depth += 1
        sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES_PER_CALLBACK)
        try:
            serve = partial(self.callbacks.serve, message["op"], args, frames)
            field, value = "return", self._surroundings.run(serve, patched=True)
        # A test's double may well play Ctrl-C, or `sys.exit`.
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            field, value = "raise", error
        finally:
            self.depth -= 1
            sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES_PER_CALLBACK)
        self._get_ready((value,), snapshot)
        self.host.scratch.share_temporary_files()
        self._send(field, (value,), {})
