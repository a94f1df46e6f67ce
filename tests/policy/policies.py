"""Builds a course folder that has nothing but a policy."""

import tomllib
from fractions import Fraction

from fairmark.intake import Contents, Handin
from fairmark.model.files import write_tree
from fairmark.policy import Policy, load_policy

ITEMS = {"manual::report": Fraction(2), "test_a.py::test_add": Fraction(8)}


def policy_in(tmp_path, toml="", *, roster: str | bytes = "", marks: str | bytes = "") -> Policy:
    sheets = {"roster.csv": roster, "marks/lab.csv": marks}
    write_tree(tmp_path, {name: d.encode() if isinstance(d, str) else d for name, d in sheets.items() if d})
    origin = tmp_path / "graders/lab/assignment.toml"
    table = tomllib.loads(toml)
    roster_path = tmp_path / "roster.csv" if roster else None
    return load_policy(table.get("policy", table), origin, roster=roster_path, marks=None)


def handin(student: str, **fields) -> Handin:
    return Handin(student, Contents, **fields)


def marks_of(policy: Policy, *students: str):
    handins = policy.enrol([handin(student) for student in students]).handins
    policy.validate_marks(students, ITEMS)
    return {each.id: policy.marks_for(each) for each in handins}


def doubts_of(policy: Policy, *handins: Handin, score: int = 8) -> dict[str, list[dict[str, float | None]]]:
    """By student who has any: each doubt's answers, with their scores."""
    enrolment = policy.enrol(handins)
    policy.validate_marks((), ITEMS)
    everyone = (*enrolment.handins, *enrolment.missing)
    found = {
        each.id: policy.doubts(each, policy.marks_for(each), Fraction(score), Fraction(10))
        for each in everyone
    }
    return {
        student: [{choice.answer: choice.score for choice in doubt.answers} for doubt in doubts]
        for student, doubts in found.items()
        if doubts
    }
