"""Starts Python and imports libraries once, and then forks the supervisor of one sandbox after another.

It is never sent anything of a student's. Bubblewrap still builds each sandbox anew, and the fork joins its
namespaces. Wherever that cannot be done, the sandbox starts a Python of its own.
"""

from __future__ import annotations

import _socket
import gc
import marshal
import os
import struct
import sys

from fairmark.sandbox.guest import family, kernel, supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

_LARGEST_REQUEST = 1 << 18
_COULD_NOT_JOIN = 124
_JOINED = ("mnt", "net", "ipc", "uts")
_PLACEHOLDER = ["/bin/sh", "-c", "echo; read _"]


def serve(setup: dict[str, Any]) -> NoReturn:
    descriptors = os.listdir("/proc/self/fd")
    sys.modules[setup["resident"]].prepare(setup["preparation"])
    # What a library holds open would lead out of the sandbox.
    may_fork = os.listdir("/proc/self/fd") == descriptors
    gc.freeze()
    requests = _socket.socket(fileno=os.dup(0))
    while (request := requests.recvmsg(_LARGEST_REQUEST, _socket.CMSG_SPACE(8)))[0]:
        control, complaints = struct.unpack("2i", request[1][0][2])
        if not os.fork():
            try:
                for target, descriptor in enumerate((control, complaints, complaints)):
                    os.dup2(descriptor, target)
                for descriptor in (control, complaints, requests.detach()):
                    os.close(descriptor)
                _open_sandbox(may_fork, *marshal.loads(request[0]))
            except BaseException as error:
                os.write(2, f"{type(error).__name__}: {error}\n".encode())
            finally:
                os._exit(1)
        os.close(control)
        os.close(complaints)
        _reap(os.WNOHANG)
    _reap(0)
    os._exit(0)


def _reap(options: int) -> None:
    try:
        while os.waitpid(-1, options)[0]:
            pass
    except ChildProcessError:
        pass


def _open_sandbox(may_fork: bool, fence: list[str], python: list[str], environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    if temporary_files := sys.modules.get("tempfile"):
        vars(temporary_files)["tempdir"] = None

    def supervise() -> None:
        os.setsid()
        with open(0, "rb", buffering=0, closefd=False) as control:
            payload = b""
            while len(payload) < int(python[-1]):
                payload += control.read(int(python[-1]) - len(payload)) or os._exit(1)
        setup = marshal.loads(payload)[2]
        del payload
        supervisor.serve(setup)

    if may_fork and not fence:
        supervise()
    status = _in_a_fork(lambda: _join(fence, supervise)) if may_fork else _COULD_NOT_JOIN
    if status == _COULD_NOT_JOIN:
        os.execv((fence + python)[0], fence + python)
    os._exit(status)


def _in_a_fork(work: Callable[[], int]) -> int:
    if not (child := os.fork()):
        os._exit(work())
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) & 0xFF


def _join(fence: list[str], supervise: Callable[[], None]) -> int:
    """The supervisor must be the first process of its namespace, so that one is made anew, with its /proc."""

    def become_the_first() -> int:
        try:
            kernel.mount_proc()
            _enter_unless_there(users)
        except OSError:
            return _COULD_NOT_JOIN
        os.environ["PWD"] = "/"
        supervise()
        return 0

    try:
        root, users, *others = _build(fence)
        # Without root, bubblewrap builds in one user namespace, and runs the program in another inside that.
        _enter_unless_there(kernel.owner_of_namespace(others[0]))
        for namespace in others:
            kernel.enter_namespace(namespace)
        if not os.path.samestat(os.stat("/"), os.fstat(root)):
            return _COULD_NOT_JOIN
        os.close(root)
        kernel.unshare_processes()
    except (OSError, ValueError):
        return _COULD_NOT_JOIN
    return _in_a_fork(become_the_first)


def _enter_unless_there(users: int) -> None:
    if os.path.samestat(os.fstat(users), os.stat("/proc/self/ns/user")):
        os.close(users)
    else:
        kernel.enter_namespace(users)


def _build(fence: list[str]) -> list[int]:
    """Have bubblewrap build the sandbox around a placeholder. Returns its root and its namespaces."""
    (from_us, to_it), (from_it, to_us) = os.pipe(), os.pipe()
    wiring = [(os.POSIX_SPAWN_DUP2, from_us, 0), (os.POSIX_SPAWN_DUP2, to_us, 1)]
    builder = os.posix_spawn(fence[0], fence + _PLACEHOLDER, os.environ, file_actions=wiring)
    os.close(from_us)
    os.close(to_us)
    try:
        [placeholder] = family.children(builder) if os.read(from_it, 1) else []
        names = ("root", "ns/user", *(f"ns/{name}" for name in _JOINED))
        return [os.open(f"/proc/{placeholder}/{name}", os.O_RDONLY) for name in names]
    finally:
        os.close(to_it)
        os.close(from_it)
        os.waitpid(builder, 0)
