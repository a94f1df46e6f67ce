"""Starts a process of fairmark's own that runs tests, in an environment that is the same everywhere."""

import os
import subprocess
import sys
import tempfile
from typing import BinaryIO

# The working folder is never on the judge's path: it may be a student's, with a pytest.py in it.
# Imports make no garbage, so the collector waits for them.
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; "
    "from {} import main; gc.freeze(); gc.enable(); main()"
)
_PINNED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}


def start_trusted(module: str) -> subprocess.Popen[bytes]:
    """It runs `main` of that module, which talks through `private_pipes`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    inherited.pop("PYTHONOPTIMIZE", None)
    own = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    here = os.getcwd()
    path = [entry for entry in map(os.path.abspath, sys.path) if entry != here or entry == own]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START.format(module), *dict.fromkeys([*path, own])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=inherited | _PINNED | {"TMPDIR": tempfile.gettempdir()},
        cwd=os.path.dirname(sys.executable),
        # Ctrl-C is for the command, which then closes its judges in order.
        start_new_session=sys.platform != "win32",
    )


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a test prints goes nowhere, and what it reads is empty.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1) if os.environ.get("FAIRMARK_DEBUG") else (0, 1, 2):
        os.dup2(nothing, descriptor)
    return requests, answers
