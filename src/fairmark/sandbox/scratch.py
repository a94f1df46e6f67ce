"""The one folder that student code may write to. The judge sees it at the same path."""

import contextlib
import itertools
import os
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from fairmark.files import Files

_PREFIX = "fairmark-box-"
_MOST_ENTRIES = 20_000
_BLOCK = 4096
# Any write moves a file's time away from this one, even within one tick of the clock.
_UNTOUCHED = 1_000_000_000

_Stamp = tuple[int, int, int, int, int]


class Scratch:
    def __init__(self, owner: int | None) -> None:
        self.owner = owner
        self.root = Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-")).resolve()
        # The hand-in's files, and the folder among them that its code runs in.
        self.tree = self.work = self.root / "work"
        self.temporary = self.root / "tmp"
        self._files: Files | None = None
        self._stamps: dict[str, _Stamp] = {}
        self._laid_bytes = 0
        self._give(self.root)
        self._make_folder(self.tree)
        self._make_folder(self.temporary)

    def start_in(self, folder: str) -> None:
        """Call it before anything is run. `folder` must hold one of the files."""
        self.work = self.tree / folder

    def reset(self, files: Files) -> None:
        """Leave exactly `files` in the tree. No student code may be running."""
        if files == self._files and self._is_untouched():
            return
        for folder in (self.tree, self.temporary):
            _unlock(self.root)
            self._make_folder(folder)
            _empty(folder)
        for name in set(os.listdir(self.root)) - {self.tree.name, self.temporary.name}:
            remove(self.root / name)
        self._write(self.tree, files)
        self._make_folder(self.work)
        self._files = files
        paths = [str(self.root), *(path for path, _ in _walk(self.root))]
        for path in paths:
            os.utime(path, (_UNTOUCHED, _UNTOUCHED))
        self._stamps = {path: _stamp(path) for path in paths}
        self._laid_bytes = sum(max(stamp[0], _BLOCK) for stamp in list(self._stamps.values())[1:])

    def add(self, files: Files, given: bool = False) -> None:
        """Into the working folder. `given` files do not count against the disk limit."""
        if given and files:
            self._laid_bytes += sum(map(len, files.values()))
        self._write(self.work, files)

    def _write(self, base: Path, files: Files) -> None:
        for name, data in files.items():
            path = base / name
            for folder in reversed(path.parents[: name.count("/")]):
                self._make_folder(folder)
            remove(path)
            path.write_bytes(data)
            self._give(path)

    def share_temporary_files(self) -> None:
        """What a test makes with `tempfile` is private to root until it is handed over."""
        if self.owner is not None:
            with contextlib.suppress(OSError):
                if os.stat(self.temporary).st_mtime != _UNTOUCHED:
                    for path, _ in _walk(self.temporary):
                        self._give(path)

    def read(self, name: str, limit: int) -> bytes | None:
        """A regular file of the working folder, or None."""
        path = self.work / name
        try:
            if path.resolve() != path or not path.is_file():
                return None
            with path.open("rb") as stream:
                return stream.read(limit)
        except OSError:
            return None

    def written_bytes(self) -> float:
        if self._is_untouched():
            return 0
        most = _MOST_ENTRIES + len(self._stamps)
        sizes = [max(status.st_size, _BLOCK) for _, status in itertools.islice(_walk(self.root), most)]
        return sum(sizes) - self._laid_bytes if len(sizes) < most else float("inf")

    def close(self) -> None:
        with contextlib.suppress(OSError):
            remove(self.root)

    def _is_untouched(self) -> bool:
        """A new entry changes its folder's time. Windows may be late with that, so it is not asked."""
        try:
            known = self._stamps.items() if os.name != "nt" else None
            return bool(known and all(_stamp(path) == stamp for path, stamp in known))
        except OSError:
            return False

    def _make_folder(self, path: Path) -> None:
        if path.is_symlink() or not path.is_dir():
            remove(path)
            path.mkdir()
            self._give(path)

    def _give(self, path: Path | str) -> None:
        if self.owner is not None:
            os.chown(path, self.owner, self.owner, follow_symlinks=False)


def remove_left_by(pid: int) -> None:
    """Clear away the scratch folders of a process of ours that was killed."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}{pid}-*"):
        with contextlib.suppress(OSError):
            remove(path)


def _stamp(path: str) -> _Stamp:
    status = os.lstat(path)
    return status.st_size, status.st_ino, status.st_mode, status.st_mtime_ns, status.st_ctime_ns


def _walk(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    folders = [str(root)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    yield entry.path, status
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
        except OSError:
            continue


def _unlock(folder: Path | str) -> None:
    os.chmod(folder, 0o700)


def remove(path: Path) -> None:
    try:
        is_folder = stat.S_ISDIR(path.lstat().st_mode)
    except FileNotFoundError:
        return
    if is_folder:
        _empty(path)
        path.rmdir()
    else:
        path.unlink()


def _empty(folder: Path) -> None:
    """Moves nested folders up instead of descending, so that no depth of nesting can stop it."""
    _unlock(folder)
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            _unlock(entry.path)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    _unlock(inner.path)
                    os.rename(inner.path, folder / os.urandom(8).hex())
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)
