"""The student's stdin, stdout and stderr."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FITS_IN_ANY_PIPE = 4096
_seek = os.lseek
_BINARY = getattr(os, "O_BINARY", 0)
# Called before the judge is asked for input.
on_reading: list[Callable[[], None]] = []
# Holds the prompt of `input` while that waits.
prompt: list[str] = []


class _AskedInput(io.RawIOBase):
    """Asks the judge for one line each time that the program wants input."""

    def __init__(self, read_line: Callable[[], bytes]) -> None:
        self._read_line = read_line
        self._left = b""

    def another(self) -> _AskedInput:
        """For a second file object, which may be closed by itself."""
        return _AskedInput(self._read_line)

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        for notice in on_reading:
            notice()
        data = self._left or self._read_line()
        size = min(len(buffer), len(data))
        buffer[:size], self._left = data[:size], data[size:]
        return size


def _install(name: str, binary: Any, errors: str = "surrogateescape") -> None:
    # Whole lines are written at once, so that a program that is killed still shows what it printed.
    newline = None if name == "stdin" else "\n"
    stream = io.TextIOWrapper(binary, "utf-8", errors, newline, line_buffering=name != "stdin")
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)


def close_input() -> None:
    redirect(0, os.open(os.devnull, os.O_RDONLY))


def connect(read_line: Callable[[], bytes]) -> None:
    _install("stdin", io.BufferedReader(_AskedInput(read_line)))
    _install("stdout", open(1, "wb", closefd=False))  # noqa: SIM115
    _install("stderr", open(2, "wb", closefd=False), "backslashreplace")  # noqa: SIM115


def redirect(target: int, descriptor: int) -> None:
    os.dup2(descriptor, target)
    os.close(descriptor)


def append_to(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_APPEND | _BINARY)


def feed(data: bytes) -> None:
    """Make `data` the real descriptor 0, so that every way of reading it works."""
    if len(data) <= _FITS_IN_ANY_PIPE:
        source, sink = os.pipe()
        os.write(sink, data)
        os.close(sink)
    else:
        path = os.path.join(os.environ["TMPDIR"], f".stdin-{os.getpid()}")
        with open(path, "wb") as stream:
            stream.write(data)
        source = os.open(path, os.O_RDONLY | _BINARY)
    redirect(0, source)
    _install("stdin", open(0, "rb", closefd=False))  # noqa: SIM115


def sizes() -> tuple[int, int]:
    """Of the files that take descriptors 1 and 2, unless the program has put others there."""
    try:
        return _seek(1, 0, os.SEEK_END), _seek(2, 0, os.SEEK_END)
    except OSError:
        return -1, -1


def flush(*more: Any) -> None:
    every: tuple[Any, ...] = (*more, sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)
    for stream in every:
        try:
            stream.flush()
        except Exception:
            continue
