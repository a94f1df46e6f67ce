"""Turns the exception that ended a test into words and evidence for the student."""

import linecache
import traceback
import unittest
from dataclasses import replace
from fractions import Fraction
from types import FrameType
from typing import Any

import pytest

from fairmark.attempts.comparison import first_different_line, focused
from fairmark.attempts.evidence import outcome_of
from fairmark.attempts.showing import show, without_addresses
from fairmark.boundary.remote import is_remote
from fairmark.boundary.session import Session
from fairmark.kinds.pytest import internals
from fairmark.kinds.pytest.compared_tables import asserted_equal, table_difference
from fairmark.kinds.pytest.mistakes import mistake_in_test
from fairmark.kinds.pytest.retelling import retold
from fairmark.languages.host import Stalled
from fairmark.model.checks import Outcome
from fairmark.model.errors import CourseError
from fairmark.model.faults import Fault
from fairmark.model.results import Difference, Evidence
from fairmark.model.text import Text, say, shortened, storable

_VALUE_ROOM = 200_000
_ONE_LINE = 70
_MOST_DESCRIBED = 30
# unittest's methods, with their sign and the names of their operands.
_UNITTEST = {
    "assertEqual": ("==", "first", "second"), "assertEquals": ("==", "first", "second"),
    "assertAlmostEqual": ("==", "first", "second"), "assertIs": ("is", "expr1", "expr2"),
    "assertMultiLineEqual": ("==", "first", "second"), "assertListEqual": ("==", "list1", "list2"),
    "assertDictEqual": ("==", "d1", "d2"), "assertSetEqual": ("==", "set1", "set2"),
    "assertTupleEqual": ("==", "tuple1", "tuple2"),
}  # fmt: skip


def explain(error: BaseException, session: Session) -> Outcome:
    return retold(_outcome(error, session), error, session)


def _outcome(error: BaseException, session: Session) -> Outcome:
    attempt = session.attempt
    if isinstance(error, Fault):
        return outcome_of(attempt.keep(error), attempt.files)
    if session.last_miss and session.last_miss[0] is error:
        return outcome_of(session.last_miss[1], attempt.files)
    if raised := session.narrator.fault_for(error):
        return outcome_of(raised, attempt.files)
    graders = attempt.examination.assignment.graders
    if attempt.examination.is_reference:
        _refuse_unknown_fixture(error)
    elif mistake := mistake_in_test(error, graders):
        return outcome_of(attempt.keep(mistake), attempt.files)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    line = _test_line(error, str(graders))
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception | unittest.SkipTest):
        return Outcome(
            "failed", (say("The test could not run on your code: {why}", why=_text(error)),), skipped=True
        )
    if isinstance(error, AssertionError):
        return _assertion(error, frames, line, session)
    if isinstance(error, pytest.fail.Exception):
        return Outcome("failed", (_declared_failure(error, session),), Evidence(assertion=line))
    sentence = say(
        "The test could not use what your code gave it: {error}",
        error=f"{type(error).__name__}: {_text(error)}",
    )
    return Outcome("failed", (sentence,), Evidence(assertion=line))


def with_credit(outcome: Outcome, share: float | None) -> Outcome:
    """The score that a test gave itself through gradescope-utils stands, whether or not it then failed."""
    if share is None or outcome.skipped or outcome.status not in ("passed", "failed"):
        return outcome
    if share >= 1:
        return Outcome("passed")
    earned = Fraction(share if share > 0 else 0).limit_denominator(10_000)
    reason = outcome.reason or (say("The test gave your code only part of its points."),)
    return replace(outcome, status="failed", reason=reason, share=earned)


def _refuse_unknown_fixture(error: BaseException) -> None:
    if isinstance(error, pytest.FixtureLookupError):
        raise CourseError(
            f"{error.request.path}: there is no fixture '{error.argname}'. Define it in conftest.py, or name "
            "its plugin in that file's pytest_plugins."
        )


def _declared_failure(failure: BaseException, session: Session) -> Text:
    text = _text(failure)
    if internals.is_timeout(failure):
        sentence = say("The test never finished with what your code gave it.")
        session.attempt.keep(Stalled("timeout", sentence))
        return sentence
    if (wanted := internals.not_raised(text)) is not None:
        wanted = session.attempt.transcript.notation.exceptions(wanted)
        return say("Your code should have raised {error}, but it raised nothing.", error=wanted)
    return say("{message}", message=text)


def _assertion(error: AssertionError, frames: list[FrameType], line: str, session: Session) -> Outcome:
    operands = vars(error).get("operands") or _unittest_operands(frames, line)
    if operands is None and (pair := asserted_equal(frames)) and table_difference(*pair):
        operands = line, "==", *pair, False
    if operands is None:
        return Outcome("failed", (say("{message}", message=_text(error) or line),), Evidence(assertion=line))
    source, sign, left, right, literal_left = operands
    if sign == "equals":
        facts = (
            ("==", left, right, literal_left)
            if table_difference(left, right)
            else ("true", False, True, False)
        )
        sign, left, right, literal_left = facts
    is_unittests = "operands" not in vars(error) and _unittest_operands(frames, line)
    own_words = _unittest_message(frames) if is_unittests else _text(error)
    reason = [say("{message}", message=own_words)] if own_words else []
    differences: tuple[Difference, ...] = ()
    if sign in ("==", "is", "true", "not"):
        results = session.narrator.results
        came_back = [any(side is result for result in results) for side in (left, right)]
        if sign in ("==", "is") and (literal_left or came_back == [False, True]):
            left, right = right, left
        difference = _difference(right, left, session)
        if not own_words:
            reason.append(_mismatch(difference, sign))
        if sign in ("==", "is") or not own_words:
            differences = (difference,) if difference.expected != difference.actual else ()
    elif not own_words:
        shown = [_shown(side, session, 200) for side in (left, right)]
        reason.append(say("This should be true, but is not: {claim}", claim=f"{shown[0]} {sign} {shown[1]}"))
    return Outcome(
        "failed", tuple(reason), Evidence(assertion=storable(shortened(source, 400)), differences=differences)
    )


def _unittest_operands(frames: list[FrameType], line: str) -> tuple[str, str, Any, Any, bool] | None:
    for frame in frames:
        if frame.f_globals.get("__name__") == "unittest.case" and frame.f_code.co_name in _UNITTEST:
            sign, first, second = _UNITTEST[frame.f_code.co_name]
            return line, sign, frame.f_locals[first], frame.f_locals[second], False
    return None


def _unittest_message(frames: list[FrameType]) -> str:
    frame = next(frame for frame in frames if frame.f_code.co_name in _UNITTEST)
    return shortened(str(frame.f_locals.get("msg") or ""), 1000)


def _difference(expected: object, actual: object, session: Session) -> Difference:
    if type(expected) is str and type(actual) is str:
        return focused(Difference("text", expected, actual))
    if type(expected) is dict and type(actual) is dict and not any(map(is_remote, [*expected, *actual])):
        actual = {key: actual[key] for key in (*expected, *actual) if key in actual}
    if tables := table_difference(expected, actual):
        return tables
    wanted, got = (_shown(side, session, _VALUE_ROOM) for side in (expected, actual))
    return focused(Difference("value", wanted, got))


def _shown(value: object, session: Session, room: int) -> str:
    budget = iter(range(_MOST_DESCRIBED))

    def name(found: Any) -> str | None:
        label = session.narrator.label(found)
        if label is None or not label.startswith(("<", "\0")):
            return label
        own = session.described(found) if next(budget, None) is not None else None
        return shortened(without_addresses(own), 200) if own else f"<{type(found).__name__} object>"

    return session.narrator.show(value) if value is None or type(value) is bool else show(value, name, room)


def _mismatch(difference: Difference, sign: str) -> Text:
    expected, actual = difference.expected, difference.actual
    if expected == actual:
        if sign == "is":
            return say("Expected the very same object, but got another one that looks like it.")
        return say(
            "Got {actual}, which looks like the expected value but is not equal to it.",
            actual=shortened(actual, 200),
        )
    if max(len(expected), len(actual)) <= _ONE_LINE and "\n" not in expected + actual:
        if difference.subject == "text":
            expected, actual = repr(expected), repr(actual)
        return say("Expected {expected}, but got {actual}.", expected=expected, actual=actual)
    if difference.subject == "text":
        line = difference.first_line + first_different_line(difference)
        return say("The text differs from the expected text at line {line}.", line=line)
    return say("The value differs from the expected one.")


def _test_line(error: BaseException, graders: str) -> str:
    places = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if place[0].startswith(graders)]
    return storable(shortened(linecache.getline(*own[-1]).strip(), 400)) if own else ""


def _text(error: BaseException) -> str:
    try:
        return shortened(without_addresses(str(error)), 1500)
    except Exception:
        return ""
