"""One check's way to its host: starting it, finding what the test files hold, and keeping its faults."""

from collections.abc import Callable
from functools import partial
from threading import get_ident, main_thread
from typing import Any

from fairmark.attempts.context import Attempt, Examination
from fairmark.boundary import callers
from fairmark.boundary.hosts.channel import Channel, MissingName
from fairmark.boundary.proxies.failed_imports import FailedImport, fault_of
from fairmark.boundary.proxies.objects import RemoteModule
from fairmark.boundary.proxies.registry import ProxyRegistry
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.surroundings.tracking import UNCHANGED, Snapshot
from fairmark.languages.capabilities import capability
from fairmark.languages.capabilities.mirroring import Mirroring
from fairmark.model import faults
from fairmark.model.faults import Fault

# A name that may be missing, and what Python raises for that.
Absent = tuple[str, type[Exception]]


class Connection:
    def __init__(self, attempt: Attempt, registry: ProxyRegistry) -> None:
        self.attempt = attempt
        self.registry = registry
        self.mirrors = capability(attempt.language, Mirroring) is not None
        self.surroundings = self.registry.surroundings
        self.channel: Channel | None = None
        # A missing name that a library asked for, such as the target of a patch.
        self.last_miss: tuple[BaseException, Fault] | None = None
        self._thread = main_thread().ident
        self._graders = attempt.examination.assignment.graders
        self.surroundings.shares_random = self.surroundings.needs.random and self.mentions(b"random")

    def mentions(self, word: bytes) -> bool:
        """Whether the text of a submission that has the tests' libraries holds `word`."""
        return self.attempt.inquire(_mentions, word)

    @property
    def is_decoding(self) -> bool:
        return self.channel is not None and self.channel.is_decoding

    def _request(
        self, action: str, *args: object, quiet: bool = False, snapshot: Snapshot | None = None
    ) -> Any:
        if self.attempt.fault and not self.attempt.importing:
            raise self.attempt.fault
        channel = self.channel if self.channel and not self.channel.host.closed else self._open_channel()
        return channel.request(action, args, quiet or self.attempt.importing, snapshot)

    def _open_channel(self) -> Channel:
        if self.channel and self.channel.host.closed and not self.attempt.importing:
            raise self.attempt.fault or faults.garbled()
        if self.channel is None or self.channel.host.closed:
            self.channel = Channel(self.attempt, self.registry, self._bind)
        return self.channel

    def _look_up(self, parent: object, name: str, snapshot: Snapshot | None) -> Any:
        """Without a `snapshot`, it repeats what a test file did as it was imported."""
        key = (id(parent), name)
        if key in self.registry.broken:
            raise self.registry.broken[key]
        try:
            if parent is None:
                then = self.registry.snapshots.get(name, UNCHANGED)
                return self._request("import", name, quiet=snapshot is None, snapshot=snapshot or then)
            return self._request(
                "getattr", parent, name, quiet=type(parent) is RemoteModule, snapshot=snapshot
            )
        except Fault as fault:
            if (
                self.attempt.importing
                and fault.status == "timeout"
                and (parent is None or id(parent) in self.registry.origins)
            ):
                self.registry.broken[key] = fault
            raise

    def _bind(self, proxy: object, snapshot: Snapshot | None = None) -> None:
        """Find, in this check's host, what a test module has held since it was imported."""
        if type(proxy) is FailedImport:
            raise fault_of(proxy)
        if id(proxy) not in self.registry.origins:
            raise self._out_of_reach(proxy)
        _, parent, name = self.registry.origins[id(proxy)]
        if parent is None or self._is_bound(parent):
            found = self._look_up(parent, name, snapshot)
        elif (
            self.attempt.importing
            or type(parent) is not RemoteModule
            or not self._is_plain_import(parent, name)
        ):
            self._bind(parent)
            found = self._look_up(parent, name, snapshot)
        else:
            module = self.registry.origins[id(parent)][2]
            then = self.registry.snapshots.get(module, UNCHANGED)
            both = self._request("import", module, name, quiet=True, snapshot=then)
            if type(both) is not tuple or len(both) != 2:
                raise faults.garbled()
            self._bind_to(parent, both[0], module, is_module=True)
            found = both[1]
        self._bind_to(proxy, found, name, is_module=parent is None)

    def _is_plain_import(self, module: object, name: str) -> bool:
        """Whether one request may import `module` and take `name` from it."""
        _, parent, dotted = self.registry.origins[id(module)]
        return parent is None and self.registry.broken.keys().isdisjoint(
            [(id(None), dotted), (id(module), name)]
        )

    def _bind_to(self, proxy: object, found: object, name: str, is_module: bool) -> None:
        codec = self._open_channel().codec
        if id(found) not in codec.handles or (is_module and type(found) is not RemoteModule):
            raise MissingName("blocked", *faults.missing("", name, []).reason)
        codec.bind(proxy, codec.handles[id(found)])

    def _is_bound(self, proxy: object) -> bool:
        return (
            self.channel is not None
            and not self.channel.host.closed
            and id(proxy) in self.channel.codec.handles
        )

    def _bind_before_replacing(self, target: object, name: str) -> None:
        """What a test file took from there must stay what it was."""
        for proxy, parent, known in list(self.registry.origins.values()):
            if (
                parent is target
                and known == name
                and not self.attempt.importing
                and not self._is_bound(proxy)
            ):
                self._guarded(partial(self._bind, proxy))

    def _out_of_reach(self, proxy: object) -> Fault:
        # Its host was lost to an earlier fault while the tests were imported.
        lost = next(iter(self.registry.lost), None)
        return lost or unsupported(self.attempt, f"a {type(proxy).__name__} that was made outside this check")

    def _guarded(self, action: Callable[[], Any], absent: Absent | None = None) -> Any:
        # Calls cross one at a time, so a race could never show, and a wait for another thread never end.
        if get_ident() != self._thread:
            raise unsupported(self.attempt, "a call from a second thread")
        try:
            return self.surroundings.run(action, patched=False)
        except Fault as fault:
            if absent and type(fault) is MissingName and self._may_lack(absent[0]):
                error = absent[1](str(fault), name=absent[0])  # type: ignore[call-arg]
                self.last_miss = error, fault
                raise error from None
            if self.attempt.importing and self.channel and self.channel.host.closed:
                self.registry.lost.append(fault)
            raise self.attempt.keep(fault) from None

    def _may_lack(self, name: str) -> bool:
        return callers.only_asks(self._graders) or self.attempt.allows(f"missing {name}")


def _mentions(examination: Examination, word: bytes) -> bool:
    mirroring = capability(examination.language, Mirroring)
    return mirroring is not None and mirroring.mentions(examination.build.files, word)
