"""Waits in the sandbox. Each fork takes one request, and becomes the program that it names."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import ctypes
import os
import sys

from fairmark.languages.programs.guest import keyboard
from fairmark.languages.wire import frames

if sys.platform == "linux":
    import resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Out of the way of the program's own files. The judge learns of its end when the wire closes.
WIRE, TRACE = 200, 201
COULD_NOT_START = 127
_STACK_BYTES = 8 * 1024 * 1024
_FIXED_ADDRESSES = 0x0040000
_personality = ctypes.CDLL(None).personality if sys.platform == "linux" else None


def prepare(preparation: object) -> None:
    """Importing this module was all."""


def serve_forked(wire: int, trace: int) -> None:
    os.dup2(wire, WIRE)
    os.dup2(trace, TRACE)
    os.close(trace)
    _become(keyboard.receive(WIRE), WIRE, WIRE)


def serve(setup: dict[str, Any]) -> None:
    """The entry point where there is no sandbox."""
    os.dup2(0, WIRE - 1, inheritable=False)
    os.dup2(1, WIRE)
    for name, target in (("STDOUT", 1), ("TRACE", TRACE)):
        _open_as(os.environ.pop(f"FAIRMARK_{name}"), os.O_WRONLY | os.O_APPEND, target)
    _become(keyboard.receive(WIRE - 1), WIRE - 1, WIRE)


def _open_as(path: str, flags: int, target: int) -> None:
    opened = os.open(path, flags | getattr(os, "O_BINARY", 0))
    os.dup2(opened, target)
    os.close(opened)


def _become(request: dict[str, Any], incoming: int, outgoing: int) -> None:
    if request["stdin"]:
        _open_as(request["stdin"], os.O_RDONLY, 0)
    elif keyboard.attach(incoming, outgoing):
        os.close(outgoing)
    else:
        os.write(outgoing, frames.pack({"fault": "unsupported", "detail": "a dialogue needs Linux 5.5"}))
        os._exit(0)
    os.chdir(request["folder"])
    argv, environment = request["argv"], {**os.environ, **request["environment"]}
    try:
        if sys.platform == "win32":
            import subprocess

            os._exit(subprocess.call(argv, executable=request["path"], env=environment))
        _as_from_a_shell()
        os.execve(request["path"], argv, environment)
    except (OSError, ValueError) as error:
        os.write(2, f"{argv[0]}: {getattr(error, 'strerror', error)}\n".encode())
        os._exit(COULD_NOT_START)


def _as_from_a_shell() -> None:
    """The same on every machine, and without what Python changed for itself."""
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, _signal.SIG_DFL)
    if _personality:
        ceiling = resource.getrlimit(resource.RLIMIT_STACK)[1]
        if not 0 <= ceiling < _STACK_BYTES:
            resource.setrlimit(resource.RLIMIT_STACK, (_STACK_BYTES, ceiling))
        # A stray pointer then does the same at every run. Older sanitizers also crash at some addresses.
        _personality(_FIXED_ADDRESSES)
