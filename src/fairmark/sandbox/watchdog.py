"""Tidies up after a process that could not, because it was killed.

A watchdog is a shell in a session of its own. It reads a pipe, which closes however its owner ends.
"""

import contextlib
import os
import subprocess
from collections.abc import Iterable

_SHELL = "/bin/sh"
_KILL_GROUPS = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups'
# Processes that are still on their way out may add to the folder.
_REMOVE_FOLDER = """read -r _
for try in 1 2 3 4 5 6 7 8 9; do rm -rf -- "$1" && exit; chmod -R u+rwx "$1"; sleep 1; done"""


class _Watchdog:
    def __init__(self, script: str, *arguments: str) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        # Windows has no such shell.
        if os.path.exists(_SHELL):
            self._process = subprocess.Popen(
                [_SHELL, "-c", f"trap '' HUP INT TERM; {script}", "fairmark-watchdog", *arguments],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )

    def _tell(self, line: str) -> None:
        if self._process and self._process.stdin:
            with contextlib.suppress(OSError, ValueError):
                self._process.stdin.write(f"{line}\n".encode())

    def dismiss(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()


class FolderWatchdog(_Watchdog):
    def __init__(self, folder: str) -> None:
        super().__init__(_REMOVE_FOLDER, folder)


class ProcessWatchdog(_Watchdog):
    def __init__(self) -> None:
        super().__init__(_KILL_GROUPS)

    def watch(self, groups: Iterable[int]) -> None:
        """Replaces the earlier list, since the id of a group that has ended may become another's."""
        self._tell(" ".join(f"-{group}" for group in groups))
