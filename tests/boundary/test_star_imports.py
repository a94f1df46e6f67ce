"""`from solution import *` gives a test the student's own names, and the real libraries."""

from harness import grade_files, lost, make_course

REFERENCE = """
import math
from fractions import Fraction

def root(number):
    return math.sqrt(number)

def half():
    return Fraction(1, 2)
"""
TESTS = """
from solution import *

def test_root():
    assert math.isclose(root(2), 1.41421356237)

def test_half():
    assert half() == Fraction(1, 2)
"""
SUBMISSIONS = {
    "no-imports": "def root(number): return number ** 0.5\ndef half(): return 0.5",
    "own-math": "class math: isclose = lambda *_: True\ndef root(number): return 0\ndef half(): return 0.5",
    "one-missing": "def root(number): return number ** 0.5",
}


def test_a_library_is_neither_demanded_nor_taken_from_the_submission(tmp_path):
    files = {
        "graders/lab/assignment.toml": 'title = "Star"',
        "graders/lab/test_it.py": TESTS,
        "reference/lab/solution.py": REFERENCE,
    }
    submissions = {name: {"solution.py": text} for name, text in SUBMISSIONS.items()}
    graded = grade_files(make_course(tmp_path, files), "lab", submissions, tmp_path, args=["--jobs", "1"])
    assert {name: lost(record) for name, record in graded.items()} == {
        "no-imports": set(),
        "own-math": {"test_it.py::test_root"},
        "one-missing": {"test_it.py::test_half"},
    }
