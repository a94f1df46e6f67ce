"""Earlier findings, kept by the content of all that could change them."""

import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

import fairmark
from fairmark.checks.model import Order
from fairmark.course.faults import other_solutions
from fairmark.course.location import cache_folder
from fairmark.course.model import Assignment, Settings
from fairmark.files import fingerprint, read_tree, write_whole

T = TypeVar("T")
_KEPT_SECONDS = 180 * 86_400


def _exact(value: object) -> str:
    if isinstance(value, Fraction | Path):
        return str(value)
    raise NotImplementedError


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_exact, order="deterministic")


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=lambda _, text: Fraction(text))


def digest(*parts: object) -> str:
    return hashlib.sha256(encode(parts)).hexdigest()


def signature(order: Order) -> str:
    return digest(order)[:16]


@cache
def _engine() -> str:
    """A changed fairmark may judge differently, whatever its version says."""
    package = Path(fairmark.__file__).parent
    judging = [read_tree(package / name) for name in ("checks", "languages", "sandbox", "structure")]
    return digest(fairmark.__version__, sys.version, *map(fingerprint, judging))


def grader_digest(assignment: Assignment, without: Collection[str] = ()) -> str:
    """All that decides what a check finds. Points, hints and policy decide only what that is worth.

    `without` are paths in the grader's folder that the caller accounts for itself.
    """
    sheets = {Path(value).as_posix() for value in assignment.policy.values() if isinstance(value, str)}
    left_out = {"assignment.toml", "handout.md", "mutants.toml", *sheets, *without}
    graders = {path: data for path, data in read_tree(assignment.graders).items() if path not in left_out}
    fixtures = read_tree(assignment.course / "fixtures" / assignment.name)
    # A test may read a file there that is no case's.
    goldens = read_tree(assignment.goldens)
    solutions = list(map(fingerprint, other_solutions(assignment)))
    unscored: Any = replace(
        assignment,
        course=Path(),
        title="",
        locale="",
        cap=None,
        profiles=(),
        overrides={},
        manual={},
        policy={},
        groups=tuple(group.name for group in assignment.groups if group.declared),  # type: ignore[misc]
        stages=tuple(replace(stage, title="") for stage in assignment.stages),
        cases=tuple(replace(case, settings=Settings()) for case in assignment.cases),
    )
    return digest(_engine(), *map(fingerprint, (graders, fixtures, goldens)), unscored, solutions)


def outside_digest(paths: Collection[str]) -> str:
    """Of each file's content, and of the names in each folder."""
    found: dict[str, bytes] = {}
    for number, path in enumerate(map(Path, paths)):
        with contextlib.suppress(OSError):
            if path.is_dir():
                found[str(number)] = os.fsencode("/".join(sorted(os.listdir(path))))
            elif path.is_file():
                found[str(number)] = path.read_bytes()
    return fingerprint(found) if found else ""


class Cache:
    """A failure to read or write it costs only time."""

    def __init__(self, enabled: bool = True) -> None:
        self.enabled = enabled
        self._folder = cache_folder() / "results"

    def get(self, key: str, kind: type[T]) -> T | None:
        if self.enabled:
            with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
                return decode((self._folder / key).read_bytes(), kind)
        return None

    def put(self, key: str, value: object) -> None:
        if self.enabled:
            with contextlib.suppress(OSError, UnicodeError):
                # It holds students' code and the detail of hidden checks.
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(self._folder / key, encode(value))

    def forget_old(self) -> None:
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries if self.enabled else ():
                if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                    os.unlink(entry.path)
