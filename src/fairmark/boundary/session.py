"""What each operation on a proxy means in one check: what is asked, what is recorded, what a fault costs."""

import contextlib
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.attempts.verdict import unsupported
from fairmark.boundary import callers
from fairmark.boundary.hosts.connection import Connection
from fairmark.boundary.hosts.judge_codec import hash_from
from fairmark.boundary.narration import Narrator
from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.proxies.objects import RemoteModule
from fairmark.boundary.remote import is_remote
from fairmark.boundary.withholding import ASK_EVERYTHING, Withheld
from fairmark.languages.wire import plain_types
from fairmark.model import faults
from fairmark.model.faults import Fault

_WITHHELD_KEPT = 4


class Session(Connection):
    def __init__(self, attempt: Attempt) -> None:
        super().__init__(attempt)
        self.is_python = attempt.language == "python"
        # How far each coroutine that asyncio runs has got, by its proxy's id.
        self.awaited: dict[int, Generator[None, None, Any]] = {}
        self.narrator = Narrator(attempt.transcript, self)
        self.asks_everything = ASK_EVERYTHING in attempt.allowances
        self.withheld: deque[Withheld] = deque(maxlen=_WITHHELD_KEPT)
        # The test's clock counts the boundary's time too.
        self.has_read_a_clock = False

    @property
    def has_withheld(self) -> bool:
        return bool(self.withheld or (self.conversation and self.conversation.backflow.has_withheld))

    def import_module(self, name: str, again: bool = False) -> RemoteModule:
        """`again`: the test took it out of `sys.modules`, to have it run anew."""
        module = self.stand_ins.module(name)

        def load() -> None:
            scene = self.surroundings.scene()
            if self.attempt.importing:
                self.stand_ins.scenes[name] = scene
                if scene.patches:
                    self._holds_state()
            if again and self.is_python:
                self._request("extra", "mirror", "forget", name)
            self._bind(module, scene)

        try:
            self._guarded(load, absent=(name, ModuleNotFoundError))
        except Fault:
            # Each name that is taken from it will be spoilt.
            if not self.attempt.importing or self.attempt.examination.is_reference:
                raise
        return module

    def read(self, target: Any, name: str) -> Any:
        def fetch() -> Any:
            value = self._look_up(target, name, self.surroundings.scene())
            if self.attempt.importing:
                self._remember(value, target, name)
            return self.narrator.read(target, name, value)

        return self._spoiling(lambda: self._guarded(fetch, absent=(name, AttributeError)))

    def write(self, target: Any, name: str, value: object) -> None:
        self._bind_before_replacing(target, name)
        self._act(self.narrator.assignment(target, name, value), "setattr", target, name, value)

    def delete(self, target: Any, name: str) -> None:
        self._bind_before_replacing(target, name)
        self._act(None, "delattr", target, name)

    def call(self, callee: Any, args: tuple[object, ...], named: dict[str, object]) -> Any:
        return self._act(self.narrator.call(callee, args, named), "call", callee, args, tuple(named.items()))

    def operate(self, name: str, target: Any, *operands: object) -> Any:
        if name == "str" and self.conversation and id(target) in self.conversation.codec.messages:
            message = self.conversation.codec.messages[id(target)]
            # A Python host sends an empty message for a `__str__` that raises.
            if message or not self.is_python:
                return message
        return self._act(self.narrator.operation(name, target, operands), "operate", name, target, *operands)

    def ask(self, name: str, target: Any, *operands: object) -> Any:
        """Call an object's own method for an operator. It may answer `NotImplemented`."""
        return self._act(self.narrator.operation(name, target, operands), "ask", name, target, *operands)

    def withhold(self, name: str, target: Any, operands: tuple[object, ...], answer: object) -> object:
        """Return `answer`, and remember that the object might have given another."""
        if operands and f"own {name}" in self.stand_ins.traits(type(target)):
            self.withheld.append(Withheld(name, target, operands, answer))
        return answer

    def aside(self, action: str, *args: object) -> Any:
        """A request that is no step of the test: nothing is recorded, and no fault is kept."""
        talk = self.conversation
        if talk is None or talk.host.closed:
            raise faults.garbled()
        return self.surroundings.run(partial(talk.request, action, *args, quiet=True), patched=False)

    def in_host(self, module: str, function: str, *args: object) -> Any:
        """Call a function of the standard library on the host's side."""
        return self.call(getattr(__import__(module), function), args, {})

    def in_library(self, module: str, name: str, args: tuple[object, ...], named: dict[str, object]) -> Any:
        """Call a library's function in a Python host."""
        if not self.is_python:
            raise unsupported(f"Python's {module}.{name}")
        text = self.narrator.call_of(f"{module}.{name}".removeprefix("builtins."), args, named)
        return self._act(text, "extra", "reflection", "call", module, name, args, tuple(named.items()))

    def extra(self, module: str, function: str, *args: object) -> Any:
        """Call one of the modules that a Python host is sent when it needs them."""
        if not self.is_python:
            raise unsupported(f"something that only Python has ({function})")
        return self._act(None, "extra", module, function, *args)

    def refuse_if_equal(self, target: Any, plain: object) -> None:
        """Only the reference is asked, to tell the instructor why the comparison can never hold."""
        is_data = type(plain).__module__.partition(".")[0] not in ("unittest", "_pytest")
        if self.attempt.examination.is_reference and self.is_python and is_data:
            with contextlib.suppress(Exception):
                # Two objects of one library class, such as type hints, one on each side.
                alike = (
                    len({(kind.__module__, kind.__qualname__) for kind in (type(target), type(plain))}) == 1
                )
                if alike or self._act(None, "operate", "eq", target, plain) is True:
                    raise unsupported(f"== between {type(target).__name__} and {type(plain).__name__}")

    def plain(self, target: Any) -> tuple[Any, ...]:
        view = self._act(None, "plain", target)
        if type(view) is not tuple or any(map(is_remote, view)):
            raise self.attempt.keep(faults.garbled())
        return view

    def hash(self, target: Any) -> int:
        if self.conversation and self.is_decoding:
            return self.conversation.codec.hashes.get(id(target), 0)
        value = hash_from(self._act(None, "operate", "hash", target))
        if self.conversation:
            # For a key of the test's own that holds it, which no host can describe.
            self.conversation.codec.hashes[id(target)] = value
        return value

    def represent(self, target: Any) -> str:
        """The student's `repr` for the test. Libraries ask too, to word a failure: never fail those."""
        if not callers.only_asks(self._graders):
            text: str = self.operate("repr", target)
            return text
        return self.described(target) or f"<{type(target).__name__}>"

    def described(self, target: Any) -> str | None:
        talk = self.conversation
        if talk and not talk.host.closed and not talk.is_decoding and id(target) in talk.codec.handles:
            try:
                way = "str" if self.attempt.transcript.java else "repr"
                text = self.aside("operate", way, target)
                return text if type(text) is str else None
            except Exception:
                return None
            except Fault as fault:
                if talk.host.closed:
                    self.attempt.keep(fault)
        return None

    def listed_names(self, module: RemoteModule) -> list[str]:
        listed = self._guarded(lambda: self._request("operate", "dir", module))
        if "__all__" in listed:
            listed = self._guarded(lambda: self._request("getattr", module, "__all__"))
        return [name for name in listed if type(name) is str and not name.startswith("_")]

    def library_names(self, module: RemoteModule) -> Any:
        """What the module has itself imported: each name, and its library followed by its name there."""
        return self._guarded(lambda: self._request("extra", "reflection", "library_names", module))

    def _remember(self, value: Any, parent: Any, name: str) -> None:
        if id(parent) in self.stand_ins.origins and is_remote(value):
            self.stand_ins.origins.setdefault(id(value), (value, parent, name))
            # Another host could return this very object, and nothing would show that it is the same.
            if not (callable(value) or self.narrator.has_a_name(value)):
                self._holds_state()
        elif not _is_constant(value):
            self._holds_state()

    def _holds_state(self) -> None:
        self.stand_ins.stateful_files |= callers.importing_files(self._graders) or {""}

    def _act(self, text: str | None, action: str, *args: object) -> Any:
        def act() -> Any:
            if self.attempt.importing:
                self._holds_state()
            try:
                value = self._request(action, *args, scene=self.surroundings.scene())
            except BaseException as error:
                self.narrator.raised(text, error)
                raise
            return self.narrator.returned(text, value)

        return self._spoiling(lambda: self._guarded(act))

    def _spoiling(self, action: Callable[[], Any]) -> Any:
        if not self.attempt.importing:
            return action()
        try:
            return action()
        except Fault as fault:
            if self.attempt.examination.is_reference:
                raise
            cause = fault
        except Exception as error:
            raised = self.narrator.fault_for(error)
            if raised is None or self.attempt.allows("raise at import"):
                raise
            cause = raised
        self.stand_ins.any_failed = True
        return FailedImport(cause)


def _is_constant(value: object) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_constant, value))  # type: ignore[call-overload]
    return not is_remote(value) and not plain_types.is_container(value)
