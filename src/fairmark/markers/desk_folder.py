"""The folder desk/ of an output folder: the rubric, where marks/ is, and the files that were handed in.

A file is stored once, under its hash and with no ending, so a double click opens nothing of a student's.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Self

import msgspec

from fairmark.markers.rubric import Criterion
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, write_whole
from fairmark.model.text import storable

FOLDER = "desk"
_SETUP, _DRAFT, _LIST = "desk.json", ".fairmark-desk", ".list"
_HASH = re.compile(r"[0-9a-f]{8,64}")


@dataclass(frozen=True)
class Setup:
    # Where the markers' files are, from the output folder. The desk writes to the first.
    folders: tuple[str, ...]
    criteria: dict[str, Criterion]
    # By student and check: the marks of the marks sheet.
    in_sheet: dict[str, dict[str, Fraction]] = field(default_factory=dict)
    # The doubts that came of the markers' own files. The desk works those out afresh.
    disputes: tuple[str, ...] = ()
    # Where the course was, for an output folder that has since been moved.
    course: str = ""
    # Of a marker's pack. It keeps the files that come back from two packs apart.
    pack: str = ""


class DeskFolder:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.path = out / FOLDER

    def setup(self) -> Setup:
        try:
            data = (self.path / _SETUP).read_bytes()
            return msgspec.json.decode(data, type=Setup, dec_hook=lambda kind, text: kind(text))
        except (OSError, msgspec.DecodeError, ZeroDivisionError):
            raise CourseError(
                f"{self.out} holds no class for the desk: {FOLDER}/{_SETUP} is missing or damaged. "
                "Name the --out folder of `fairmark grade`, or grade into it again."
            ) from None

    def marks_folders(self, setup: Setup) -> list[Path]:
        folders = [(self.out.resolve() / folder).resolve() for folder in setup.folders]
        if setup.course and not (folders[0].parent / "graders").is_dir():
            if not Path(setup.course, "graders").is_dir():
                raise CourseError(
                    f"The course of {self.out} is no longer in {setup.course}. Grade into this folder again. "
                    "To mark on another machine, make a pack with: fairmark pack NAME --for marker"
                )
            folders[0] = Path(setup.course, folders[0].name)
        return folders

    def listing(self, work: str) -> dict[str, str]:
        """The hash of each file of the work with this fingerprint, by path."""
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._read(work, _LIST), type=dict[str, str])
        return {}

    def content(self, digest: str) -> bytes:
        return self._read(digest)

    def _read(self, digest: str, ending: str = "") -> bytes:
        path = self.path / (digest + ending)
        if not _HASH.fullmatch(digest) or path.is_symlink():
            raise FileNotFoundError(2, "Not a stored file", str(path))
        return path.read_bytes()


class DeskFolderWriter:
    """Its maker holds the output folder's lock. Until `finish`, the folder stays as it was."""

    def __init__(self, out: Path) -> None:
        self._folder = DeskFolder(out)
        self._draft = out / _DRAFT

    def __enter__(self) -> Self:
        self.__exit__()
        self._draft.mkdir(parents=True)
        return self

    def __exit__(self, *error: object) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)

    def keep(self, work: str, files: Files) -> None:
        """From any thread. For work that is there already, it costs one look at the disk."""
        if self._is_new(work + _LIST):
            listing = {storable(path): hashlib.sha256(data).hexdigest()[:32] for path, data in files.items()}
            for path, data in files.items():
                if self._is_new(digest := listing[storable(path)]):
                    write_whole(self._draft / digest, data)
            write_whole(self._draft / (work + _LIST), msgspec.json.encode(listing))

    def _is_new(self, name: str) -> bool:
        return not any(
            os.path.exists(os.path.join(place, name)) for place in (self._folder.path, self._draft)
        )

    def finish(self, setup: Setup, works: Iterable[str]) -> None:
        """`works` are the fingerprints of the whole class. Other work is removed."""
        folder = self._folder.path
        folder.mkdir(exist_ok=True)
        # The lists go last, so that none is there without its files.
        for name in sorted(os.listdir(self._draft), key=lambda name: name.endswith(_LIST)):
            os.replace(self._draft / name, folder / name)
        data = msgspec.json.encode(setup, enc_hook=str)
        write_whole(folder / _SETUP, data)
        wanted, stored = {work + _LIST for work in works}, os.listdir(folder)
        if any(name.endswith(_LIST) and name not in wanted for name in stored):
            wanted |= {
                digest for name in wanted for digest in self._folder.listing(name[: -len(_LIST)]).values()
            }
            for name in sorted(set(stored) - wanted, key=lambda name: not name.endswith(_LIST)):
                if _HASH.fullmatch(name.removesuffix(_LIST)):
                    (folder / name).unlink()
