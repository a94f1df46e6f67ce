"""The Linux sandboxes. All put a supervisor inside, and differ only in how it is fenced in."""

import contextlib
import fcntl
import itertools
import marshal
import math
import os
import select
import socket
import subprocess
from pathlib import Path
from typing import Any

from fairmark.errors import MachineError
from fairmark.sandbox import bubblewrap, landlock, seccomp
from fairmark.sandbox.base import (
    MEGABYTE,
    Capture,
    Launch,
    Process,
    Sandbox,
    Usage,
    boot,
    compiled,
    environment,
)
from fairmark.sandbox.guest.supervisor import ANSWER, MOST_AT_ONCE
from fairmark.sandbox.scratch import Scratch
from fairmark.sandbox.view import View, system_view

_GUEST = "fairmark.sandbox.guest"
SUPERVISOR = (_GUEST, f"{_GUEST}.kernel", f"{_GUEST}.family", f"{_GUEST}.supervisor")
_SUPERVISOR_PATIENCE = 120
_SPARE_THREADS = 64
# The interpreter's own memory, and the stacks of a few threads, are not the student's.
_INTERPRETER_MB = 32
_FIRST_PRIVATE_UID = 2_000_000_000


class Confined(Sandbox):
    confined = True

    def __init__(self, backend: str, view: View, resident: tuple[str, ...] = ()) -> None:
        self.scratch = Scratch(_private_uid())
        self._backend = backend
        self._keys = itertools.count()
        self._latest: Launch | None = None
        # Forks that have run no student code yet, and the launch that they are for.
        self._waiting: list[_Supervised] = []
        self._waiting_launch: Launch | None = None
        self._complaints = _capture()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_SUPERVISOR_PATIENCE)
        fence = bubblewrap.command(view, self.scratch) if backend == "bubblewrap" else []
        setup = {"resident": resident[-1] if resident else None, **self._restrictions(view)}
        python, payload = boot(SUPERVISOR + resident, SUPERVISOR[-1], setup)
        with theirs:
            self._supervisor = subprocess.Popen(
                fence + python,
                stdin=theirs.fileno(),
                stdout=self._complaints.descriptor,
                stderr=self._complaints.descriptor,
                # Else each fork would look up the same library functions again.
                env=environment(self.scratch) | {"LD_BIND_NOW": "1"},
                cwd="/",
                start_new_session=True,
            )
        # If it could not start, the first request says why.
        with contextlib.suppress(OSError):
            self._control.sendall(payload)

    def _restrictions(self, view: View) -> dict[str, Any]:
        alone = self._backend == "bubblewrap"
        locked = self._backend == "landlock"
        uid = self.scratch.owner
        return {
            "uid": uid,
            "filter": seccomp.common_filter(shares_the_machine=not alone),
            "landlock": landlock.ruleset(view, self.scratch.root) if locked else None,
            "keep_reading": locked and uid is not None and landlock.closed_to_others(view, self.scratch.root),
            "child_filter": b""
            if alone or (locked and landlock.version() >= landlock.SCOPES_SIGNALS)
            else seccomp.signal_filter(),
        }

    def start(self, launch: Launch) -> Process:
        repeated, self._latest = launch == self._latest, launch
        if launch.ahead and repeated and launch != self._waiting_launch:
            self._dismiss_waiting()
            self._waiting_launch = launch
        if not launch.ahead:
            self._dismiss_waiting()
        if launch != self._waiting_launch:
            return self._fork(launch, 1)[0].begin()
        self._waiting = self._waiting or self._fork(launch, MOST_AT_ONCE)
        process = self._waiting.pop(0).begin()
        self._waiting = self._waiting or self._fork(launch, MOST_AT_ONCE)
        return process

    def _fork(self, launch: Launch, count: int) -> list["_Supervised"]:
        processes = [_Supervised(self, next(self._keys)) for _ in range(count)]
        details = {
            "argv": launch.argv,
            "folder": str(self.scratch.work),
            "rlimits": self._rlimits(launch),
            "spared": launch.spared_threads,
        }
        descriptors = [
            descriptor
            for p in processes
            for descriptor in (
                p.far_end.fileno(),
                p.stdout.descriptor,
                p.stderr.descriptor,
                p.trace.descriptor,
            )
        ]
        try:
            self.tell(("start", [process.key for process in processes], details), descriptors)
        finally:
            for process in processes:
                process.far_end.close()
        return processes

    def _dismiss_waiting(self) -> None:
        self._waiting_launch = None
        while self._waiting:
            self._waiting.pop().close()

    def _rlimits(self, launch: Launch) -> dict[str, int]:
        limits = launch.limits
        processes = int(limits.processes) + _SPARE_THREADS
        if self._backend == "landlock" and self.scratch.owner is None:
            processes += landlock.threads_of_this_user() + 4096
        most = {
            "RLIMIT_CORE": 0,
            "RLIMIT_NOFILE": 1024,
            "RLIMIT_NPROC": processes,
            "RLIMIT_FSIZE": int(max(limits.disk_mb * MEGABYTE, limits.output_kb * 1024)) + MEGABYTE,
        }
        if not launch.argv:
            most["RLIMIT_DATA"] = int((limits.memory_mb + _INTERPRETER_MB) * MEGABYTE)
            most["RLIMIT_CPU"] = math.ceil(limits.seconds) + 5
        return most

    def prepare(self, argument: object) -> None:
        self.tell(("prepare", argument))

    def tell(self, request: tuple[object, ...], descriptors: list[int] | None = None) -> None:
        body = marshal.dumps(request)  # type: ignore[arg-type]
        frame = len(body).to_bytes(4, "big") + body
        try:
            sent = socket.send_fds(self._control, [frame], descriptors) if descriptors else 0
            if sent < len(frame):
                self._control.sendall(frame[sent:])
        except OSError:
            raise self._failure() from None

    def ask(self, *request: object) -> Usage:
        self.tell(request)
        answer = b""
        try:
            while len(answer) < ANSWER.size:
                if not (piece := self._control.recv(ANSWER.size)):
                    raise self._failure()
                answer += piece
        except OSError:
            raise self._failure() from None
        seconds, memory, unlinked, processes, running, ended, status, spared = ANSWER.unpack(answer)
        return Usage(seconds, memory, unlinked, processes, running, status if ended else None, spared)

    def _failure(self) -> MachineError:
        lines = self._complaints.read_new(8192).decode(errors="replace").strip().splitlines()
        return MachineError(f"The {self._backend} sandbox stopped: {lines[-1] if lines else 'it was killed'}")

    def close(self) -> None:
        try:
            # The supervisor ends whatever is left, and then its side of the socket closes.
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(4096):
                pass
        except OSError:
            self._supervisor.kill()
        self._supervisor.wait()
        for process in self._waiting:
            process.forget()
        self._control.close()
        self._complaints.close()
        self.scratch.close()


class _Supervised(Process):
    def __init__(self, sandbox: Confined, key: int) -> None:
        self.key = key
        self._sandbox = sandbox
        self._wire, self.far_end = socket.socketpair()
        self._wire.setblocking(False)
        self._arrivals = select.poll()
        self._arrivals.register(self._wire, select.POLLIN)
        self.stdout, self.stderr, self.trace = _capture(), _capture(), _capture()
        self._final: Usage | None = None

    def begin(self) -> Process:
        self.write(b"\0", 0)
        return self

    def forget(self) -> None:
        """Close it, now that its supervisor has ended it."""
        self._final = Usage()
        self._wire.close()
        self.close()

    def write(self, data: bytes, timeout: float) -> int:
        try:
            return self._wire.send(data)
        except BlockingIOError:
            room = select.poll()
            room.register(self._wire, select.POLLOUT)
            room.poll(timeout * 1000)
            return 0
        except OSError:
            return len(data)

    def read(self, timeout: float) -> bytes | None:
        if not self._arrivals.poll(timeout * 1000):
            return None
        try:
            return self._wire.recv(1 << 16)
        except OSError:
            return b""

    def usage(self, at_rest: bool = False) -> Usage:
        return self._final or self._sandbox.ask("usage", self.key, at_rest)

    def interrupt(self) -> bool:
        if self._final is None:
            self._sandbox.tell(("interrupt", self.key))
        return self._final is None

    def kill(self) -> Usage:
        if self._final is None:
            self._final = self._sandbox.ask("stop", self.key)
            self._wire.close()
        return self._final


def load_ahead() -> None:
    """For a process that will open sandboxes in forks of itself."""
    system_view()
    for module in SUPERVISOR:
        compiled(module)


def _capture() -> Capture:
    descriptor = os.memfd_create("capture")
    fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)
    return Capture(descriptor)


def _private_uid() -> int | None:
    """As root, a uid that no other sandbox has: those that share one share its limit on processes."""
    if os.getuid() != 0:
        return None
    ranges = [tuple(map(int, line.split())) for line in Path("/proc/self/uid_map").read_text().splitlines()]
    first, _, count = max(ranges, key=lambda mapped: mapped[2])
    if first + count > _FIRST_PRIVATE_UID + (1 << 22):
        return _FIRST_PRIVATE_UID + os.getpid()
    # A container that maps few uids. People's accounts sit at the low end.
    return first + count // 2 + os.getpid() % (count // 2 - 2) if count > 1000 else None
