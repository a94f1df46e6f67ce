"""Runs a student's program, or an instructor's driver, as `python FILE` would."""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import sys

from fairmark.languages.python.guest import interpreter, names, streams
from fairmark.languages.python.guest.console import Console

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fairmark.languages.python.guest.sources import Sources


def run(sources: Sources, main: str, args: tuple[str, ...], stdin: bytes | None, driver: str | None) -> int:
    path = sources.path(driver or main)
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    sys.argv = [os.path.relpath(path), *args]
    main = os.path.relpath(path, sources.project).replace(os.sep, "/")
    if driver:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": _lenient_import(sources)}
    elif "/" in main:
        folder = os.path.dirname(path)
        # A package's __main__.py is run with `python -m`, which does not start imports from its folder.
        is_package = main.endswith("/__main__.py") and os.path.exists(os.path.join(folder, "__init__.py"))
        sys.path.insert(len(sys.path) if is_package else 0, folder)
        module.__package__ = main.rpartition("/")[0].replace("/", ".")
    if stdin is not None:
        streams.feed(stdin)
    Console(sources, stdin is None, _skips_pause).install()
    status = 0
    interpreter.start_counting_frames()
    try:
        exec(sources.code(path), vars(module))
    except SystemExit as leaving:
        status = _exit_status(leaving.code)
    except AttributeError as error:
        if driver and error.name and not sources.frames_of(error.__traceback__):
            raise names.absent(error.obj, error.name) from None
        raise
    _shut_down()
    return status


def _skips_pause(prompt: str) -> bool:
    server = sys.modules["fairmark.languages.python.guest.server"].Server.running
    return bool(server.ask_judge("pause", prompt))


def _exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    print(code, file=sys.stderr)
    return 1


def _shut_down() -> None:
    """What the interpreter does at exit: a program may rely on it to write its last file."""
    wait_for_threads = getattr(sys.modules.get("threading"), "_shutdown", None)
    if wait_for_threads:
        wait_for_threads()
    atexit._run_exitfuncs()
    writers = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
    streams.flush(*(found for found in gc.get_objects() if type(found) in writers))


def _lenient_import(sources: Sources) -> Any:
    """A driver finds the student's code by the same rules as a test."""

    def load(name: str, scope: Any = None, local: Any = None, wanted: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names and top not in sources.own:
            return __import__(name, scope, local, wanted, level)
        try:
            module = names.import_module(sources, name)
        except names.Refusal as refusal:
            try:
                return __import__(name, scope, local, wanted, level)
            except ImportError:
                raise refusal from None
        members = {item: names.member(sources, module, item) for item in wanted or () if item != "*"}
        _add_snake_case_aliases(sources)
        if not members:
            return module if wanted else names.import_module(sources, top)
        holder = type(sys)(name)
        vars(holder).update(members)
        return holder

    return load


def _add_snake_case_aliases(sources: Sources) -> None:
    modules = [
        m for m in list(sys.modules.values()) if sources.name(getattr(m, "__dict__", {}).get("__file__"))
    ]
    for module in modules:
        own = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == module.__name__]
        for owner in (module, *own):
            for name, value in list(vars(owner).items()):
                alias = names.snake_case(name)
                if name[:1].islower() and alias not in vars(owner):
                    setattr(owner, alias, value)
