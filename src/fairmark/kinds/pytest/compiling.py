"""Rewrites and compiles the test files. That takes a sixth of a judge's start, so the result is kept."""

import ast
import contextlib
import marshal
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType

from fairmark.boundary.hooks import bridges
from fairmark.cache_folder import KeptFile
from fairmark.kinds.pytest import assertions, rewriting
from fairmark.model.files import fingerprint


def compiled_tests(graders: Path, sources: Mapping[str, bytes]) -> dict[str, CodeType]:
    """By path. A file that does not compile is left out, and reported when it is imported."""
    rewriters = {
        file: Path(file).read_bytes() for file in (__file__, assertions.__file__, rewriting.__file__)
    }
    key = ascii(
        [sys.version, sorted(bridges.NAMES), *rewriting.GLOBALS, fingerprint({**rewriters, **sources})]
    )
    kept = KeptFile("tests", graders, key)
    if data := kept.read():
        return dict(marshal.loads(data))
    code = {}
    for path, source in sources.items():
        with contextlib.suppress(SyntaxError, ValueError):
            code[path] = _compiled(source, path)
    with contextlib.suppress(ValueError):
        kept.write(marshal.dumps(code))
    return code


def _compiled(source: bytes, path: str) -> CodeType:
    tree = ast.parse(source, path)
    assertions.keep_operands(tree)
    rewriting.add_bridges(tree)
    return compile(tree, path, "exec", dont_inherit=True)
