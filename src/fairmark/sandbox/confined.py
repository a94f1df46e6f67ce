"""The Linux sandboxes. All put a supervisor inside, and differ only in how it is fenced in."""

import ast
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
        self._complaints = _capture()
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_SUPERVISOR_PATIENCE)
        fence = bubblewrap.command(view, self.scratch) if backend == "bubblewrap" else []
        setup = {"resident": resident[-1] if resident else None, **self._restrictions(view)}
        python, payload = boot(SUPERVISOR + resident, SUPERVISOR[-1], setup)
        with theirs:
            self._supervisor = subprocess.Popen(
                fence + python,
                stdin=theirs,
                stdout=self._complaints.descriptor,
                stderr=self._complaints.descriptor,
                env=environment(self.scratch),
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
        process = _Supervised(self, next(self._keys))
        details = {
            "argv": launch.argv,
            "folder": str(self.scratch.work),
            "rlimits": self._rlimits(launch),
            "spared": launch.spared_threads,
        }
        with process.far_end as wire:
            files = [capture.descriptor for capture in (process.stdout, process.stderr, process.trace)]
            self.tell(("start", process.key, details), [wire.fileno(), *files])
        return process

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
        self.ask("prepare", argument)

    def tell(self, request: tuple[object, ...], descriptors: list[int] | None = None) -> None:
        body = marshal.dumps(request)  # type: ignore[arg-type]
        frame = len(body).to_bytes(4, "big") + body
        try:
            sent = socket.send_fds(self._control, [frame], descriptors) if descriptors else 0
            if sent < len(frame):
                self._control.sendall(frame[sent:])
        except OSError:
            raise self._failure() from None

    def ask(self, *request: object) -> Any:
        self.tell(request)
        answer = b""
        try:
            while not answer.endswith(b"\n"):
                if not (piece := self._control.recv(4096)):
                    raise self._failure()
                answer += piece
        except OSError:
            raise self._failure() from None
        return ast.literal_eval(answer.decode())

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

    def usage(self) -> Usage:
        return self._final or Usage(*self._sandbox.ask("usage", self.key))

    def interrupt(self) -> bool:
        if self._final is None:
            self._sandbox.tell(("interrupt", self.key))
        return self._final is None

    def kill(self) -> Usage:
        if self._final is None:
            self._final = Usage(*self._sandbox.ask("stop", self.key))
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
