"""No sandbox: a new process for each check, with limits on time and output only.

This is what Windows and macOS get, so it uses only pipes, threads and files. The wire is the process's stdin
and stdout. It must append its output to the files that FAIRMARK_STDOUT and FAIRMARK_STDERR name, and move the
wire out of the student's way.
"""

import contextlib
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO

from fairmark.sandbox.base import Capture, Launch, Process, Sandbox, Usage, boot, environment
from fairmark.sandbox.scratch import Scratch
from fairmark.sandbox.shortages import Shortages
from fairmark.sandbox.watchdog import ProcessWatchdog

_PIECES_IN_FLIGHT = 64
_SIGKILL = 9


class Unconfined(Sandbox):
    confined = False

    def __init__(self, resident: tuple[str, ...] = ()) -> None:
        self.scratch = Scratch(None)
        self._resident = resident
        self._prepared: list[object] = []
        self.shortages = Shortages(self.scratch)
        self._started: list[_Piped] = []
        self._watchdog = ProcessWatchdog()

    @property
    def saw_a_kill(self) -> bool:
        return any(process.was_killed_by_another for process in self._started)

    def start(self, launch: Launch) -> Process:
        argv, payload = list(launch.argv), b""
        if not argv:
            setup = {"prepared": self._prepared, "memory_mb": launch.limits.memory_mb}
            argv, payload = boot(self._resident, self._resident[-1], setup)
        process = _Piped(
            argv, self.scratch, self.scratch.system / str(len(self._started)), self._watch, launch.stdout
        )
        self._started.append(process)
        self._watch()
        process.write(payload, 0)
        return process

    def prepare(self, argument: object) -> None:
        self._prepared.append(argument)

    def close(self) -> None:
        for process in self._started:
            process.kill()
        self._watchdog.dismiss()
        self.scratch.close()

    def _watch(self) -> None:
        self._watchdog.watch(process.pid for process in self._started if not process.killed)


class _Piped(Process):
    def __init__(
        self, argv: list[str], scratch: Scratch, stem: Path, on_kill: Callable[[], None], stdout: int | None
    ) -> None:
        paths = {name: stem.with_suffix(f".{name}") for name in ("stdout", "stderr", "trace")}
        flags = os.O_RDONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self.stdout, self.stderr, self.trace = (
            Capture(os.open(path, flags, 0o600)) for path in paths.values()
        )
        with paths["stderr"].open("ab") as errors:
            self._process = subprocess.Popen(
                argv,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if stdout is None else stdout,
                stderr=errors,
                cwd=scratch.work,
                env=environment(scratch) | {f"FAIRMARK_{name.upper()}": str(p) for name, p in paths.items()},
                start_new_session=sys.platform != "win32",
            )
        self.pid = self._process.pid
        self.killed = self.was_killed_by_another = False
        self._on_kill = on_kill
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.Queue[bytes] = queue.Queue(_PIECES_IN_FLIGHT)
        threading.Thread(target=self._send_all, args=[self._process.stdin], daemon=True).start()
        if self._process.stdout:
            threading.Thread(target=self._receive_all, args=[self._process.stdout], daemon=True).start()

    def _send_all(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while (data := self._outgoing.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _receive_all(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while not self.killed and (data := pipe.read(1 << 16)):
                self._incoming.put(data)
        self._incoming.put(b"")

    def write(self, data: bytes, timeout: float) -> int:
        self._outgoing.put(data)
        return len(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._incoming.get(timeout=timeout)
        except queue.Empty:
            return None

    def usage(self, at_rest: bool = False) -> Usage:
        return Usage(exit_status=self._process.poll())

    def interrupt(self) -> bool:
        return False

    def kill(self) -> Usage:
        if not self.killed:
            self.killed = True
            self.was_killed_by_another = self._process.poll() == -_SIGKILL
            self._outgoing.put(None)
            with contextlib.suppress(OSError):
                self._kill_descendants()
            self._process.kill()
            self._on_kill()
        return Usage(exit_status=self._process.wait())

    def _kill_descendants(self) -> None:
        if sys.platform != "win32" and hasattr(os, "killpg"):
            os.killpg(self._process.pid, _SIGKILL)
        elif self._process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
