"""Tells a failure that a proxy or a lent object may have caused from an ordinary wrong answer."""

import numbers
import pickle
import re
import traceback
from collections.abc import Iterable
from typing import Any

from fairmark.attempts.context import Attempt
from fairmark.boundary.hosts.channel import Channel
from fairmark.boundary.proxies.objects import RemoteClass, RemoteObject
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import Session
from fairmark.boundary.withholding import Withheld
from fairmark.languages.wire import plain_types
from fairmark.model.faults import Fault

# What Python and its libraries raise for an object of the wrong kind.
_WRONG_KIND = (TypeError, AttributeError, pickle.PicklingError)
_TEST_RUNNERS = ("unittest", "_pytest", "fairmark")
_RAISED = object()


def may_be_at_fault(error: BaseException, session: Session) -> bool:
    """Whether plain pytest might pass the check that `error` ended. Call it while the host is still there."""
    attempt, channel = session.attempt, session.channel
    if not channel or not session.mirrors or attempt.fault or isinstance(error, Fault):
        return False
    if session.last_miss and session.last_miss[0] is error:
        return False
    if any(_claims_anything(question, session) for question in session.withheld):
        return False
    if any(_disagrees(question, session) for question in session.withheld) or channel.callbacks.has_denied:
        return True
    if id(error) in channel.origins:
        return isinstance(error, _WRONG_KIND) and _is_about_a_lent_object(error, channel)
    if isinstance(error, AssertionError) and (session.has_read_a_clock or _wanted_the_original(error)):
        return True
    return _is_about_a_proxy(error, channel, attempt)


def _ask(session: Session, operator: str, target: object, *operands: object) -> object:
    try:
        return session.aside("ask", operator, target, *operands)
    except (Exception, Fault):
        return _RAISED


def _claims_anything(question: Withheld, session: Session) -> bool:
    """The decoy comes first, for an object that takes on whatever it is compared with."""
    target, operand = question.target, question.operands[0]
    asked = ("eq", "contains") if question.operator == "contains" else ("eq",)
    return any(_ask(session, name, target, _decoy(operand)) is True for name in asked) or (
        question.operator in plain_types.ORDERING
        and all(_ask(session, name, target, operand) is True for name in ("lt", "gt"))
    )


def _decoy(value: Any) -> object:
    """Another value of the same type, where that is easy to make."""
    kind = type(value)
    if is_remote(value):
        return "\0decoy"
    if isinstance(value, numbers.Number):
        return abs(value) * 3 + 1_000_003  # type: ignore[arg-type]
    if kind in (list, tuple, set, frozenset):
        return kind([*value, "\0decoy"])
    return {**value, "\0decoy": 0} if kind is dict else "\0decoy"


def _disagrees(question: Withheld, session: Session) -> bool:
    own = _ask(session, question.operator, question.target, *question.operands)
    if question.operator in ("eq", "ne"):
        default = question.operator == "ne"
        own, given = (default if answer is NotImplemented else answer for answer in (own, question.answer))
        return own is not given
    return own is not question.answer and not (own is _RAISED and question.answer is NotImplemented)


def _is_about_a_lent_object(error: BaseException, channel: Channel) -> bool:
    """A lent function seldom gives trouble, so it counts only if Python's message names it."""
    lent = [value for value in channel.codec.lent() if not isinstance(value, BaseException)]
    return not all(map(callable, lent)) or _names_one(channel.codec.messages.get(id(error), ""), lent)


def _wanted_the_original(error: AssertionError) -> bool:
    """`is` fails for a copy of a tuple or a text, and for the stand-in of a library's class."""
    _, sign, left, right, _ = vars(error).get("operands") or (None,) * 5
    if sign != "is":
        return False
    if any(type(side) is not type and issubclass(type(side), RemoteClass) for side in (left, right)):
        return bool(left == right)
    is_copied = type(left) in (int, float, str, bytes, tuple, frozenset) or plain_types.value_parts(left)
    return bool(is_copied) and type(left) is type(right) and (type(left) is tuple or left == right)


def _is_about_a_proxy(error: BaseException, channel: Channel, attempt: Attempt) -> bool:
    objects = [proxy for proxy in channel.codec.proxies() if issubclass(type(proxy), RemoteObject)]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not objects or not frames or not isinstance(error, Exception):
        return False
    last = frames[-1]
    in_library = not last.f_code.co_filename.startswith(str(attempt.examination.assignment.graders))
    if in_library and last.f_globals.get("__name__", "").partition(".")[0] not in _TEST_RUNNERS:
        return True
    # A function written in C takes a subclass of `str` or `list`, but not its proxy.
    extends_a_built_in = any(proxy.__class__ is not type(proxy) for proxy in objects)
    return isinstance(error, _WRONG_KIND) and (extends_a_built_in or _names_one(str(error), objects))


def _names_one(message: str, values: Iterable[object]) -> bool:
    return not {type(value).__name__ for value in values}.isdisjoint(re.findall(r"\w+", message))
