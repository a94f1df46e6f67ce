"""What a rewritten test file calls, around the calls and assignments that may matter."""

import sys
import types
from functools import partial
from typing import Any

from fairmark.boundary.callers import BRIDGE
from fairmark.boundary.hooks.library_calls import BY_NAME, Call, Handler
from fairmark.boundary.libraries import is_mock
from fairmark.boundary.proxies import introspection, subclassing
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import running_session

# Harmless, except in a callback: the student's frames are not on its stack.
_STACK_READERS = ("stack", "currentframe", "_getframe", "extract_stack")
# These run too often, or look too closely at their caller, to go through a `Call`.
_BUILT_INS: dict[str, tuple[object, object]] = {
    "isinstance": (isinstance, introspection.is_instance),
    "issubclass": (issubclass, introspection.is_subclass),
    "super": (super, subclassing.parent_of),
}
NAMES = frozenset((*BY_NAME, *_BUILT_INS))


def bridge(callee: object, name: str) -> object:
    """What to call in place of `callee`, which is itself unless it is one of the libraries' own."""
    if name in _BUILT_INS:
        real, ours = _BUILT_INS[name]
        return ours if callee is real else callee
    if name in _STACK_READERS and not getattr(running_session().channel, "depth", 0):
        return callee
    for module, handler in BY_NAME[name]:
        library = sys.modules.get(module)
        if (
            type(library) is types.ModuleType
            and vars(library).get(name) is callee
            and not _is_a_double(callee)
        ):
            return partial(_handle, handler, module, name, callee)
    return callee


def _is_a_double(callee: object) -> bool:
    return is_mock(callee) or (type(callee) is types.FunctionType and BRIDGE in callee.__globals__)


def _handle(handler: Handler, module: str, name: str, real: Any, /, *args: Any, **named: Any) -> Any:
    return handler(Call(running_session(), module, name, real, args, named))


def watched(owner: object, name: str) -> object:
    """`owner`, whose member a test is about to assign."""
    running_session().surroundings.watch(owner, name)
    return owner


def evaluated(evaluate: Any, text: Any) -> Any:
    """`eval(repr(...))`. The text is the student's, so it runs in the host, with the names that it needs."""
    if evaluate is not eval:
        return evaluate(text)
    frame = sys._getframe(1)
    scope = {**frame.f_globals, **frame.f_locals}
    known = {name: value for name, value in scope.items() if is_remote(value) and name in text}
    return running_session().in_library("builtins", "eval", (text, known), {})
