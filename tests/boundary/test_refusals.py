"""What cannot cross is the instructor's error, by name and line, and never a student's mark."""

import json

import pytest

from harness import fairmark, grade_files, make_course

SOLUTION = """
import re, signal
PATTERN = re.compile("a")

class Money:
    def __eq__(self, other):
        return other == 5

def call(function):
    return function()

def read(path):
    return open(path).read()

def peek(generator):
    return generator.gi_frame
"""
HEADER = """\
import importlib.util, inspect, os, pathlib, pickle, re, sys, threading, time, weakref
from unittest import mock
import solution
HERE = pathlib.Path(__file__).parent
"""
REFUSED = {
    "exec(open('solution.py').read())": "exec",
    "eval(solution.call(str))": "eval",
    "importlib.util.spec_from_file_location('mine', 'solution.py')": "importlib.util.spec_from_file_location",
    "pickle.loads(solution.call(bytes))": "pickle.loads",
    "import numpy; numpy.load('made.npy', allow_pickle=True)": "numpy.load",
    "import shelve; shelve.open('made')": "shelve.open",
    "import signal; signal.getsignal(2)": "signal.getsignal",
    "pickle.dumps(solution.Money())": "pickling one of the submission's objects",
    "solution.call(lambda: inspect.stack())": "inspect.stack",
    "sys.setprofile(print)": "sys.setprofile",
    "time.process_time()": "time.process_time",
    "weakref.ref(solution.Money())": "weakref.ref",
    "t = threading.Thread(target=solution.Money); t.start(); t.join()": "a call from a second thread",
    "assert solution.Money() == 5": "== between Money and int",
    "assert solution.PATTERN != re.compile('a')": "== between Pattern and Pattern",
    "mock.patch.dict('sys.modules', {'requests': mock.Mock()}).start()": "a patch of sys.modules",
    "mock.patch('solution.Money', autospec=True).start()": "autospec on something of the submission's",
    "solution.read(HERE / 'data.txt')": "a file of the course (data.txt) that is not in 'provided'",
    "os.chdir(HERE); solution.call(int)": "a working folder that is not a temporary one",
    "solution.peek(n for n in [1])": "the member 'gi_frame' of its own generator",
    "frame = inspect.currentframe(); solution.call(lambda: frame)": "a frame as a value",
}


def course_with(tmp_path, tests, settings=""):
    files = {"test_all.py": tests, "data.txt": "", "assignment.toml": f'title = "Refusals"\n{settings}'}
    graders = {f"graders/lab/{name}": text for name, text in files.items()}
    return make_course(tmp_path, {**graders, "reference/lab/solution.py": SOLUTION})


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    tests = HEADER + "".join(f"def test_{number}(): {code}\n" for number, code in enumerate(REFUSED))
    done = fairmark("verify", "lab", "--course", course_with(tmp_path_factory.mktemp("refusals"), tests))
    assert done.returncode == 2
    assert "tests_in_sandbox = true" in done.stderr
    return done.stderr.splitlines()


@pytest.mark.parametrize(("line", "construct"), list(enumerate(REFUSED.values(), HEADER.count("\n") + 1)))
def test_verify_names_the_construct_and_its_line(complaints, line, construct):
    named = [text for text in complaints if f"(test_all.py, line {line})" in text]
    assert len(named) == 1 and f"The test uses {construct}" in named[0]


def test_a_refusal_at_import_is_named_too(tmp_path):
    course = course_with(tmp_path, HEADER + "exec(open('solution.py').read())\ndef test_it(): ...")
    done = fairmark("verify", "lab", "--course", course)
    assert done.returncode == 2
    assert "test_all.py, line 5: The test uses exec" in done.stderr


def test_a_missing_fixture_is_the_instructors_error(tmp_path):
    done = fairmark("verify", "lab", "--course", course_with(tmp_path, "def test_it(mocker): ..."))
    assert done.returncode == 2
    assert "test_all.py: there is no fixture 'mocker'" in done.stderr


def test_what_only_a_students_code_needs_is_not_graded_rather_than_failed(tmp_path):
    tests = """
        import string, solution
        def test_it():
            assert solution.call(lambda: string.Template("a")) is not None
    """
    curious = {"solution.py": "def call(function):\n    return function().template"}
    record = grade_files(course_with(tmp_path, tests), "lab", {"curious": curious}, tmp_path, status=3)[
        "curious"
    ]
    assert (record["state"], record["score"]) == ("not_graded", None)
    assert "the member 'template' of its own Template" in json.dumps(record)
