"""The sandbox that needs no install and no namespaces: the kernel's own file access rules."""

import os
import stat
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from fairmark.model.errors import MachineError
from fairmark.sandbox.view import View

# Before this version a program could truncate any file that its user owns.
LEAST_VERSION = 3
SCOPES_SIGNALS = 6

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_REMOVE, _MAKE_FOLDER, _MAKE_FILE, _MOVE = 0b110000, 1 << 7, 1 << 8, 1 << 13
_EVERY_RIGHT = (1 << 15) - 1
_SOCKETS_AND_SIGNALS = 0b11
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
_OWN = _READ | _WRITE_FILE | _TRUNCATE | _REMOVE | _MAKE_FOLDER | _MAKE_FILE | _MOVE
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu/online")
# CAP_DAC_READ_SEARCH, or else CAP_DAC_OVERRIDE, which Docker leaves to root. Our rules bind both.
_READING_CAPABILITIES = (2, 1)

Rule = tuple[str, int]


def version() -> int:
    from fairmark.sandbox.guest import kernel

    return kernel.landlock_version()


def ruleset(view: View, scratch: Path) -> tuple[bytes, list[Rule]]:
    scoped = version() >= SCOPES_SIGNALS
    attributes = struct.pack("3Q", _EVERY_RIGHT, 0, _SOCKETS_AND_SIGNALS if scoped else 0)
    rules = [rule for path in view.visible for rule in _readable(path.resolve(), view.hidden)]
    rules += [(device, _READ_FILE | _WRITE_FILE | _TRUNCATE) for device in _DEVICES]
    rules += [(fact, _READ_FILE) for fact in _MACHINE_FACTS]
    return attributes, [*rules, (str(scratch), _OWN)]


def _readable(path: Path, hidden: tuple[Path, ...]) -> Iterator[Rule]:
    """Landlock can only allow, so a tree with something hidden inside is allowed branch by branch."""
    inside = tuple(secret for secret in hidden if secret != path and secret.is_relative_to(path))
    if not path.is_dir():
        yield str(path), _EXECUTE | _READ_FILE
    elif not inside:
        yield str(path), _READ
    else:
        # Imports list folders. This shows the names of hidden files, though not their contents.
        yield str(path), _READ_FOLDER
        for entry in path.iterdir():
            if entry not in inside and not entry.is_symlink():
                yield from _readable(entry, inside)


def closed_to_others(view: View, scratch: Path) -> bool:
    """Whether a uid of our own could not reach all that it must, as when Python is in root's home."""
    folders = {folder for path in view.visible for folder in (path, *path.parents)} | set(scratch.parents)
    return any(folder.is_dir() and not folder.stat().st_mode & stat.S_IXOTH for folder in folders)


def reading_capability() -> int:
    """What a uid of our own keeps of root's rights, where it could not reach Python otherwise."""
    held = int(Path("/proc/self/status").read_text().partition("CapEff:")[2].split()[0], 16)
    for capability in _READING_CAPABILITIES:
        if held >> capability & 1:
            return capability
    raise MachineError(
        "Python, its packages or the temporary folder lie where other users cannot read them, such as /root. "
        "Install Python elsewhere, or give the container the capability DAC_READ_SEARCH."
    )


@cache
def threads_of_this_user() -> int:
    """Without a uid or a namespace of its own, a sandbox shares its user's count of processes."""
    count = 0
    for entry in os.scandir("/proc"):
        try:
            if entry.name.isdigit() and entry.stat().st_uid == os.getuid():
                count += len(os.listdir(f"{entry.path}/task"))
        except OSError:
            continue
    return count
