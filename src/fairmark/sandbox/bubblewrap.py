"""The first choice of sandbox: namespaces, in which only the chosen paths exist."""

import shutil
from pathlib import Path

from fairmark.sandbox.scratch import Scratch
from fairmark.sandbox.view import View

INSTALL = "apt install bubblewrap (or dnf install bubblewrap)"


def program() -> str | None:
    return shutil.which("bwrap")


def command(view: View, scratch: Scratch) -> list[str]:
    words = [program() or "bwrap", "--die-with-parent", "--new-session", "--as-pid-1"]
    words += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--hostname", "sandbox"]
    if scratch.owner is not None:
        # Root mounts first, and the supervisor then drops to its own uid, which the process limit binds.
        words += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    mounts, masks = _mounts(view)
    words += ["--proc", "/proc", "--dev", "/dev", *mounts]
    words += [*_parents(scratch.root), "--bind", str(scratch.root), str(scratch.root)]
    words += ["--bind", str(scratch.temporary), "/dev/shm"]
    for path in (*masks, "/dev", "/"):
        words += ["--remount-ro", path]
    return [*words, "--chdir", "/", "--"]


def _mounts(view: View) -> tuple[list[str], list[str]]:
    words: list[str] = []
    masks: list[str] = []
    shown: dict[Path, bool] = {}
    for path, visible in sorted([(p, True) for p in view.visible] + [(p, False) for p in _hidden(view)]):
        inherited = shown.get(
            path, next((shown[parent] for parent in path.parents if parent in shown), False)
        )
        shown[path] = visible
        if visible == inherited or not path.exists():
            continue
        if not visible and path.is_dir():
            words += ["--tmpfs", str(path)]
            masks.append(str(path))
        elif not visible:
            words += ["--ro-bind", "/dev/null", str(path)]
        elif path.is_symlink() and any(path.resolve().is_relative_to(other) for other in view.visible):
            words += [*_parents(path), "--symlink", str(path.resolve()), str(path)]
        else:
            words += [*_parents(path), "--ro-bind", str(path), str(path)]
    return words, masks


def _hidden(view: View) -> set[Path]:
    return set(view.hidden) - set(view.visible)


def _parents(path: Path) -> list[str]:
    # The parents that bubblewrap makes by itself may be closed to the uid that we drop to.
    return ["--dir", str(path.parent)] if len(path.parts) > 2 else []
