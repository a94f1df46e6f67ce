"""Library calls that would give a test the wrong answer in the judge: each crosses, or is refused by name.

`suite/rewriting.py` wraps the callee of every call that has one of these names in `bridge`.
"""

import os
import sys
import types
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from fairmark.checks.boundary import introspection, subclassing
from fairmark.checks.boundary.callers import BRIDGE
from fairmark.checks.boundary.lending import is_mock
from fairmark.checks.boundary.proxies import is_remote, session_now
from fairmark.checks.boundary.spoilt import Spoilt
from fairmark.checks.context import current
from fairmark.checks.verdict import unsupported
from fairmark.sandbox.base import environment
from fairmark.sandbox.view import interpreter


class _Call:
    """A call that a test is making to a library."""

    def __init__(
        self, module: str, name: str, real: Any, args: tuple[Any, ...], named: dict[str, Any]
    ) -> None:
        self.module, self.name, self.real = module, name, real
        self.args, self.named = args, named

    def here(self) -> Any:
        return self.real(*self.args, **self.named)

    def there(self) -> Any:
        return session_now().in_library(self.module, self.name, self.args, self.named)

    def refuse(self) -> Any:
        raise unsupported(f"{self.module}.{self.name}".removeprefix("builtins."))

    @property
    def is_about_the_submission(self) -> bool:
        return any(is_remote(first) or type(first) is Spoilt for first in self.args[:1])


def _follow_subject(call: _Call) -> Any:
    return call.there() if call.is_about_the_submission else call.here()


def _refuse_subject(call: _Call) -> Any:
    return call.refuse() if call.is_about_the_submission else call.here()


def _signature(call: _Call) -> Any:
    return introspection.signature(call.args[0]) if call.is_about_the_submission else call.here()


def _reload(call: _Call) -> Any:
    if not call.is_about_the_submission:
        return call.here()
    session_now().extra("reflection", "reload", call.args[0])
    return call.args[0]


def _run_as_script(call: _Call) -> Any:
    return session_now().extra("reflection", "run_as_script", call.name, call.args, call.named)


def _start_process(call: _Call) -> Any:
    """Whatever it starts may be the student's, so it starts in the sandbox."""

    def in_sandbox(word: Any) -> Any:
        if type(word) in (list, tuple):
            return [in_sandbox(part) for part in word]
        return word.replace(sys.executable, interpreter()) if type(word) is str else word

    call.args = tuple(map(in_sandbox, call.args))
    if call.named.get("env"):
        own = session_now().surroundings.own_environment
        added = {name: value for name, value in call.named["env"].items() if own.get(name) != value}
        call.named["env"] = {**environment(current().examination.runtime.sandbox.scratch), **added}
    session_now().extra("reflection", "put_python_on_path")
    return call.there()


def _only_course_files(call: _Call) -> Any:
    """It runs what it reads, in the judge."""
    course = current().examination.assignment.course
    given = [getattr(value, "name", value) if hasattr(value, "read") else value for value in call.args]
    paths = [Path(value).resolve() for value in given[-1:] if isinstance(value, str | os.PathLike)]
    own = paths and paths[0].is_relative_to(course / "graders") and not call.named.keys() - {"encoding"}
    return call.here() if own else call.refuse()


def _outside_callbacks(call: _Call) -> Any:
    talk = session_now().conversation
    return call.refuse() if talk and talk.depth else call.here()


def _seed(call: _Call) -> Any:
    session_now().surroundings.seeded(call.module)
    return call.here()


def _change_member(call: _Call) -> Any:
    watched(*call.args[:2])
    return call.here()


def _set_recursion_limit(call: _Call) -> None:
    # The judge keeps its own, which a low one would break.
    session_now().surroundings.recursion_limit = int(call.args[0])


_Handler = Callable[[_Call], Any]
_RULES: list[tuple[_Handler, dict[str, str]]] = [
    (_follow_subject, {
        "inspect": """isfunction ismethod isroutine isbuiltin isgenerator isgeneratorfunction iscoroutine
            iscoroutinefunction isasyncgen isasyncgenfunction isawaitable isabstract isdatadescriptor getdoc
            getsource getsourcelines getsourcefile getfile getmodule getmembers getattr_static getfullargspec
            getmro get_annotations getgeneratorstate unwrap""",
        "asyncio": "iscoroutinefunction", "dataclasses": "is_dataclass fields asdict astuple replace",
        "typing": "get_type_hints", "sys": "getsizeof", "doctest": "testmod", "json": "dumps",
        "dis": "get_instructions Bytecode",
    }),
    (_signature, {"inspect": "signature"}),
    (_reload, {"importlib": "reload"}),
    (_run_as_script, {"runpy": "run_module run_path"}),
    (_start_process, {
        "subprocess": "run call check_call check_output getoutput getstatusoutput Popen",
        "os": "system popen",
    }),
    (_Call.there, {"numpy": "shares_memory may_share_memory"}),
    (_seed, {"random": "seed setstate", "numpy.random": "seed set_state"}),
    (_change_member, {"builtins": "setattr delattr"}),
    (_set_recursion_limit, {"sys": "setrecursionlimit"}),
    (_only_course_files, {
        "importlib.util": "spec_from_file_location", "importlib.machinery": "SourceFileLoader",
        "pickle": "load",
    }),
    (_outside_callbacks, {"inspect": "stack getouterframes", "traceback": "extract_stack format_stack"}),
    (_refuse_subject, {
        "weakref": "ref finalize", "gc": "get_referrers get_referents", "sys": "getrefcount",
        "unittest.mock": "create_autospec",
    }),
    (_Call.refuse, {
        "builtins": "exec eval", "pickle": "loads", "sys": "settrace setprofile", "tracemalloc": "start",
        "cProfile": "Profile run runctx", "time": "process_time process_time_ns", "resource": "getrusage",
        "os": "fork execv execl execvp execlp spawnv spawnl spawnvp spawnlp posix_spawn posix_spawnp",
        "multiprocessing": "Process Pool", "concurrent.futures": "ProcessPoolExecutor", "pty": "spawn",
        "asyncio": "create_subprocess_exec create_subprocess_shell", "pexpect": "spawn run",
        "doctest": "testfile",
    }),
]  # fmt: skip
# These run too often, or look too closely at their caller, to go through a `_Call`.
_BUILT_INS: dict[str, tuple[object, object]] = {
    "isinstance": (isinstance, introspection.is_instance),
    "issubclass": (issubclass, introspection.is_subclass),
    "super": (super, subclassing.parent_of),
}
_BY_NAME: dict[str, list[tuple[str, _Handler]]] = {}
for _handler, _members in _RULES:
    for _module, _names in _members.items():
        for _name in _names.split():
            _BY_NAME.setdefault(_name, []).append((_module, _handler))
NAMES = frozenset((*_BY_NAME, *_BUILT_INS))


def bridge(callee: Any, name: str) -> Any:
    """What to call in place of `callee`, which is itself unless it is one of the libraries' own."""
    if name in _BUILT_INS:
        real, ours = _BUILT_INS[name]
        return ours if callee is real else callee
    for module, handler in _BY_NAME[name]:
        library = sys.modules.get(module)
        if (
            type(library) is types.ModuleType
            and vars(library).get(name) is callee
            and not _is_a_double(callee)
        ):
            return partial(_handle, handler, module, name, callee)
    return callee


def _is_a_double(callee: Any) -> bool:
    return is_mock(callee) or (type(callee) is types.FunctionType and BRIDGE in callee.__globals__)


def _handle(handler: _Handler, module: str, name: str, real: Any, /, *args: Any, **named: Any) -> Any:
    return handler(_Call(module, name, real, args, named))


def watched(owner: Any, name: str) -> Any:
    """`owner`, whose member a test is about to assign."""
    session_now().surroundings.watch(owner, name)
    return owner


def evaluated(evaluate: Any, text: Any) -> Any:
    """`eval(repr(...))`. The text is the student's, so it runs in the host, with the names that it needs."""
    if evaluate is not eval:
        return evaluate(text)
    frame = sys._getframe(1)
    scope = {**frame.f_globals, **frame.f_locals}
    known = {name: value for name, value in scope.items() if is_remote(value) and name in text}
    return session_now().in_library("builtins", "eval", (text, known), {})
