"""A fault stays with its own check, and with whoever made it."""

from harness import checks, grade_files, lost, make_course, write_files
from machine import need_sandbox

BOXES = """
class Stack:
    def close(self):
        pass

class Queue:
    def close(self):
        pass
"""
FIXTURES = """
import sys, unittest
import pytest
import boxes

@pytest.fixture(params=["Stack", "Queue"])
def box(request):
    made = getattr(boxes, request.param)()
    yield made
    made.close()

@pytest.fixture(scope="module")
def queue():
    return boxes.Queue()

def test_box(queue, box):
    assert box is not queue

class Stacks(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.stack = boxes.Stack()

    def test_first(self):
        self.assertIsNotNone(self.stack)

    def test_second(self):
        self.assertIsNotNone(self.stack)

def test_queue(queue):
    assert queue.close() is None
"""


def test_a_fault_in_a_fixture_costs_only_the_checks_that_met_it(tmp_path):
    files = {"graders/boxes/test_boxes.py": FIXTURES, "reference/boxes/boxes.py": BOXES}
    exits = "class Stack:\n    def __init__(self):\n        exit(1)\n"
    students = {
        "no-stack": {"boxes.py": BOXES.replace("Stack", "Pile")},
        "exits": {"boxes.py": BOXES + exits},
        "no-close": {"boxes.py": BOXES.replace("close", "shut", 1)},
    }
    graded = grade_files(make_course(tmp_path, files), "boxes", students, tmp_path)
    box, *others = (
        f"test_boxes.py::{n}" for n in ("test_box[Stack]", "Stacks::test_first", "Stacks::test_second")
    )
    assert lost(graded["no-close"]) == {box}
    for student, status in (("no-stack", "blocked"), ("exits", "crashed")):
        assert lost(graded[student]) == {box, *others}
        assert {checks(graded[student])[name]["status"] for name in (box, *others)} == {status}


def test_a_slip_in_a_test_is_nobodys_zero(tmp_path):
    tests = """
        from half import half

        def test_half():
            if half(2) == 0:
                import no_such_library
            if half(2) > 0:
                found = True
            assert found and (type(half(2)) is int or math.isclose(half(2), 1))
    """
    answers = {"whole": "n // 2", "float": "n / 2", "zero": "0", "negative": "-1"}
    students = {name: {"half.py": f"def half(n):\n    return {value}"} for name, value in answers.items()}
    files = {"graders/half/test_half.py": tests, "reference/half/half.py": students["whole"]["half.py"]}
    graded = grade_files(make_course(tmp_path, files), "half", students, tmp_path, status=3)
    assert [graded[name]["score"] for name in answers] == [1, None, None, 0]
    assert "test_half.py, line 9): NameError" in graded["float"]["checks"][0]["message"]


def test_the_cache_heeds_what_tests_use_outside_their_folder(tmp_path):
    tests = """
        import sys
        from pathlib import Path
        shared = Path(__file__).parents[2] / "shared"
        sys.path.append(str(shared))
        from common import NUMBERS
        from same import same

        def test_same():
            for number in NUMBERS + [int(path.read_text()) for path in (shared / "more").iterdir()]:
                assert same(number) == number
    """
    files = {"graders/same/test_same.py": tests, "reference/same/same.py": "same = lambda n: n"}
    lenient = {"shared/common.py": "NUMBERS = [1]", "shared/more/a.txt": "2"}
    course, scores = make_course(tmp_path, files), []
    for change in (
        {},
        {"shared/common.py": "NUMBERS = [-1]"},
        {"shared/more/b.txt": "-2"},
        {"shared/more/b.txt": "2"},
    ):
        write_files(course, lenient | change)
        scores.append(grade_files(course, "same", {"s": {"same.py": "same = abs"}}, tmp_path)["s"]["score"])
    assert scores == [1, 0, 0, 1]


def test_a_log_that_the_tests_write_does_not_spoil_the_cache(tmp_path):
    log = tmp_path / "log"
    tests = f"import one\ndef test_one():\n    print(one.WHO, file=open({str(log)!r}, 'a'), flush=True)"
    course = make_course(tmp_path, {"graders/one/test_one.py": tests, "reference/one/one.py": "WHO = 'ours'"})
    for _ in range(2):
        grade_files(course, "one", {"s": {"one.py": "WHO = 'theirs'"}}, tmp_path)
    assert log.read_text().split() == ["ours", "theirs"]


def test_what_a_sandbox_cannot_run_is_not_a_zero(tmp_path):
    need_sandbox("landlock")
    files = {"graders/one/assignment.toml": 'title = "One"', "reference/one/main.py": "print(1)"}
    course = make_course(tmp_path, files | {"fixtures/one/a.in": "", "expected_output/one/a.out": "1\n"})
    students = {"locks": {"main.py": "import multiprocessing\nwith multiprocessing.Lock():\n    print(1)"}}
    graded = grade_files(course, "one", students, tmp_path, env={"FAIRMARK_SANDBOX": "landlock"}, status=3)
    assert graded["locks"]["state"] == "not_graded"
    assert "bubblewrap" in graded["locks"]["checks"][0]["message"]


def test_a_case_can_drop_the_outputs_of_its_pattern(tmp_path):
    settings = 'title = "One"\n[cases."*"]\noutputs = ["out.txt"]\n[cases.a]\noutputs = []\n'
    files = {"graders/one/assignment.toml": settings, "reference/one/main.py": "print(1)"}
    course = make_course(tmp_path, files | {"fixtures/one/a.in": "", "expected_output/one/a.out": "1\n"})
    assert grade_files(course, "one", {"s": {"main.py": "print(1)"}}, tmp_path)["s"]["score"] == 1


def test_the_cache_heeds_a_file_among_the_goldens(tmp_path):
    tests = "import pathlib, same\nN = pathlib.Path(__file__).parents[2] / 'expected_output/same/n.txt'\n"
    tests += "def test_same():\n    assert same.same(int(N.read_text())) == int(N.read_text())"
    files = {"graders/same/test_same.py": tests, "reference/same/same.py": "same = lambda n: n"}
    scores = []
    for number in ("1", "-1"):
        course = make_course(tmp_path, files | {"expected_output/same/n.txt": number})
        scores.append(grade_files(course, "same", {"s": {"same.py": "same = abs"}}, tmp_path)["s"]["score"])
    assert scores == [1, 0]
