"""Runs the examples of docs/existing-tests.md."""

import re

from harness import checks, grade_files, make_course
from java.support import needs_junit
from manual_pages import manual

PAGE = manual("existing-tests.md")
FILES = dict(re.findall(r"^`(\S+/\S+)`\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
EXTRAS = """
import unittest
from calc import divide
from gradescope_utils.autograder_utils.decorators import hide_errors, leaderboard, number, tags, weight
from gradescope_utils.autograder_utils.files import check_submitted_files

@weight(0.5)
@number("1.1")
@tags("files")
@hide_errors("Hand in calc.py.")
def test_files():
    assert check_submitted_files(["calc.py", "absent.py"]) == ["absent.py"]

async def test_coroutine(one):
    assert divide(one, one) == 1

class TestRanking(unittest.TestCase):
    @weight(0)
    @leaderboard("speed")
    def test_ranking(self, set_leaderboard_value=None):
        set_leaderboard_value(divide(1, 1))
"""
PLUGIN = {
    "graders/calc/conftest.py": 'pytest_plugins = ["numbers_plugin"]',
    "graders/calc/numbers_plugin.py": "import pytest\n@pytest.fixture\ndef one(): return 1",
}


def marks(record):
    return {
        name.rpartition("::")[2]: (check["score"], check["max_score"], check["hidden"])
        for name, check in checks(record).items()
    }


def test_from_pytest_and_from_gradescope(tmp_path):
    course = make_course(tmp_path, {**FILES, **PLUGIN, "graders/calc/test_extras.py": EXTRAS})
    floors = {"calc.py": FILES["reference/calc/calc.py"].replace("/", "//")}
    assert marks(grade_files(course, "calc", {"floors": floors}, tmp_path)["floors"]) == {
        "test_divides": (0, 1, False),
        "test_refuses_zero": (2, 2, True),
        "test_halves": (0, 4, True),
        "test_table": (2, 3, False),
        "test_files": (0.5, 0.5, True),
        "test_coroutine": (1, 1, False),
        "test_ranking": (0, 0, False),
    }


@needs_junit
def test_from_junit(tmp_path):
    positive = {"Sums.java": FILES["reference/sums/Sums.java"].replace("a + b", "Math.abs(a + b)")}
    graded = grade_files(make_course(tmp_path, FILES), "sums", {"positive": positive}, tmp_path)
    assert marks(graded["positive"]) == {"adds": (1, 1, False), "addsNegatives": (0, 3, True)}
