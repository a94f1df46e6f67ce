"""Changes the files of an output folder together.

A run writes into a draft folder. One rename declares the draft whole, and its files then move into place.
Whoever next opens the folder drops a draft that was not whole, and finishes the move of one that was.
"""

import contextlib
import errno
import json
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairmark.model.errors import CourseError

RECORD, SHEET = "results.json", "grades.csv"
_LOCK, _DRAFT, _WHOLE = ".fairmark.lock", ".fairmark-draft", ".fairmark-whole"
_STALE = ".stale"


class FolderInUse(CourseError):
    pass


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    # Where the system has no locks it warns, and takes the file itself for one.
    with warnings.catch_warnings(action="ignore"):
        import filelock

    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(out / _LOCK, timeout=0).acquire()
    except filelock.Timeout:
        raise FolderInUse(
            f"Another run of fairmark is using {out}. Wait for it to end, or choose another --out folder."
        ) from None
    with held:
        try:
            _move_into_place(out)
            yield
        finally:
            # A run that was refused leaves no folder of its making.
            with contextlib.suppress(OSError):
                if is_new and os.listdir(out) == [_LOCK]:
                    (out / _LOCK).unlink()
                    out.rmdir()


def recover(out: Path) -> None:
    """For a reader, which needs no lock unless a run was killed as it moved its files."""
    if (out / _WHOLE).is_dir():
        with contextlib.suppress(FolderInUse), locked(out):
            pass


class Draft:
    """Its maker holds the folder's lock."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self.folder = out / _DRAFT
        self.close()
        self.folder.mkdir(parents=True)

    def path(self, name: str) -> Path:
        """Where to write what will be `name` in the output folder."""
        if (target := self._out / name).is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
        (self.folder / name).parent.mkdir(exist_ok=True)
        return self.folder / name

    def publish(self, stale: Iterable[str]) -> None:
        """`stale` names the files to remove."""
        (self.folder / _STALE).write_text(json.dumps(list(stale)))
        for path in (self.folder / RECORD, self.folder / SHEET):
            if path.exists():
                with path.open("ab") as stream:
                    os.fsync(stream.fileno())
        self.folder.rename(self._out / _WHOLE)
        try:
            _move_into_place(self._out)
        except KeyboardInterrupt:
            _move_into_place(self._out)
            raise

    def close(self) -> None:
        """Drop it, unless it is published."""
        shutil.rmtree(self.folder, ignore_errors=True)


def _move_into_place(out: Path) -> None:
    """It may be cut short anywhere, and repeated."""
    whole = out / _WHOLE
    if not whole.is_dir():
        return
    if (whole / SHEET).exists():
        # For a moment there is no sheet, but never one that disagrees with the record. And if a spreadsheet
        # program holds it open, as Windows lets it, we learn so before anything has changed.
        (out / SHEET).unlink(missing_ok=True)
    for name in (RECORD, SHEET):
        if (whole / name).exists():
            (whole / name).replace(out / name)
    if (whole / _STALE).exists():
        with contextlib.suppress(ValueError):
            for name in json.loads((whole / _STALE).read_bytes()):
                if (out / name).parent.resolve().is_relative_to(out.resolve()):
                    (out / name).unlink(missing_ok=True)
        (whole / _STALE).unlink()
    for path in [*whole.glob("*/*"), *filter(Path.is_file, whole.iterdir())]:
        target = out / path.relative_to(whole)
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
    shutil.rmtree(whole)
