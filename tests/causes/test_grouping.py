"""Causes without any search, and what a student may see of them."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from fairmark.grading.grouping import with_causes
from fairmark.model import faults
from fairmark.model.assignment import Assignment, Limits, Stage
from fairmark.model.checks import CheckRequest, Findings, Outcome, Plan, PlannedCheck
from fairmark.model.handins import Handin
from fairmark.model.marks import Marks
from fairmark.model.results import Evidence, Frame, Replacement
from fairmark.model.text import say
from fairmark.reports.redaction import for_student
from fairmark.scoring.totals import Scorer

PASSED = Outcome("passed")
WRONG = Outcome("failed", (say("The value differs from the expected one."),), Evidence())
SOURCE = "def f(n):\n    n = 1\n    while n:\n        n += 1\n        print(n)\n"


def raised(error, line):
    return Outcome(
        "failed",
        (say("Your code raised {error}.", error=error),),
        Evidence(frames=(Frame("a.py", line, "f"),)),
    )


def graded(outcomes, stages=(), declared=None):
    """A check's name begins with its stage, and ends in `hidden` if it is."""
    checks = tuple(
        PlannedCheck(
            key,
            key,
            key,
            Fraction(1),
            CheckRequest(key, "pytest", Limits()),
            key.endswith("hidden"),
            stage=key[0] if stages else None,
        )
        for key in outcomes
    )
    assignment = Assignment("a", Path(), "A", stages=tuple(Stage(name, name) for name in stages))
    findings = Findings("python", outcomes, sources={"a.py": SOURCE}, declared_stage=declared)
    result = Scorer(assignment, Plan(checks)).score(Handin("s", lambda: None), findings, Marks())
    return with_causes(result, findings, checks, assignment)


def summary(result):
    return [(cause.checks, cause.line) for cause in result.causes]


def test_an_exception_is_one_cause_for_each_line_whatever_its_message():
    outcomes = {"a": raised("KeyError: 1", 2), "b": raised("KeyError: 1", 4), "c": raised("KeyError: 2", 4)}
    assert summary(graded({**outcomes, "d": PASSED})) == [(("b", "c"), 4), (("a",), 2)]


def test_a_loop_has_its_own_line_wherever_it_was_stopped():
    stopped = (Evidence(frames=(Frame("a.py", line, "f"),)) for line in (3, 4, 5))
    outcomes = {
        str(n): Outcome("timeout", (say("Look for a loop that never ends."),), e)
        for n, e in enumerate(stopped)
    }
    assert summary(graded(outcomes)) == [(("0", "1", "2"), 3)]


def test_later_stages_fall_with_a_syntax_error_and_work_not_begun_is_apart():
    fault = faults.does_not_compile((Frame("a.py", 2),), "SyntaxError: expected ':'")
    broken = Outcome(fault.status, fault.reason, Evidence(frames=fault.frames))
    result = graded(
        {"1a": PASSED, "1b": broken, "2a": broken, "3a": broken, "3b": WRONG}, "123", declared="1"
    )
    assert summary(result) == [(("1b", "2a", "3a"), 2), (("3b",), None)]
    assert [cause.kind for cause in result.causes] == ["blocked", "rule"]


def test_hidden_checks_give_a_student_a_line_and_nothing_of_how_the_rest_divide():
    outcomes = {"a hidden": raised("KeyError: 'secret'", 2), "b hidden": WRONG, "c hidden": WRONG}
    shown = for_student(graded(outcomes))
    assert summary(shown) == [(("b hidden", "c hidden"), None), (("a hidden",), 2)]
    assert "secret" not in repr(shown) and "KeyError" not in repr(shown)


def test_a_shared_cause_is_titled_by_its_visible_check():
    shown = for_student(graded({"a hidden": raised("KeyError: 'secret'", 2), "b": raised("KeyError: 1", 2)}))
    assert summary(shown) == [(("b", "a hidden"), 2)] and "secret" not in repr(shown)


@pytest.mark.parametrize(
    "show, origin, line, sees_the_mend",
    [
        ("mend", "operator", 2, True),
        ("mend", "reference", 2, True),
        ("mend", "classmate", 2, False),
        ("line", "operator", 2, False),
        ("off", "operator", None, False),
    ],
)
def test_who_sees_a_mend(show, origin, line, sees_the_mend):
    result = graded({"a": raised("KeyError: 1", 2)})
    mend = (Replacement("a.py", 2, 2, "    n = mended"),)
    cause = replace(result.causes[0], proven=True, mend=mend, meant="mended", key="mended", origin=origin)
    shown = for_student(replace(result, causes=(cause,), feedback=show))
    assert (shown.causes[0].line, "mended" in repr(shown)) == (line, sees_the_mend)
