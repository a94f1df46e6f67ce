"""Parses and compiles in a short-lived fork, whose time and memory are limited and are not the student's."""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SECONDS, _BYTES = 30, 2 << 30
# Sources of this size take too little to be worth a fork.
_SMALL = 32 * 1024


def each(work: Callable[[str, bytes], Any], sources: dict[str, bytes]) -> dict[str, Any]:
    """What `work` returns for each path and its source, without those for which it fails."""
    by_size = sorted(sources.items(), key=lambda item: len(item[1]))
    if sys.platform != "linux" or sum(map(len, sources.values())) <= _SMALL:
        return {path: result for path, data in by_size if (result := _attempt(work, path, data))}
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            _limit()
            with open(writing, "wb") as sink:
                for path, data in by_size:
                    marshal.dump(marshal.dumps((path, _attempt(work, path, data))), sink)
                    sink.flush()
        finally:
            os._exit(0)
    os.close(writing)
    results = []
    with open(reading, "rb") as source:
        try:
            while True:
                results.append(marshal.loads(marshal.load(source)))
        except EOFError:
            os.waitpid(child, 0)
    return {path: result for path, result in results if result}


def _attempt(work: Callable[[str, bytes], Any], path: str, data: bytes) -> Any:
    try:
        return work(path, data)
    except Exception:
        return None


def _limit() -> None:
    import resource

    for kind, most in ((resource.RLIMIT_CPU, _SECONDS), (resource.RLIMIT_DATA, _BYTES)):
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else ceiling, ceiling))
