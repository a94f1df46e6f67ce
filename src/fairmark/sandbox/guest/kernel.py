"""The Linux calls that confine a process and that Python does not wrap."""

import ctypes
import os
import struct

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
_PR_SET_SECCOMP = 22
_PR_SET_SECUREBITS = 28
_PR_CAP_AMBIENT = 47
_KEEP_CAPABILITIES_ON_SETUID = 4
_CAP_DAC_READ_SEARCH = 2
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446

_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


def _checked(result: int, action: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{action}: {os.strerror(ctypes.get_errno())}")
    return result


def _syscall(number: int, *args: int | bytes | None) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    return _checked(_libc.syscall(ctypes.c_long(number), *words), "Landlock")


def prctl(option: int, first: int, second: int = 0) -> None:
    _checked(_prctl(option, first, second, 0, 0), f"prctl {option}")


def drop_privileges(uid: int | None, keep_reading: bool) -> None:
    """`keep_reading` lets Landlock alone decide what is readable, for a Python in root's home."""
    if uid is not None:
        if keep_reading:
            prctl(_PR_SET_SECUREBITS, _KEEP_CAPABILITIES_ON_SETUID)
        os.setgroups([])
        os.setresgid(uid, uid, uid)
        os.setresuid(uid, uid, uid)
    kept = 1 << _CAP_DAC_READ_SEARCH if keep_reading else 0
    header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
    _checked(_libc.capset(header, struct.pack("6I", kept, kept, kept, 0, 0, 0)), "capset")
    if keep_reading:
        prctl(_PR_CAP_AMBIENT, 2, _CAP_DAC_READ_SEARCH)
    prctl(PR_SET_NO_NEW_PRIVS, 1)


def install_filter(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(struct.pack("HP", len(program) // 8, ctypes.addressof(code)))
    prctl(_PR_SET_SECCOMP, 2, ctypes.addressof(header))


def landlock_version() -> int:
    try:
        return _syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def create_ruleset(attributes: bytes) -> int:
    return _syscall(_CREATE_RULESET, attributes, len(attributes), 0)


def allow(ruleset: int, path: str, access: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except OSError:
        return
    try:
        _syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", access, target), 0)
    finally:
        os.close(target)


def restrict(ruleset: int) -> None:
    _syscall(_RESTRICT_SELF, ruleset, 0)
