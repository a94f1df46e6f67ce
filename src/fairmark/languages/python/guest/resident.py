"""The Python program that waits in the sandbox, and is forked for each host.

A fork pays for each page that it writes to, and Python writes to whatever it reads. So all that is the same
for every check is done here, once. None of it runs the student's code.
"""

from __future__ import annotations

import faulthandler
import marshal
import os
import sys

from fairmark.languages.python.guest import libraries, seeds, server, streams
from fairmark.languages.python.guest.importing import DirectImports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGUSR1 = 10
# Out of the way of the student's stdin.
_PRIVATE_WIRE = 4
_ready: list[server.Server] = []


def prepare(preparation: dict[str, Any]) -> None:
    if "shared" in preparation:
        sys.path += preparation["libraries"]
        seeds.install()
        libraries.warm(preparation["shared"])
        return
    if "salvage" in preparation:
        _install_salvage(preparation)
        _ready[0].resetter = None
        return
    if "edited" in preparation:
        _ready[0].sources.update(preparation)
        _ready[0].allow_reuse()
        return
    server.prepare(preparation)
    if not _ready:
        sources = server.prepared[-1]
        DirectImports(sources)
        _ready.append(server.Server(sources, _PRIVATE_WIRE, _PRIVATE_WIRE))
        _ready[0].connect()
        _ready[0].allow_reuse()
    else:
        _ready[0].resetter = None


def serve_forked(wire: int, trace: int) -> None:
    faulthandler.enable(trace, all_threads=False)
    faulthandler.register(_SIGUSR1, trace, all_threads=False)
    os.dup2(wire, _PRIVATE_WIRE, inheritable=False)
    streams.close_input()
    libraries.reopen_files()
    _ready[0].serve()


def serve(setup: dict[str, Any]) -> None:
    """The entry point where there is no sandbox."""
    for preparation in setup["prepared"]:
        if "salvage" in preparation:
            _install_salvage(preparation)
    server.serve(setup)


def _install_salvage(preparation: dict[str, Any]) -> None:
    for name, code in preparation["salvage"]:
        module = sys.modules[name] = type(sys)(name)
        package, _, last = name.rpartition(".")
        setattr(sys.modules[package], last, module)
        exec(marshal.loads(code), vars(module))
    module.install(preparation["root"], preparation["sources"])
