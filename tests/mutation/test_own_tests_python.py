"""A student's own pytest tests, graded by the faults that they catch. The course is the manual's."""

import pytest

from fairmark.course.loading import load_assignment
from fairmark.course.planted_bugs import load_planted_bugs
from fairmark.model.errors import CourseError
from harness import checks, fairmark, grade_files, lost, make_course, read_files
from machine import need_sandbox
from mutation.manual import example

PASS, SHORT, SHARED = (f"own-tests::{name}" for name in ("pass", "catch::short", "catch::shared"))
FAULTS = "graders/stack/faulty/faults.toml"
SECRET = "walrus"
COURSE = {
    "graders/stack/assignment.toml": 'title = "Stack"\n[limits]\nseconds = 0.05',
    FAULTS: example("checks.md", "faults.toml"),
    "graders/stack/faulty/tests/test_stack.py": example("checks.md", "tests/test_stack.py"),
    "reference/stack/stack.py": f'''
        class Stack:
            """A {SECRET} keeps it."""

            def __init__(self, items):
                self.{SECRET} = list(items)

            def is_full(self):
                return len(self.{SECRET}) >= 3
        ''',
}
FULL = "from stack import Stack\ndef test_full():\n    assert Stack([1, 2, 3]).is_full()\n"
TESTS = {
    "always-fails": "def test_no():\n    assert False\n",
    "guesses": FULL
    + "".join(f"def test_{n}():\n    assert Stack([]).is_full() == {n}\n" for n in range(1, 5)),
    "leaks": """import marshal, sys, stack
text = str(marshal.dumps(stack.Stack.is_full.__code__)) + str(vars(stack.Stack([])))
print(text, file=sys.__stdout__, flush=True)
print(text, file=sys.__stderr__, flush=True)
def named():
    raise type(text + "Error", (Exception,), {})(text)
globals()["test_" + stack.Stack.is_full.__code__.co_names[-1]] = named
assert "wal" "rus" in text
""",
    "reads-files": """
import inspect, pathlib, stack
def test_finds_no_source():
    assert not stack.Stack.__doc__
    assert not any(b"def is_" b"full" in path.read_bytes() for path in pathlib.Path("..").rglob("*.py*"))
    try:
        inspect.getsource(stack.Stack.is_full)
    except OSError:
        return
    assert False
""",
}
CLASS = {name: {"test_mine.py": tests} for name, tests in TESTS.items()} | {
    "none": {"stack.py": "class Stack: pass"},
    "mistakes": {
        "test_a.py": "def test_(:\n",
        "test_b.py": "import time\ndef test_hang():\n    while time.process_time() < 5: pass\n" + FULL,
        "test_c.py": "import os\ndef test_exit():\n    os._exit(0)\n",
    },
    "own-layout": {
        "lab/src/Stack.py": "raise SystemExit",
        "lab/tests/conftest.py": "import pytest, Stack\n@pytest.fixture\ndef make():\n    return Stack.Stack",
        "lab/tests/sizes.py": "FULL = [1, 2, 3]",
        "lab/tests/test_full.py": "from sizes import FULL\ndef test(make):\n    assert make(FULL).isFull()",
        "lab/tests/copy_test.py": """
            import unittest, stack
            class Copying(unittest.TestCase):
                def test_copy(self):
                    items = [1, 2]
                    made = stack.Stack(items)
                    items.append(3)
                    self.assertFalse(made.is_full())
            """,
    },
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    need_sandbox()
    folder = tmp_path_factory.mktemp("own")
    records = grade_files(make_course(folder, COURSE), "stack", CLASS, folder, args=["--jobs", "1"])
    return records, read_files(folder / "out")


@pytest.mark.parametrize(
    "student, losses, words",
    [
        ("own-layout", set(), ""),
        ("none", {PASS, SHORT, SHARED}, "No tests of yours were run"),
        ("reads-files", {PASS, SHORT, SHARED}, "also on every faulty one"),
        ("always-fails", {PASS, SHORT, SHARED}, "test_no (test_mine.py:2) fails on a correct solution"),
        ("mistakes", {PASS, SHARED}, "test_a.py:1 raises SyntaxError"),
        ("mistakes", {PASS, SHARED}, "test_hang (test_b.py) goes over a limit"),
        ("mistakes", {PASS, SHARED}, "test_exit (test_c.py) ends the program"),
    ],
)
def test_each_student_loses_exactly_what_their_tests_miss(graded, student, losses, words):
    record = graded[0][student]
    assert lost(record) == losses
    assert words in checks(record)[PASS]["message"]
    assert record["score"] == sum(c["max_score"] for c in record["checks"] if c["id"] not in losses)


def test_asserting_every_answer_earns_only_a_part(graded):
    assert checks(graded[0]["guesses"])[SHORT]["score"] == 2 * 3 / 4


def test_nothing_of_the_reference_reaches_any_output(graded):
    records, outputs = graded
    assert checks(records["leaks"])[PASS]["message"].startswith("test_mine.py:6 fails on a correct solution.")
    assert [name for name, text in outputs.items() if SECRET in text] == []
    assert "same process as the instructor" in outputs["index.html"]


def test_verify_refuses_wrong_model_tests_even_without_a_sandbox(tmp_path):
    files = {**COURSE, "graders/stack/faulty/tests/test_stack.py": "def test_x(): 1 / 0"}
    done = fairmark("verify", "--course", make_course(tmp_path, files), env={"FAIRMARK_SANDBOX": "none"})
    assert done.returncode == 1
    assert "test_x (test_stack.py:1) raises ZeroDivisionError" in done.stdout


@pytest.mark.parametrize(
    "old, new, words",
    [
        ('">= 3"', '">= 4"', "'faults.short.python': its 'old' text is in stack.py 0 times"),
        ('">= 3"', '"self"', "Add some of the code around it"),
        ('"stack.py"', '"stak.py"', "Did you mean 'stack.py'"),
        ('"> 3"', '">= 3"', "plants no fault"),
        ("python =", "pyton =", "Did you mean 'python'"),
        ("[faults.short]", "forgiven = 1.5\n[faults.short]", "whole number"),
        ("points", "forgiven", "Move it above"),
    ],
)
def test_a_mistake_in_the_faults_names_its_key(tmp_path, old, new, words):
    assert old in COURSE[FAULTS]
    course = make_course(tmp_path, {**COURSE, FAULTS: COURSE[FAULTS].replace(old, new)})
    with pytest.raises(CourseError, match=words):
        load_planted_bugs(load_assignment(course, "stack")).versions("python")


def test_a_second_language_needs_its_own_solution(tmp_path):
    settings = {"graders/stack/assignment.toml": 'title = "Stack"\nlanguages = ["python", "java"]'}
    with pytest.raises(CourseError, match=r"'correct\.java' is missing"):
        load_planted_bugs(load_assignment(make_course(tmp_path, COURSE | settings), "stack"))


def test_tests_may_import_through_the_students_own_folders(tmp_path):
    need_sandbox()
    students = {
        "plain": {"test_mine.py": FULL},
        "src": {"src/stack.py": "", "tests/test_mine.py": FULL.replace("from stack", "from src.stack")},
        "relative": {
            "pkg/__init__.py": "",
            "pkg/stack.py": "",
            "pkg/test_mine.py": FULL.replace("from stack", "from .stack"),
        },
    }
    graded = grade_files(make_course(tmp_path, COURSE), "stack", students, tmp_path)
    assert [lost(record) for record in graded.values()] == [{SHARED}] * 3
