"""The judge's end of a Python that has started already, and whose forks supervise sandboxes."""

import contextlib
import marshal
import os
import socket
import subprocess

from fairmark.sandbox.base import boot, environment
from fairmark.sandbox.scratch import Scratch
from fairmark.sandbox.view import interpreter

_GUEST = "fairmark.sandbox.guest"
SUPERVISOR = (_GUEST, *(f"{_GUEST}.{name}" for name in ("kernel", "family", "own_memory", "supervisor")))
# Else each fork would look up the same library functions again.
BINDS_AT_ONCE = {"LD_BIND_NOW": "1"}


class Template:
    """It serves the process that made it, and its forks. `preparation` holds nothing of a student's."""

    def __init__(self, resident: tuple[str, ...], preparation: object) -> None:
        setup = {"resident": resident[-1], "preparation": preparation}
        python, payload = boot((*SUPERVISOR, f"{_GUEST}.template", *resident), f"{_GUEST}.template", setup)
        # Libraries write their caches under the home folder.
        self._home = Scratch(None)
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                python,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment(self._home) | BINDS_AT_ONCE,
                cwd="/",
                start_new_session=True,
            )
        with contextlib.suppress(OSError):
            for start in range(0, len(payload), 1 << 15):
                self._requests.send(payload[start : start + (1 << 15)])

    def start(self, fence: list[str], python: list[str], variables: dict[str, str], pipes: list[int]) -> bool:
        """As if `fence + python` ran, with its input and its output on `pipes`. False if it has died."""
        try:
            socket.send_fds(self._requests, [marshal.dumps((fence, python, variables))], pipes)
        except OSError:
            return False
        return True

    def close(self) -> None:
        self._requests.close()
        self._process.wait()
        self._home.close()


def is_safe_for(owner: int | None) -> bool:
    """A fork's /proc/self/exe leads past the read-only mounts, so Python must not be the user's to change."""
    status, uid = os.stat(interpreter()), os.geteuid() if owner is None else owner
    return uid not in (0, status.st_uid) and not status.st_mode & 0o022
