"""Reads and extends one marker's file."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from fairmark.markers.entries import FORMAT, Action, Heading
from fairmark.model.errors import CourseError

ENDING = ".jsonl"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_decode = msgspec.json.Decoder(Action).decode


def heading_line(assignment: str) -> bytes:
    return msgspec.json.encode(Heading(FORMAT, assignment)) + b"\n"


def lines_of(actions: Iterable[Action]) -> bytes:
    return b"".join(msgspec.json.encode(action) + b"\n" for action in actions)


def whole_part(data: bytes) -> bytes:
    """Without a last line that a crash cut short. The desk never showed that one as saved."""
    last = data[data.rfind(b"\n") + 1 :]
    if last.startswith((b"{", b"\0")) and not _is_json(last):
        return data.removesuffix(last)
    return data


def is_about(path: Path, data: bytes, assignment: str) -> bool:
    """The first line decides, since mail programs rename files."""
    first = data.partition(b"\n")[0].removeprefix(_BYTE_ORDER_MARK)
    try:
        heading = msgspec.json.decode(first, type=Heading)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if first and path.name.startswith(f"{assignment}."):
            wanted = heading_line(assignment).decode().strip()
            raise CourseError(f"{path}, line 1: a marker's file must start with {wanted}") from None
        return False
    if heading.assignment == assignment and heading.fairmark_marks > FORMAT:
        raise CourseError(f"{path}: a newer fairmark wrote it. Upgrade fairmark.")
    return heading.assignment == assignment


def read_actions(path: Path, data: bytes, start: int = 0) -> Iterator[tuple[int, Action]]:
    """Each with its line's number, from the byte `start` on."""
    for number, line in enumerate(data[start:].split(b"\n"), data.count(b"\n", 0, start) + 1):
        if number > 1 and line.strip() and not line.lstrip().startswith(b"#"):
            try:
                yield number, _decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise CourseError(
                    f"{path}, line {number}: {error}. Correct the line, or put a # before it."
                ) from None


def append(path: Path, assignment: str, action: Action) -> None:
    """It is on the disk when this returns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as stream:
        stream.seek(0)
        found = stream.read()
        kept = whole_part(found)
        if len(kept) < len(found):
            stream.truncate(len(kept))
        opening = b"\n" * (not kept.endswith(b"\n")) if kept else heading_line(assignment)
        stream.write(opening + lines_of([action]))
        stream.flush()
        os.fsync(stream.fileno())
    if not kept and sys.platform != "win32":
        for folder in (path.parent, path.parent.parent):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        # A slip of the hand in a finished line is to be reported, not dropped.
        return line.count(b"{") <= line.count(b"}") and line.rstrip().endswith(b"]}")
    return True
