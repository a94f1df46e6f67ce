"""`check50.py`."""

import os
import shlex
from pathlib import Path

from fairmark.kinds.check50.api import exists
from fairmark.kinds.check50.api.process import Process
from fairmark.kinds.check50.check_run import current_run
from fairmark.kinds.check50.failures import Failure
from fairmark.model.text import say

_COMPILING_SECONDS = 10


def append_code(original: str, codefile: str) -> None:
    exists(original)
    with open(original, "ab") as stream:
        stream.write(b"\n" + Path(codefile).read_bytes())


def compile(file: str) -> None:
    exists(file)
    compiler = Process(f"python3 -P -m py_compile ./{shlex.quote(os.path.relpath(file))}")
    if compiler.exit(timeout=_COMPILING_SECONDS) != 0:
        error = str(compiler.stdout()).strip().rpartition("\n")[2]
        raise Failure(say("Your code does not compile: {error}", error=error))


def import_(path: str) -> object:
    exists(path)
    return current_run().import_module(".".join(Path(os.path.relpath(path)).with_suffix("").parts))
