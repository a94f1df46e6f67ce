"""One check's way to its host: starting it, finding what the test files hold, and keeping its faults."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.attempts.verdict import unsupported
from fairmark.boundary import callers
from fairmark.boundary.hosts.channel import Channel, Missing
from fairmark.boundary.proxies.failed_imports import FailedImport, fault_of
from fairmark.boundary.proxies.objects import RemoteModule
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.surroundings.tracking import UNCHANGED, Snapshot
from fairmark.model import faults
from fairmark.model.faults import Fault


class Connection:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        examination = attempt.examination
        self.stand_ins = examination.stand_ins = examination.stand_ins or ProxyRegistry()
        self.surroundings = self.stand_ins.surroundings
        self.conversation: Channel | None = None
        # A missing name that a library asked for, such as the target of a patch.
        self.last_miss: tuple[BaseException, Fault] | None = None
        self._graders = examination.assignment.graders
        self.surroundings.shares_random = self.surroundings.needs.random and self.mentions(b"random")

    def mentions(self, word: bytes) -> bool:
        """Whether a Python submission's text holds `word`."""
        files = self.attempt.files.items() if self.attempt.language == "python" else ()
        return any(word in data for path, data in files if path.endswith(".py"))

    @property
    def is_decoding(self) -> bool:
        return self.conversation is not None and self.conversation.is_decoding

    def _request(self, action: str, *args: object, quiet: bool = False, scene: Snapshot | None = None) -> Any:
        if self.attempt.fault and not self.attempt.importing:
            raise self.attempt.fault
        return self._talk().request(action, *args, quiet=quiet or self.attempt.importing, scene=scene)

    def _talk(self) -> Channel:
        if self.conversation and self.conversation.host.closed and not self.attempt.importing:
            raise self.attempt.fault or faults.garbled()
        if self.conversation is None or self.conversation.host.closed:
            self.conversation = Channel(self.attempt, self.stand_ins, self._bind)
        return self.conversation

    def _look_up(self, parent: Any, name: str, scene: Snapshot | None) -> Any:
        """Without a `scene`, it repeats what a test file did as it was imported."""
        key = (id(parent), name)
        if key in self.stand_ins.broken:
            raise self.stand_ins.broken[key]
        try:
            if parent is None:
                then = self.stand_ins.scenes.get(name, UNCHANGED)
                return self._request("import", name, quiet=scene is None, scene=scene or then)
            return self._request("getattr", parent, name, quiet=type(parent) is RemoteModule, scene=scene)
        except Fault as fault:
            if (
                self.attempt.importing
                and fault.status == "timeout"
                and (parent is None or id(parent) in self.stand_ins.origins)
            ):
                self.stand_ins.broken[key] = fault
            raise

    def _bind(self, proxy: Any, scene: Snapshot | None = None) -> None:
        """Find, in this check's host, what a test module has held since it was imported."""
        if type(proxy) is FailedImport:
            raise fault_of(proxy)
        if id(proxy) not in self.stand_ins.origins:
            raise self._out_of_reach(proxy)
        _, parent, name = self.stand_ins.origins[id(proxy)]
        if parent is not None:
            self._bind_if_needed(parent)
        found = self._look_up(parent, name, scene)
        codec = self._talk().codec
        if id(found) not in codec.handles or (parent is None and type(found) is not RemoteModule):
            raise Missing("blocked", *faults.missing("", name, []).reason)
        codec.bind(proxy, codec.handles[id(found)])

    def _bind_if_needed(self, proxy: Any) -> None:
        talk = self.conversation
        if talk is None or talk.host.closed or id(proxy) not in talk.codec.handles:
            self._bind(proxy)

    def _bind_before_replacing(self, target: Any, name: str) -> None:
        """What a test file took from there must stay what it was."""
        for proxy, parent, known in list(self.stand_ins.origins.values()):
            if parent is target and known == name and not self.attempt.importing:
                self._guarded(partial(self._bind_if_needed, proxy))

    def _out_of_reach(self, proxy: Any) -> Fault:
        # Its host was lost to an earlier fault while the tests were imported.
        lost = next(iter(self.stand_ins.lost), None)
        return lost or unsupported(f"a {type(proxy).__name__} that was made outside this check")

    def _guarded(self, action: Callable[[], Any], absent: tuple[str, type[Exception]] | None = None) -> Any:
        # Calls cross one at a time, so a race could never show, and a wait for another thread never end.
        if threading.current_thread() is not threading.main_thread():
            raise unsupported("a call from a second thread")
        try:
            return self.surroundings.run(action, patched=False)
        except Fault as fault:
            if absent and type(fault) is Missing and self._may_lack(absent[0]):
                error = absent[1](str(fault), name=absent[0])  # type: ignore[call-arg]
                self.last_miss = error, fault
                raise error from None
            if self.attempt.importing and self.conversation and self.conversation.host.closed:
                self.stand_ins.lost.append(fault)
            raise self.attempt.keep(fault) from None

    def _may_lack(self, name: str) -> bool:
        return callers.only_asks(self._graders) or self.attempt.allows(f"missing {name}")
