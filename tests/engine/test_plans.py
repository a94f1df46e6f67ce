from dataclasses import replace
from pathlib import Path

import pytest

from fairmark.grading import packed_plan
from fairmark.judge.planning import make_checks
from fairmark.model.assignment import Assignment, Settings
from fairmark.model.checks import ListedCheck, Plan
from fairmark.model.errors import CourseError

LAB = Assignment("lab", Path(), "Lab")


def plan_of(assignment):
    tests = ["test_a.py::test_two", "test_a.py::test_any"]
    listed = [ListedCheck(f"{test}#1", "pytest", test, Settings()) for test in tests]
    return Plan(make_checks(listed, frozenset(), assignment))


def test_a_pack_keeps_the_first_releases_keys_whose_generated_checks_were_pytests():
    stored = packed_plan.stored(plan := plan_of(LAB))
    assert [check["order"]["kind"] for check in stored["checks"]] == ["pytest", "pytest"]
    assert packed_plan.restored(stored, LAB) == plan
    recorded = replace(LAB, recordings={"generated/test_a.test_any.jsonl": b""})
    assert [r.kind for r in packed_plan.restored(stored, recorded).requests] == ["pytest", "generated"]


def test_a_credited_check_keeps_its_points_and_is_not_run():
    plan = plan_of(replace(LAB, overrides={"*test_any": Settings(credit="It was unclear.")}))
    assert [check.points for check in plan.checks] == [1, 1]
    assert [request.key for request in plan.requests] == ["test_a.py::test_two#1"]
    with pytest.raises(CourseError, match="test_any has both 'void'"):
        plan_of(replace(LAB, overrides={"*test_any": Settings(credit="a", void="b")}))
