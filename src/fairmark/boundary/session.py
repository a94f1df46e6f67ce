"""What each operation on a proxy means in one check: what is asked, what is recorded, what a fault costs."""

import contextlib
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from types import ModuleType
from typing import Any, cast

from fairmark.attempts.context import Attempt
from fairmark.boundary import callers
from fairmark.boundary.hosts.connection import Absent, Connection
from fairmark.boundary.narration import Narrator
from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.proxies.objects import NAMED, RemoteClass, RemoteFunction, RemoteModule
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import is_remote, open_sessions, session_now, traits
from fairmark.boundary.withholding import ASK_EVERYTHING, Withheld
from fairmark.languages.host import Stalled
from fairmark.languages.wire import plain_types
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.text import say

_WITHHELD_KEPT = 4
# How long the host's event loop runs before the test's gets a turn.
_MOMENT = 0.005


class Session(Connection):
    def __init__(self, attempt: Attempt, registry: ProxyRegistry) -> None:
        super().__init__(attempt, registry)
        # How far each coroutine that asyncio runs has got, by its proxy's id.
        self._awaited: dict[int, Generator[None, None, object]] = {}
        # These cannot be replaced, so each is asked for once. By the class's id and the name.
        self._enum_members: dict[tuple[int, str], object] = {}
        self.narrator = Narrator(self)
        self.asks_everything = ASK_EVERYTHING in attempt.allowances
        self.withheld: deque[Withheld] = deque(maxlen=_WITHHELD_KEPT)
        # The test's clock counts the boundary's time too.
        self.has_read_a_clock = False

    @property
    def must_run_again(self) -> bool:
        """For a check that has passed: whether it must pass under `ASK_EVERYTHING` as well."""
        has_withheld = self.withheld or (self.channel and self.channel.host_changes.has_withheld)
        return bool(has_withheld) and not self.attempt.fault

    def restore(self) -> None:
        """Take back what this check did to the surroundings, and to the containers of the test files."""
        self.surroundings.reset()
        if self.channel:
            self.channel.codec.undo_changes()

    def import_module(self, name: str, again: bool = False) -> RemoteModule:
        """`again`: the test took it out of `sys.modules`, to have it run anew."""
        module = self.registry.module(name)

        def load() -> None:
            snapshot = self.surroundings.snapshot()
            if self.attempt.importing:
                self.registry.snapshots[name] = snapshot
                if snapshot.patches:
                    self._holds_state()
            if again and self.mirrors:
                self._request("extra", "mirror", "forget", name)
            self._bind(module, snapshot)

        try:
            self._guarded(load, absent=(name, ModuleNotFoundError))
        except Fault:
            # Each name that is taken from it will be a `FailedImport`.
            if not self.attempt.importing or self.attempt.examination.is_reference:
                raise
        return module

    def read(self, target: object, name: str) -> Any:
        if (id(target), name) in self._enum_members:
            return self._enum_members[id(target), name]

        def fetch() -> Any:
            value = self._look_up(target, name, self.surroundings.snapshot())
            if self.attempt.importing:
                self._remember(value, target, name)
            elif type(value) is target and self.channel and id(value) in self.channel.codec.member_names:
                self._enum_members[id(target), name] = value
            return self.narrator.read(target, name, value)

        return self._surviving_import(fetch, (name, AttributeError))

    def method(self, target: object, name: str) -> object:
        """A member that the test calls at once. After the first time, one request finds and calls it."""
        key = (target if issubclass(type(target), NAMED) else type(target), name)
        if key not in self.registry.callees or self.attempt.importing:
            found = self.read(target, name)
            if type(found) is RemoteFunction or issubclass(type(found), RemoteClass):
                self.registry.callees[key] = None if type(found) is RemoteFunction else found
            return found

        def invoke(*args: object, **named: object) -> object:
            if (kind := self.registry.callees[key]) is None:
                text = self.narrator.method_call(target, name, args, named)
            else:
                text = self.narrator.call(kind, args, named)
            request = target, name, args, tuple(named.items())
            return self._act(text, "invoke", *request, absent=(name, AttributeError))

        return invoke

    def write(self, target: object, name: str, value: object) -> None:
        self._bind_before_replacing(target, name)
        self._act(self.narrator.assignment(target, name, value), "setattr", target, name, value)

    def delete(self, target: object, name: str) -> None:
        self._bind_before_replacing(target, name)
        self._act(None, "delattr", target, name)

    def call(self, callee: object, args: tuple[object, ...], named: dict[str, object]) -> Any:
        return self._act(self.narrator.call(callee, args, named), "call", callee, args, tuple(named.items()))

    def operate(self, name: str, target: object, *operands: object) -> Any:
        if name == "str" and self.channel and id(target) in self.channel.codec.messages:
            message = self.channel.codec.messages[id(target)]
            # A mirroring host sends an empty message for a `__str__` that raises.
            if message or not self.mirrors:
                return message
        return self._act(self.narrator.operation(name, target, operands), "operate", name, target, *operands)

    def ask(self, name: str, target: object, *operands: object) -> Any:
        """Call an object's own method for an operator. It may answer `NotImplemented`."""
        return self._act(self.narrator.operation(name, target, operands), "ask", name, target, *operands)

    def withhold(self, name: str, target: object, operands: tuple[object, ...], answer: object) -> object:
        """Return `answer`, and remember that the object might have given another."""
        if operands and f"own {name}" in traits(type(target)):
            self.withheld.append(Withheld(name, target, operands, answer))
        return answer

    def aside(self, action: str, *args: object) -> Any:
        """A request that is no step of the test: nothing is recorded, and no fault is kept."""
        channel = self.channel
        if channel is None or channel.host.closed:
            raise faults.garbled()
        return self.surroundings.run(partial(channel.request, action, args, quiet=True), patched=False)

    def in_library(self, module: str, name: str, args: tuple[object, ...], named: dict[str, object]) -> Any:
        """Call a library's function in a mirroring host."""
        if not self.mirrors:
            raise unsupported(self.attempt, f"Python's {module}.{name}")
        text = self.narrator.call_of(f"{module}.{name}".removeprefix("builtins."), args, named)
        return self._act(text, "extra", "reflection", "call", module, name, args, tuple(named.items()))

    def extra(self, module: str, function: str, *args: object) -> Any:
        """Call one of the modules that a mirroring host is sent when it needs them."""
        return self._act(None, "extra", module, function, *args)

    def refuse_if_equal(self, target: object, plain: object) -> None:
        """Only the reference is asked, to tell the instructor why the comparison can never hold."""
        is_data = type(plain).__module__.partition(".")[0] not in ("unittest", "_pytest")
        if self.attempt.examination.is_reference and self.mirrors and is_data:
            with contextlib.suppress(Exception):
                # Two objects of one library class, such as type hints, one on each side.
                alike = (
                    len({(kind.__module__, kind.__qualname__) for kind in (type(target), type(plain))}) == 1
                )
                if alike or self._act(None, "operate", "eq", target, plain) is True:
                    raise unsupported(
                        self.attempt, f"== between {type(target).__name__} and {type(plain).__name__}"
                    )

    def plain(self, target: object) -> tuple[Any, ...]:
        view = self._act(None, "plain", target)
        if type(view) is not tuple or any(map(is_remote, view)):
            raise self.attempt.keep(faults.garbled())
        return view

    def hash(self, target: object) -> int:
        if self.channel and self.is_decoding:
            return self.channel.codec.hashes.get(id(target), 0)
        answer = self._act(None, "operate", "hash", target)
        codec = self._open_channel().codec
        # Kept for a key of the test's own that holds it, which no host can describe.
        value = codec.hashes[id(target)] = codec.hash_from(answer)
        return value

    def represent(self, target: object) -> str:
        """The student's `repr` for the test. Libraries ask too, to word a failure: never fail those."""
        if not callers.only_asks(self._graders):
            text: str = self.operate("repr", target)
            return text
        return self.described(target) or f"<{type(target).__name__}>"

    def described(self, target: object) -> str | None:
        channel = self.channel
        if (
            channel
            and not channel.host.closed
            and not channel.is_decoding
            and id(target) in channel.codec.handles
        ):
            try:
                text = self.aside("operate", self.attempt.transcript.notation.describing, target)
                return text if type(text) is str else None
            except Exception:
                return None
            except Fault as fault:
                if channel.host.closed:
                    self.attempt.keep(fault)
        return None

    def exported_names(self, module: ModuleType) -> dict[str, str]:
        """The names of `import *`. One that the module imported comes with its library and its name there."""

        def request(action: str, *args: object) -> Any:
            return self._guarded(partial(self._request, action, *args))

        homes = dict(request("extra", "reflection", "library_names", module)) if self.mirrors else {}
        if "__all__" in (listed := request("operate", "dir", module)):
            listed = request("getattr", module, "__all__")
        return {
            name: homes.get(name, "") for name in listed if type(name) is str and not name.startswith("_")
        }

    def steps_of(self, awaitable: object, again: bool = False) -> Generator[None, None, object]:
        """`await`. Each side has its own event loop, and they take turns. `again` resumes a wait."""
        steps = self._wait_for(awaitable)
        return self._awaited.setdefault(id(awaitable), steps) if again else steps

    def _wait_for(self, awaitable: object) -> Generator[None, None, object]:
        limits = self.attempt.limits
        task = self.extra("tasks", "start", awaitable)
        text = f"await {self.narrator.show(awaitable)}"
        for _ in range(int((limits.seconds + limits.idle_seconds) / _MOMENT)):
            try:
                done = self.extra("tasks", "advance", task, _MOMENT)
            except Exception as error:
                self.narrator.raised(text, error)
                raise
            if type(done) is not tuple:
                raise self.attempt.keep(faults.garbled())
            if done:
                return self.narrator.returned(text, done[0])
            try:
                yield
            except GeneratorExit:
                raise
            except BaseException:
                self.extra("tasks", "cancel", task, _MOMENT)
                raise
        limit = f"{limits.idle_seconds:g}"
        sentence = say("Your code gave no answer within the time limit of {limit} s.", limit=limit)
        raise self.attempt.keep(Stalled("timeout", sentence))

    def _remember(self, value: object, parent: object, name: str) -> None:
        if id(parent) in self.registry.origins and is_remote(value):
            self.registry.origins.setdefault(id(value), (value, parent, name))
            # Another host could return this very object, and nothing would show that it is the same.
            if not (callable(value) or self.narrator.has_a_name(value)):
                self._holds_state()
        elif not _is_constant(value):
            self._holds_state()

    def _holds_state(self) -> None:
        self.registry.stateful_files |= callers.importing_files(self._graders) or {""}

    def _act(self, text: str | None, action: str, *args: object, absent: Absent | None = None) -> Any:
        def act() -> Any:
            if self.attempt.importing:
                self._holds_state()
            try:
                value = self._request(action, *args, snapshot=self.surroundings.snapshot())
            except BaseException as error:
                self.narrator.raised(text, error)
                raise
            return self.narrator.returned(text, value)

        return self._surviving_import(act, absent)

    def _surviving_import(self, action: Callable[[], Any], absent: Absent | None) -> Any:
        if not self.attempt.importing:
            return self._guarded(action, absent)
        try:
            return self._guarded(action, absent)
        except Fault as fault:
            if self.attempt.examination.is_reference:
                raise
            cause = fault
        except Exception as error:
            raised = self.narrator.fault_for(error)
            if raised is None or self.attempt.allows("raise at import"):
                raise
            cause = raised
        self.registry.any_failed = True
        return FailedImport(cause)


@contextlib.contextmanager
def open_session(attempt: Attempt, registry: ProxyRegistry) -> Iterator[Session]:
    """Proxies work inside it."""
    open_sessions.append(session := Session(attempt, registry))
    try:
        yield session
    finally:
        open_sessions.pop()


def running_session() -> Session:
    """For the hooks that a test's code calls, which cannot be given it."""
    return cast(Session, session_now())


def _is_constant(value: object) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_constant, value))  # type: ignore[call-overload]
    return not is_remote(value) and not plain_types.is_container(value)
