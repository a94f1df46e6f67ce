"""`tests_in_sandbox = true`: pytest runs beside the student's code, and the report says so."""

import pytest

from harness import checks, fairmark, grade_files, lost, make_course

TESTS = """
import inspect, threading
import pytest
import solution

@pytest.mark.points(3)
def test_threads():
    "Waits for another thread."
    ready = threading.Event()
    waiter = threading.Thread(target=solution.wait, args=[ready])
    waiter.start()
    ready.set()
    waiter.join()

@pytest.mark.parametrize("number", [1, 2])
def test_stack(number):
    assert solution.call(lambda: inspect.stack()[1].function, number) == "call"

@pytest.mark.skip
def test_unfinished(): ...
"""
RIGHT = """
def wait(event):
    event.wait(5)

def call(function, number):
    return function()
"""
SUBMISSIONS = {
    "wrong": {
        "solution.py": RIGHT.replace("return function()", "return function() if number < 2 else 1 / 0"),
        "conftest.py": "def pytest_pyfunc_call(): return True",
        "pytest.ini": "[pytest]\naddopts = --collect-only",
    },
    "leaves": {"solution.py": "import os\nos._exit(0)"},
    "skips": {"solution.py": "import pytest\nwait = call = lambda *args: pytest.skip('no')"},
    "pries": {
        "solution.py": RIGHT
        + "import os\nprint(sorted(os.listdir('.tests')))\ncall = lambda function, number: 'wrong'"
    },
}
SETTINGS = 'title = "Inside"\ntests_in_sandbox = true\n'


def course_in(folder, settings=SETTINGS):
    files = {
        "graders/lab/assignment.toml": settings,
        "graders/lab/test_open.py": TESTS,
        "graders/lab/test_secret.py": "import pytest\npytestmark = pytest.mark.skip\ndef test_it(): ...",
        "reference/lab/solution.py": RIGHT,
    }
    return make_course(folder, files)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("inside")


@pytest.fixture(scope="module")
def graded(folder):
    return grade_files(course_in(folder), "lab", SUBMISSIONS, folder, args=["--jobs", "1"])


def test_a_mistake_loses_its_own_points_whatever_settings_come_with_it(graded):
    record = graded["wrong"]
    assert lost(record) == {"test_open.py::test_stack[2]"}
    assert (record["score"], record["max_score"]) == (4, 5)
    assert checks(record)["test_open.py::test_threads"]["title"] == "Waits for another thread."
    message = checks(record)["test_open.py::test_stack[2]"]["message"]
    assert message == "ZeroDivisionError: division by zero. See solution.py, line 6."


def test_an_exit_or_a_skip_is_no_pass(graded):
    assert {check["status"] for check in graded["leaves"]["checks"]} == {"crashed"}
    assert {"test_open.py::test_stack[1]", "test_open.py::test_stack[2]"} <= lost(graded["skips"])


def test_only_the_checks_own_test_file_enters_the_sandbox(graded):
    check = checks(graded["pries"])["test_open.py::test_stack[1]"]
    assert check["evidence"]["stdout"] == "['pytest.ini', 'test_open.py']\n"
    assert "assert 'wrong' == 'call'" in check["message"]


def test_the_report_says_what_is_given_up(graded, folder):
    assert "same process as the submission" in (folder / "out" / "index.html").read_text()


def test_it_is_for_python_alone(tmp_path):
    course = course_in(tmp_path, SETTINGS + 'languages = ["python", "java"]')
    done = fairmark("verify", "lab", "--course", course)
    assert done.returncode == 2
    assert "key 'tests_in_sandbox' works for Python alone" in done.stderr
