"""Retells a failed test from the student's side, who has not read it and may not know Python."""

import ast
import linecache
import traceback
from dataclasses import replace
from types import FrameType

from fairmark.boundary.session import Session
from fairmark.model.checks import Outcome
from fairmark.model.text import Text, say

_WAITING_FOR_ERRORS = ("raises", "assertRaises", "assertRaisesRegex")


def retold(outcome: Outcome, error: BaseException, session: Session) -> Outcome:
    """`error` ended the test, and `outcome` is what was made of it."""
    if outcome.status != "failed" or outcome.evidence is None:
        return outcome
    attempt, narrator, reason = session.attempt, session.narrator, outcome.reason
    notation = attempt.transcript.notation
    if narrator.fault_for(error):
        if wanted := _awaited(error):
            other = narrator.error_text(error).rstrip(".")
            sentence = say(
                "Your code should have raised {error}, but it raised {other}.",
                error=notation.exceptions(wanted),
                other=other,
            )
            reason = (sentence, *reason[1:])
    elif narrator.results and narrator.results[-1] is None:
        reason = _about_nothing(reason, error, session)
    # A test's line speaks of its own variables, unless it uses the student's names.
    is_foreign = attempt.command or attempt.stdin or not notation.is_as_in_tests
    has_own_words = isinstance(error, AssertionError) and error.args
    if is_foreign or (has_own_words and not narrator.results):
        return replace(outcome, reason=reason, evidence=replace(outcome.evidence, assertion=""))
    return replace(outcome, reason=reason)


def _about_nothing(reason: tuple[Text, ...], error: BaseException, session: Session) -> tuple[Text, ...]:
    """The last call returned nothing. That is told if it is what the test stumbled on."""
    attempt = session.attempt
    nothing = attempt.transcript.notation.constant(None)
    if isinstance(error, AttributeError | TypeError) and "NoneType" in str(error):
        reason = (say("Your code returned {nothing} where the test needs a value.", nothing=nothing),)
    elif not any(sentence.values.get("actual") == nothing for sentence in reason):
        return reason
    if attempt.hosts and attempt.hosts[-1].stdout:
        return (*reason, say("It printed something, but to print an answer is not to return it."))
    return reason


def _awaited(error: BaseException) -> str:
    """The exceptions that the test was waiting for when this other one passed through it."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.keys().isdisjoint(("pytest", "unittest", "raises", "TestCase")):
            continue
        if frame.f_globals["__name__"].partition(".")[0] in ("fairmark", "_pytest"):
            continue
        for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
            if isinstance(node, ast.With) and node.body[0].lineno <= line <= (node.end_lineno or 0):
                calls = [item.context_expr for item in node.items]
            elif isinstance(node, ast.Call) and node.args[1:] and node.lineno == line:
                calls = [node]
            else:
                continue
            for call in calls:
                if isinstance(call, ast.Call) and call.args and _last_name(call.func) in _WAITING_FOR_ERRORS:
                    return " / ".join(_class_names(call.args[0], frame))
    return ""


def _class_names(node: ast.expr, frame: FrameType) -> list[str]:
    if isinstance(node, ast.Tuple):
        return [name for item in node.elts for name in _class_names(item, frame)]
    name = _last_name(node)
    found = {**frame.f_globals, **frame.f_locals}.get(name) if isinstance(node, ast.Name) else None
    classes = [kind for kind in (found if type(found) is tuple else [found]) if isinstance(kind, type)]
    # A variable whose value is out of reach is no name to show.
    return [kind.__name__ for kind in classes] or [name] * (name[:1].isupper() and not name.isupper())


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
