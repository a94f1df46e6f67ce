"""Opens zip and tar files by their content. Nothing is ever extracted under a name from an archive."""

import importlib
import stat
import tarfile
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from fairmark.intake.limits import MB
from fairmark.intake.names import repaired
from fairmark.intake.nodes import Kind, Node, tree
from fairmark.model.handins import Refusal, UnreadableArchive
from fairmark.model.text import say

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_UNSUPPORTED = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"\x28\xb5\x2f\xfd": "Zstandard"}
_ZIP_ENCRYPTED, _ZIP_UTF8, _ZIP_FROM_UNIX = 0x1, 0x800, 3
_BYTES_PER_ZIP_ENTRY = 400


@dataclass
class Allowance:
    """What a set of archives may hold, and how much of it they have used."""

    megabytes: int
    entries: int
    used_bytes: int = 0
    used_entries: int = 0

    def spend(self, name: str, *, size: int = 0, entries: int = 0) -> None:
        self.used_bytes += size
        self.used_entries += entries
        if self.used_bytes > self.megabytes * MB:
            raise Refusal(say("{name} holds more than {limit} MB.", name=name, limit=self.megabytes))
        if self.used_entries > self.entries:
            raise Refusal(say("{name} holds more than {limit} files.", name=name, limit=self.entries))


def open_archive(name: str, stream: IO[bytes], allowance: Allowance, resources: ExitStack) -> list[Node]:
    """The archive's top level. Its files can be read until `resources` is closed."""
    start = stream.read(512)
    stream.seek(0)
    if start[257:262] == b"ustar":
        start = b"ustar"  # A tar file starts with a file's name, which may look like any signature.
    for magic, kind in _UNSUPPORTED.items():
        if start.startswith(magic):
            raise _unsupported(name, kind)
    if not start:
        raise _empty(name)
    with _damage_reported(name):
        compressor = next((module for magic, module in _COMPRESSORS.items() if start.startswith(magic)), None)
        if compressor:
            stream = _decompressed(name, stream, compressor, allowance, resources)
        lister = _zip_entries if start.startswith(b"PK") else _tar_entries
        entries = list(lister(name, stream, allowance))
    if all(entry.kind == "folder" for entry in entries):
        raise _empty(name)
    return tree(entries)


def _decompressed(
    name: str, stream: IO[bytes], compressor: str, allowance: Allowance, resources: ExitStack
) -> IO[bytes]:
    spool = resources.enter_context(tempfile.SpooledTemporaryFile(8 * MB))  # noqa: SIM115
    with importlib.import_module(compressor).open(stream) as source:
        while block := source.read(MB):
            allowance.spend(name, size=len(block))
            try:
                spool.write(block)
            except OSError as error:
                reason = say("{name} could not be read: {cause}.", name=name, cause=error.strerror)
                raise Refusal(reason) from None
    spool.seek(0)
    return spool


def _zip_entries(name: str, stream: IO[bytes], allowance: Allowance) -> Iterator[Node]:
    # zipfile lists everything before it returns, so look at the size of the list first.
    ending = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
    declared_entries, list_bytes = ending[4:6]
    if list_bytes > allowance.entries * _BYTES_PER_ZIP_ENTRY:
        allowance.spend(name, entries=allowance.entries + 1)
    archive = zipfile.ZipFile(stream)
    allowance.spend(name, entries=len(archive.infolist()))
    # A damaged length in the list hides the entries after it. Old tools let the count wrap round.
    if declared_entries not in (len(archive.infolist()), len(archive.infolist()) % 2**16):
        raise zipfile.BadZipFile
    lock = threading.Lock()
    for info in archive.infolist():
        path = _zip_name(info)
        kind: Kind = "folder" if path.endswith("/") else "file"
        if stat.S_ISLNK(info.external_attr >> 16):
            kind = "link"
        opener = partial(_open_zipped, name, archive, info)
        yield Node(path, kind, info.file_size, partial(_read, name, lock, opener))


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _ZIP_UTF8 or info.filename != info.orig_filename:
        return repaired(info.filename)
    # Without the flag, macOS and Linux write UTF-8, and Windows its console's code page.
    raw = info.filename.encode("cp437").decode("ascii", "surrogateescape")
    return repaired(raw, "cp1252" if info.create_system == _ZIP_FROM_UNIX else "cp850")


def _open_zipped(name: str, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise UnreadableArchive(say("{name} is protected by a password.", name=name))
    # zipfile cannot bound what the other methods expand to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = {9: "Deflate64", 12: "bzip2", 14: "LZMA"}.get(info.compress_type, info.compress_type)
        raise _unsupported(name, f"zip/{method}")
    return archive.open(info)


def _tar_entries(name: str, stream: IO[bytes], allowance: Allowance) -> Iterator[Node]:
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
    lock = threading.Lock()
    for info in archive:
        allowance.spend(name, entries=1)
        path = repaired(info.name)
        if info.isfile():
            yield Node(
                path, "file", info.size, partial(_read, name, lock, partial(archive.extractfile, info))
            )
        elif info.isdir():
            yield Node(path, "folder")
        else:
            yield Node(path, "link" if info.issym() or info.islnk() else "special")
    # tarfile takes a damaged or missing header for the end, which would silently lose the later files.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


def _read(name: str, lock: threading.Lock, opener: Callable[[], IO[bytes] | None], limit: int) -> bytes:
    with lock, _damage_reported(name):
        member = opener()
        assert member is not None
        with member:
            return member.read(limit)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # Damaged input makes these libraries raise nearly anything.
        raise UnreadableArchive(say("{name} is damaged, or is not an archive.", name=name)) from error


def _empty(name: str) -> UnreadableArchive:
    return UnreadableArchive(say("{name} is empty.", name=name))


def _unsupported(name: str, kind: str) -> UnreadableArchive:
    return UnreadableArchive(
        say("{name} is a {kind} archive, which cannot be opened. Use a plain zip.", name=name, kind=kind)
    )
