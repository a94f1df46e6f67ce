"""Earlier findings, kept by the content of all that could change them."""

import contextlib
import hashlib
import os
import re
import sys
import time
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

import fairmark
from fairmark.cache_folder import SEAL_BYTES, cache_folder, seal
from fairmark.grading.packages import installed_digest, own_digest
from fairmark.kinds.registry import kinds_in
from fairmark.model.assignment import Assignment, Settings
from fairmark.model.checks import CheckRequest
from fairmark.model.files import Files, fingerprint, read_tree, write_whole

T = TypeVar("T")
_KEPT_SECONDS = 180 * 86_400
# These only show what was found, or are data that a grader's own digest covers.
_NOT_JUDGING = (
    "bundled",
    "cli",
    "desk",
    "exports",
    "markers",
    "packs",
    "reports",
    "similarity",
    "__pycache__",
)
_QUOTED_NAME = re.compile(rb"""["']([A-Za-z_]\w*)["']""")
_READS_VARIABLES = re.compile(rb"\b(?:environ|getenv)\b")


# Nearly every outcome holds the same few.
_fraction = lru_cache(Fraction)


def _exact(value: object) -> str:
    if isinstance(value, Fraction | Path):
        return str(value)
    raise NotImplementedError


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_exact, order="deterministic")


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=lambda _, text: _fraction(text))


def digest(*parts: object) -> str:
    return hashlib.sha256(encode(parts)).hexdigest()


def signature(request: CheckRequest) -> str:
    return digest(replace(request, effort=1))[:16]


@cache
def _engine() -> str:
    """A changed fairmark may judge differently, whatever its version says."""
    return digest(fairmark.__version__, sys.version, own_digest(_NOT_JUDGING))


def _variables(graders: Files) -> str:
    """The environment variables that the tests may read: those whose names they quote."""
    sources = b"\n".join(data for path, data in graders.items() if path.endswith(".py"))
    names = set(map(bytes.decode, _QUOTED_NAME.findall(sources))) if _READS_VARIABLES.search(sources) else ()
    return ascii(sorted((name, os.environ[name]) for name in names if name in os.environ))


def grader_digest(assignment: Assignment, without: Collection[str] = ()) -> str:
    """All that decides what a check finds. Points, hints and policy decide only what that is worth.

    `without` are paths in the grader's folder that the caller accounts for itself.
    """
    sheets = {Path(value).as_posix() for value in assignment.sheets}
    left_out = {"assignment.toml", "handout.md", "mutants.toml", *sheets, *without}
    graders = {path: data for path, data in read_tree(assignment.graders).items() if path not in left_out}
    fixtures = read_tree(assignment.course / "fixtures" / assignment.name)
    # A test may read a file there that is no case's.
    goldens = read_tree(assignment.goldens)
    kinds = [
        (k.toolchain(assignment), *map(fingerprint, k.other_solutions(assignment).values()))
        for k in kinds_in(assignment)
    ]
    unscored: Any = replace(
        assignment,
        course=Path(),
        title="",
        locale="",
        feedback="line",
        cap=None,
        profiles=(),
        overrides={},
        manual={},
        policy={},
        groups=tuple(group.name for group in assignment.groups if group.declared),  # type: ignore[misc]
        stages=tuple(replace(stage, title="") for stage in assignment.stages),
        cases=tuple(replace(case, settings=Settings()) for case in assignment.cases),
    )
    trees = map(fingerprint, (graders, fixtures, goldens))
    return digest(_engine(), *trees, unscored, kinds, _variables(graders))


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
    """A failure to read or write it costs only time. Every key also stands for the installed packages."""

    def __init__(self, enabled: bool = True) -> None:
        self.enabled = enabled
        self._folder = cache_folder() / "results"
        self._troubles: dict[str, str] = {}

    def get(self, key: str, kind: type[T]) -> T | None:
        if not self.enabled:
            return None
        path = self._path(key)
        try:
            data = path.read_bytes()
            if data[:SEAL_BYTES] != seal(path.name, data[SEAL_BYTES:]):
                raise ValueError
            return decode(data[SEAL_BYTES:], kind)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, msgspec.MsgspecError):
            self._troubles["read"] = f"The cache in {self._folder} was damaged. That work was graded again."
        return None

    def put(self, key: str, value: object) -> None:
        if not self.enabled:
            return
        try:
            # It holds students' code and the detail of hidden checks.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path, data = self._path(key), encode(value)
            write_whole(path, seal(path.name, data) + data)
        except UnicodeError:
            pass
        except OSError as error:
            self._troubles["write"] = (
                f"The cache in {self._folder} cannot be written: {error.strerror}. No mark depends on it, "
                "but the next run will be as slow as this one. Mend that, or set FAIRMARK_CACHE."
            )

    def notices(self) -> list[str]:
        """For the instructor. A judge, which cannot print, leaves its own in the cache's folder."""
        found = [self._troubles[kind] for kind in sorted(self._troubles)]
        with contextlib.suppress(OSError):
            for path in sorted(self._folder.parent.glob("*.notice")):
                found.append(path.read_text("utf-8", "replace").strip())
                path.unlink()
        return found

    @cached_property
    def _packages(self) -> str:
        return installed_digest()

    def _path(self, key: str) -> Path:
        return self._folder / digest(key, self._packages)

    def forget_old(self) -> None:
        for folder in map(self._folder.with_name, ("results", "tests", "passes")) if self.enabled else ():
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                        os.unlink(entry.path)
