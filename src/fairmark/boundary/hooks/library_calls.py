"""Library calls that would give a test a wrong answer in the judge: each crosses, or is refused by name."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from fairmark.boundary.proxies import introspection
from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import Session
from fairmark.sandbox.base import environment
from fairmark.sandbox.view import interpreter


@dataclass
class Call:
    """A call that a test is making to a library."""

    session: Session
    module: str
    name: str
    real: Callable[..., object]
    args: tuple[Any, ...]
    named: dict[str, Any]

    def here(self) -> object:
        return self.real(*self.args, **self.named)

    def there(self) -> object:
        return self.session.in_library(self.module, self.name, self.args, self.named)

    def refuse(self) -> NoReturn:
        raise unsupported(self.session.attempt, f"{self.module}.{self.name}".removeprefix("builtins."))

    @property
    def is_about_the_submission(self) -> bool:
        return any(is_remote(first) or type(first) is FailedImport for first in self.args[:1])


def _follow_subject(call: Call) -> object:
    return call.there() if call.is_about_the_submission else call.here()


def _as_json(call: Call) -> object:
    try:
        return _follow_subject(call)
    except TypeError:
        # One of the student's objects may lie deeper inside.
        if call.is_about_the_submission or not call.session.mirrors:
            raise
        return call.there()


def _refuse_subject(call: Call) -> object:
    return call.refuse() if call.is_about_the_submission else call.here()


def _signature(call: Call) -> object:
    return introspection.signature(call.args[0]) if call.is_about_the_submission else call.here()


def _reload(call: Call) -> object:
    if not call.is_about_the_submission:
        return call.here()
    call.session.extra("reflection", "reload", call.args[0])
    return call.args[0]


def _run_as_script(call: Call) -> object:
    return call.session.extra("reflection", "run_as_script", call.name, call.args, call.named)


def _start_process(call: Call) -> object:
    """Whatever it starts may be the student's, so it starts in the sandbox."""

    def in_sandbox(word: Any) -> object:
        if type(word) in (list, tuple):
            return [in_sandbox(part) for part in word]
        return word.replace(sys.executable, interpreter()) if type(word) is str else word

    call.args = tuple(map(in_sandbox, call.args))
    if call.named.get("env"):
        own = call.session.surroundings.own_environment
        added = {name: value for name, value in call.named["env"].items() if own.get(name) != value}
        call.named["env"] = {**environment(call.session.attempt.examination.runtime.sandbox.scratch), **added}
    return call.there()


def _only_course_files(call: Call) -> object:
    """It runs what it reads, in the judge."""
    course = call.session.attempt.examination.assignment.course
    given = [getattr(value, "name", value) if hasattr(value, "read") else value for value in call.args]
    source = given[-1:] if call.module.startswith("importlib") else given[:1]
    paths = [Path(value).resolve() for value in source if isinstance(value, str | os.PathLike)]
    own = paths and paths[0].is_relative_to(course / "graders") and "location" not in call.named
    return call.here() if own else call.refuse()


def _seed(call: Call) -> object:
    call.session.surroundings.seeded(call.module)
    return call.here()


def _in_a_mirroring_host(call: Call) -> object:
    """It reads or resets the state of a library, and the student's code uses the host's copy of that."""
    session = call.session
    is_used = call.module != "matplotlib.pyplot" or session.mentions(b"plot")
    return call.there() if session.mirrors and is_used and not session.attempt.importing else call.here()


def _refuse_if_mentioned(word: bytes) -> "Handler":
    """It reads the state of the judge's own copy, which is right unless the submission changes its copy."""
    return lambda call: call.refuse() if call.session.mentions(word) else call.here()


def _read_a_clock(call: Call) -> object:
    call.session.has_read_a_clock = True
    return call.here()


def _load_arrays(call: Call) -> object:
    unpickles = call.named.get("allow_pickle", call.args[2:3] and call.args[2])
    return _only_course_files(call) if unpickles else call.here()


def _change_member(call: Call) -> object:
    call.session.surroundings.watch(*call.args[:2])
    return call.here()


def _set_recursion_limit(call: Call) -> None:
    limit = call.session.surroundings.recursion_limit = int(call.args[0])
    # A low one would break the judge.
    sys.setrecursionlimit(max(limit, sys.getrecursionlimit()))


Handler = Callable[[Call], object]
_RULES: list[tuple[Handler, dict[str, str]]] = [
    (_follow_subject, {
        "inspect": """isfunction ismethod isroutine isbuiltin isgenerator isgeneratorfunction iscoroutine
            iscoroutinefunction isasyncgen isasyncgenfunction isawaitable isabstract isdatadescriptor getdoc
            getsource getsourcelines getsourcefile getfile getmodule getmembers getattr_static getfullargspec
            getmro get_annotations getgeneratorstate unwrap""",
        "asyncio": "iscoroutinefunction", "dataclasses": "is_dataclass fields asdict astuple replace",
        "typing": "get_type_hints", "sys": "getsizeof", "doctest": "testmod",
        "dis": "get_instructions Bytecode",
    }),
    (_as_json, {"json": "dumps"}),
    (_signature, {"inspect": "signature"}),
    (_reload, {"importlib": "reload"}),
    (_run_as_script, {"runpy": "run_module run_path"}),
    (_start_process, {
        "subprocess": "run call check_call check_output getoutput getstatusoutput Popen",
        "os": "system popen",
    }),
    (Call.there, {"numpy": "shares_memory may_share_memory"}),
    (_seed, {"random": "seed setstate", "numpy.random": "seed set_state"}),
    (_change_member, {"builtins": "setattr delattr"}),
    (_set_recursion_limit, {"sys": "setrecursionlimit"}),
    (_only_course_files, {
        "importlib.util": "spec_from_file_location", "importlib.machinery": "SourceFileLoader",
        "pickle": "load Unpickler", "pandas": "read_pickle", "joblib": "load", "dill": "load",
        "torch": "load", "cloudpickle": "load", "shelve": "open", "marshal": "load", "yaml": "unsafe_load",
    }),
    (_load_arrays, {"numpy": "load"}),
    (_in_a_mirroring_host, {
        "sys": "getrecursionlimit", "threading": "active_count", "gc": "isenabled", "locale": "getlocale",
        "matplotlib.pyplot": "gcf gca gci get_fignums fignum_exists figure subplots close clf cla",
    }),
    (_refuse_if_mentioned(b"context"), {"decimal": "getcontext"}),
    (_refuse_if_mentioned(b"signal"), {"signal": "getsignal"}),
    (_refuse_if_mentioned(b"umask"), {"os": "umask"}),
    (_refuse_if_mentioned(b"thread"), {"threading": "enumerate"}),
    (_refuse_if_mentioned(b"seterr"), {"numpy": "geterr"}),
    (_refuse_if_mentioned(b"printoptions"), {"numpy": "get_printoptions"}),
    (_read_a_clock, {
        "time": "time time_ns perf_counter perf_counter_ns monotonic monotonic_ns",
        "timeit": "timeit repeat default_timer Timer",
    }),
    (Call.refuse, {"inspect": "stack currentframe", "sys": "_getframe", "traceback": "extract_stack"}),
    (_refuse_subject, {
        "weakref": "ref finalize", "gc": "get_referrers get_referents", "sys": "getrefcount",
        "unittest.mock": "create_autospec",
    }),
    (Call.refuse, {
        "builtins": "exec eval", "pickle": "loads", "dill": "loads", "marshal": "loads",
        "sys": "settrace setprofile", "tracemalloc": "start",
        "cProfile": "Profile run runctx", "time": "process_time process_time_ns", "resource": "getrusage",
        "os": "fork execv execl execvp execlp spawnv spawnl spawnvp spawnlp posix_spawn posix_spawnp",
        "multiprocessing": "Process Pool", "concurrent.futures": "ProcessPoolExecutor", "pty": "spawn",
        "asyncio": "create_subprocess_exec create_subprocess_shell", "pexpect": "spawn run",
        "doctest": "testfile", "freezegun": "freeze_time", "time_machine": "travel",
    }),
]  # fmt: skip
BY_NAME: dict[str, list[tuple[str, Handler]]] = {}
for _handler, _members in _RULES:
    for _module, _names in _members.items():
        for _name in _names.split():
            BY_NAME.setdefault(_name, []).append((_module, _handler))
