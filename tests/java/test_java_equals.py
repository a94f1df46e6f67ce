"""A comparison with None, a number or a text asks the student's own `equals`."""

from harness import grade_files, make_course
from java.support import failures, needs_jdk

pytestmark = needs_jdk

TESTS = """
    from unittest.mock import ANY
    from lab import Cell
    def test_null(): assert Cell() != None
    def test_text(): assert not Cell() == "cell"
    def test_own_kind(): assert Cell() == Cell() == ANY
"""
CELL = "package lab; public class Cell { public int x; public boolean equals(Object o) { return %s; } }"


def test_an_equals_that_forgets_null_or_casts_blindly_fails(tmp_path):
    files = {"graders/lab/test_lab.py": TESTS, "reference/lab/lab/Cell.java": CELL % "o instanceof Cell"}
    careless = {"lab/Cell.java": CELL % "((Cell) o).x == x"}
    graded = grade_files(make_course(tmp_path, files), "lab", {"ada": careless}, tmp_path, args=["--jobs", 1])
    assert failures(graded["ada"]) == {"null": "failed", "text": "failed"}
