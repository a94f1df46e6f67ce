"""Tries what a sandbox must refuse, on things that the probe has set up, and names what worked."""

import _socket
import os


def _read(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def _write(path: str) -> None:
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT))


def _connect(port: str) -> None:
    _socket.socket().connect(("127.0.0.1", int(port)))


def _link(path: str) -> None:
    os.symlink(path, "link")


def serve_forked(wire: int, trace: int) -> None:
    secret, port = os.read(wire, 8192).decode().split("\0")
    attempts = {
        "work": (_write, "allowed"),
        "read a hidden file": (_read, secret),
        "write outside its folder": (_write, f"{secret}.new"),
        "open a network connection": (_connect, port),
        "make a symbolic link": (_link, secret),
    }
    worked = []
    for name, (attempt, target) in attempts.items():
        try:
            attempt(target)
        except OSError:
            continue
        worked.append(name)
    os.write(wire, ", ".join(worked).encode())
