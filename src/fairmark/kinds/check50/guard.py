"""Keeps a check, which is trusted, from doing in the judge what a student's files or output lead it to."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from fairmark.sandbox.view import system_view

_PACKAGE = Path(__file__).parents[2]
_API, _RUNNER = (str(Path(__file__).with_name(name)) for name in ("api", "runner.py"))
_REFUSED = frozenset(
    """os.system os.exec os.fork os.forkpty os.posix_spawn os.spawn os.symlink subprocess.Popen pty.spawn
    pickle.find_class sqlite3.connect""".split()  # noqa: SIM905
)
# How many of an event's first arguments are paths.
_READING = {"os.listdir": 1, "os.scandir": 1}
_CHANGING = {"os.rename": 2, "os.link": 2, "shutil.rmtree": 1} | dict.fromkeys(
    ("os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.chown", "os.truncate", "os.utime", "os.chdir"), 1
)
_EVALUATING = ("exec", "marshal.load", "marshal.loads")
_WATCHED = {*_REFUSED, *_READING, *_CHANGING, *_EVALUATING, "open", "import", "ctypes.dlopen"}
_IMPORTERS = ("<frozen importlib", "<frozen zipimport", "<frozen runpy")
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class Guard:
    """One for each fork of the judge, since an audit hook cannot be removed."""

    def __init__(self, scratch: Path, graders: Path) -> None:
        self._scratch, self._graders = scratch, graders
        self._readable = [path.resolve() for path in (graders, *system_view().visible, _PACKAGE)]
        self._refuse: Callable[[str], NoReturn] | None = None
        sys.addaudithook(self._audit)

    @contextmanager
    def watching(self, refuse: Callable[[str], NoReturn]) -> Iterator[None]:
        self._refuse = refuse
        try:
            yield
        finally:
            self._refuse = None

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._refuse is None or event not in _WATCHED or not _is_the_checks(caller := sys._getframe(1)):
            return
        if name := event if event in _REFUSED else self._runs_code(event, args, caller):
            self._refuse(name)
        if event == "open":
            self._require_inside(args[0], only_reads=not args[2] & _WRITES)
        for path in args[: _READING.get(event) or _CHANGING.get(event, 0)]:
            self._require_inside(path, only_reads=event in _READING)

    def _runs_code(self, event: str, args: tuple[Any, ...], caller: FrameType) -> str | None:
        file = caller.f_code.co_filename
        if event in _EVALUATING and Path(file).is_relative_to(self._graders.parent):
            return "eval or exec"
        if event == "open" and file.startswith(_IMPORTERS) and self._is_the_students(args[0]):
            return f"an import of {Path(args[0]).name}"
        if event == "import" and self._is_the_students(args[1]):
            return f"an import of {args[0]}"
        if event == "ctypes.dlopen" and os.sep in str(args[0]) and self._is_the_students(args[0]):
            return "ctypes"
        return None

    def _is_the_students(self, path: object) -> bool:
        return isinstance(path, str | bytes | os.PathLike) and _real(path).is_relative_to(self._scratch)

    def _require_inside(self, path: object, only_reads: bool) -> None:
        """Outside the scratch folder, it may read the suite and the libraries, if it names them in full."""
        if (
            not isinstance(path, str | bytes | os.PathLike)
            or self._is_the_students(path)
            or path == os.devnull
        ):
            return
        readable = self._readable if only_reads and os.path.isabs(path) else ()
        if not any(map(_real(path).is_relative_to, readable)):
            raise PermissionError(f"{os.fsdecode(path)} lies outside the check's folder")


def _is_the_checks(frame: FrameType | None) -> bool:
    """Whether the check asked for it, and not the part of fairmark that runs the sandbox meanwhile."""
    while frame:
        file = frame.f_code.co_filename
        if file.startswith(f"{_PACKAGE}{os.sep}") and not file.startswith(_API):
            return file == _RUNNER
        frame = frame.f_back
    return True


def _real(path: "str | bytes | os.PathLike[Any]") -> Path:
    return Path(os.path.realpath(os.fsdecode(path)))
