"""Finds the cache, and keeps files in it that are used only if they are whole."""

import contextlib
import hashlib
import os
from pathlib import Path

from fairmark.model.files import fingerprint, write_whole

SEAL_BYTES = 32


def cache_folder() -> Path:
    """Where compiled hosts and earlier results are kept. Deleting it loses nothing but time."""
    if chosen := os.environ.get("FAIRMARK_CACHE"):
        return Path(chosen).resolve()
    import platformdirs

    return platformdirs.user_cache_path("fairmark", appauthor=False).resolve()


def seal(key: str, data: bytes) -> bytes:
    """Damage may leave an entry that still parses."""
    return hashlib.sha256(key.encode() + data).digest()


class KeptFile:
    """The latest data of one sort about one folder. It is read only under the key that wrote it."""

    def __init__(self, sort: str, about: Path, key: str) -> None:
        self._path = cache_folder() / sort / fingerprint({str(about): b""})
        self._key = key

    def read(self) -> bytes | None:
        with contextlib.suppress(OSError):
            whole = self._path.read_bytes()
            if whole[:SEAL_BYTES] == seal(self._key, data := whole[SEAL_BYTES:]):
                return data
        return None

    def write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            # It may hold hidden tests.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._path, seal(self._key, data) + data)
