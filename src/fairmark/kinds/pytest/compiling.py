"""Rewrites and compiles the test files. That takes a sixth of a judge's start, so the result is kept."""

import ast
import contextlib
import hashlib
import marshal
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType

from fairmark.boundary.hooks import bridges
from fairmark.cache_folder import cache_folder
from fairmark.kinds.pytest import assertions, rewriting
from fairmark.model.files import fingerprint, write_whole

_SEAL_BYTES = 32


def compiled_tests(graders: Path, sources: Mapping[str, bytes]) -> dict[str, CodeType]:
    """By path. A file that does not compile is left out, and reported when it is imported."""
    rewriters = {
        file: Path(file).read_bytes() for file in (__file__, assertions.__file__, rewriting.__file__)
    }
    key = ascii(
        [sys.version, sorted(bridges.NAMES), *rewriting.GLOBALS, fingerprint({**rewriters, **sources})]
    )
    kept = cache_folder() / "tests" / fingerprint({str(graders): b""})
    with contextlib.suppress(OSError):
        data = kept.read_bytes()
        if data[:_SEAL_BYTES] == _seal(key, data[_SEAL_BYTES:]):
            return dict(marshal.loads(data[_SEAL_BYTES:]))
    code = {}
    for path, source in sources.items():
        with contextlib.suppress(SyntaxError, ValueError):
            code[path] = _compiled(source, path)
    with contextlib.suppress(OSError, ValueError):
        # It holds hidden tests.
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        data = marshal.dumps(code)
        write_whole(kept, _seal(key, data) + data)
    return code


def _seal(key: str, data: bytes) -> bytes:
    """It fits only if the entry is both whole and of these sources."""
    return hashlib.sha256(key.encode() + data).digest()


def _compiled(source: bytes, path: str) -> CodeType:
    tree = ast.parse(source, path)
    assertions.keep_operands(tree)
    rewriting.add_bridges(tree)
    return compile(tree, path, "exec", dont_inherit=True)
