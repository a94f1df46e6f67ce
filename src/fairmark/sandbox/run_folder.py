"""One temporary folder for all that a command unpacks and runs. It goes however the command ends."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from fairmark.sandbox.removal import remove
from fairmark.sandbox.watchdog import FolderWatchdog

PREFIX = "fairmark-run-"
_CLAIMED = "claimed"


@contextlib.contextmanager
def run_folder() -> Iterator[None]:
    """Within it, `tempfile` makes everything in that folder."""
    try:
        folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    except OSError:
        # A command that needs temporary files will meet the error itself.
        yield
        return
    with contextlib.ExitStack() as undo:
        # Once in case the watchdog cannot start, and once while it still watches.
        undo.callback(_discard, folder)
        undo.callback(FolderWatchdog(str(folder)).dismiss)
        undo.callback(_discard, folder)
        # A sandbox's own uid must pass through it.
        folder.chmod(0o711)
        if _lock(folder, undo):
            (folder / _CLAIMED).touch()
            _sweep(folder.parent)
        undo.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(folder)
        yield


def _sweep(temporary: Path) -> None:
    """Remove the folders of runs that were killed together with their watchdogs."""
    for folder in temporary.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as undo:
            if folder.lstat().st_uid == os.geteuid() and (folder / _CLAIMED).exists() and _lock(folder, undo):
                _discard(folder)


def _lock(folder: Path, undo: contextlib.ExitStack) -> bool:
    """On the folder itself, and without filelock, whose import would slow every command's start."""
    if sys.platform == "win32":
        return False
    try:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
        undo.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError):
        return False
    return True


def _discard(folder: Path) -> None:
    with contextlib.suppress(OSError):
        remove(folder)
