"""Writes and reads results.json. It is plain JSON, laid out one submission a line so that it can stream."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, cast

import msgspec

from fairmark.model.errors import CourseError
from fairmark.model.results import FORMAT, Header, SubmissionResult
from fairmark.model.text import storable
from fairmark.reports.draft import recover

_OPENING = b',"submissions":['
_CLOSING = b"]}"
_POINTS = ("raw_score", "pending_points", "score", "max_score", "points", "uncounted_points")
# All that tells of `-k` in a record that has no `is_partial`.
_STORED_SELECTION = "Only {some} of {all} checks were run, so this is not the whole mark."


class DamagedRecord(CourseError):
    pass


class RecordWriter:
    def __init__(self, stream: BinaryIO, header: Header) -> None:
        self._stream = stream
        self._separator = b"\n"
        stream.write(_encoded(header, "groups").removesuffix(b"}") + _OPENING)

    def append(self, submission: bytes) -> int:
        """Write one `encoded` submission and return its position, for `read_at`."""
        self._stream.write(self._separator)
        self._separator = b",\n"
        position = self._stream.tell()
        self._stream.write(submission)
        return position

    def close(self) -> None:
        self._stream.write(b"\n" + _CLOSING + b"\n")


def encoded(result: SubmissionResult) -> bytes:
    return _encoded(result, "checks", "adjustments", "causes")


def read_at(path: Path, position: int) -> SubmissionResult:
    with path.open("rb") as stream:
        stream.seek(position)
        return _submission(stream.readline())


def read_results(path: Path) -> tuple[Header, Iterator[SubmissionResult]]:
    """Read a results.json. The submissions come from the file as it is now, even if it is replaced."""
    recover(path.parent)
    parts = _parts(path)
    return cast(Header, next(parts)), cast(Iterator[SubmissionResult], parts)


def _parts(path: Path) -> Iterator[Header | SubmissionResult]:
    try:
        with path.open("rb") as stream:
            first = stream.readline().rstrip()
            if first.endswith(_OPENING):
                yield _header(path, first + _CLOSING)
                yield from _streamed(stream)
            else:  # Another tool has laid it out again.
                whole = (first + stream.read()).removeprefix(b"\xef\xbb\xbf")
                yield _header(path, whole)
                yield from msgspec.json.decode(whole, type=_Submissions).submissions
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}. Run `fairmark grade` first.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedRecord(
            f"{path} is not a whole fairmark record ({error}). Grade the class again."
        ) from error


class _Version(msgspec.Struct):
    format: int
    is_partial: bool | None = None


class _Submissions(msgspec.Struct):
    submissions: list[SubmissionResult]


def _header(path: Path, data: bytes) -> Header:
    # The version first: a newer record may differ in every other way.
    stored = msgspec.json.decode(data, type=_Version)
    if (version := stored.format) > FORMAT:
        raise CourseError(
            f"{path} is in format {version}, and this fairmark reads up to format {FORMAT}. Upgrade fairmark."
        )
    header = msgspec.json.decode(data, type=Header)
    if stored.is_partial is None:
        is_selected = any(caveat.template == _STORED_SELECTION for caveat in header.caveats)
        return replace(header, is_partial=is_selected or bool(header.uncounted_checks))
    return header


def _streamed(stream: BinaryIO) -> Iterator[SubmissionResult]:
    for line in stream:
        if line.rstrip() == _CLOSING:
            return
        yield _submission(line)
    raise msgspec.DecodeError("it ends early")


def _submission(line: bytes) -> SubmissionResult:
    return msgspec.json.decode(line.rstrip(b",\r\n"), type=SubmissionResult)


def _encoded(record: Header | SubmissionResult, *lists_with_points: str) -> bytes:
    plain = msgspec.to_builtins(record)
    for item in (plain, *(item for name in lists_with_points for item in plain[name])):
        for key in _POINTS:
            value = item.get(key)
            if isinstance(value, float) and value.is_integer():
                item[key] = int(value)
    try:
        return msgspec.json.encode(plain)
    except UnicodeEncodeError:  # A file name that is not UTF-8 must not cost the class its record.
        return msgspec.json.encode(_storable(plain))


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    return storable(value) if isinstance(value, str) else value
