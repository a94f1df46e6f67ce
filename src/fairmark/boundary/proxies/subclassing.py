"""A class that a test derives from the student's lives in the host, and calls its methods back."""

import sys
from typing import Any

from fairmark.attempts.context import current
from fairmark.boundary.libraries import library_name
from fairmark.boundary.proxies.objects import RemoteClass
from fairmark.boundary.refusals import unsupported
from fairmark.boundary.remote import session_now
from fairmark.model import faults

_COMPILERS_OWN = ("__classcell__", "__classdictcell__", "__orig_bases__")


def subclass(name: str, bases: tuple[type, ...], members: dict[str, Any], options: dict[str, Any]) -> Any:
    session = session_now()
    if options or not all(isinstance(base, RemoteClass) or library_name(base) for base in bases):
        raise unsupported(current(), f"a class ({name}) that mixes the submission's classes with its own")
    if not session.mirrors:
        raise unsupported(current(), f"a subclass ({name}) of one of the submission's classes")
    sent = tuple((key, _in_host(value)) for key, value in members.items() if key not in _COMPILERS_OWN)
    kind = session.extra("reflection", "subclass", name, bases, sent)
    if not isinstance(kind, RemoteClass) and not current().importing:
        raise current().keep(faults.garbled())
    if "__classcell__" in members:
        members["__classcell__"].cell_contents = kind
    return kind


def _in_host(member: Any) -> object:
    """Python looks for these on the class itself, so the host needs real ones."""
    kind = type(member)
    if kind not in (property, staticmethod, classmethod):
        return member
    parts = (member.fget, member.fset, member.fdel) if kind is property else (member.__func__,)
    return session_now().in_library("builtins", kind.__name__, parts, {})


def parent_of(*args: Any) -> Any:
    """`super`, as a test's own code calls it."""
    if not args:
        frame = sys._getframe(1)
        if "__class__" not in frame.f_locals or not frame.f_code.co_argcount:
            raise RuntimeError("super(): no arguments")
        args = frame.f_locals["__class__"], frame.f_locals[frame.f_code.co_varnames[0]]
    return _Parent(args) if isinstance(args[0], RemoteClass) else super(*args)


class _Parent:
    def __init__(self, args: tuple[Any, ...]) -> None:
        self._args = args

    def __getattribute__(self, name: str) -> Any:
        return session_now().extra("reflection", "inherited", *object.__getattribute__(self, "_args"), name)
