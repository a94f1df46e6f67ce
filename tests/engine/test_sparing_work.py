"""What the judge does to save time must never show in a verdict."""

import subprocess
import sys

import pytest

from fairmark.judge import parts
from fairmark.judge.jobs import GradeJob, Waiting
from fairmark.kinds.pytest.compiling import compiled_tests
from fairmark.model.assignment import Limits
from fairmark.model.checks import CheckRequest
from harness import checks, fairmark, grade_files, make_course, write_files

REFERENCE = "def half(x): return x / 2\ndef size(): return len(open('data.txt').read())"
# It ends by itself. What it prints differs from run to run, so a repeated text shows that it did not run.
LOOPS = """
    import os, time
    def spin():
        print(time.time_ns(), flush=True)
        end = time.time() + 60
        while time.time() < end: pass
    def half(x): return spin() if type(x) is int else x / 2
    def size(): return len(open('data.txt').read()) if os.path.getsize('data.txt') > 1 else spin()
"""
TESTS = """
    import calc, pathlib, pytest
    @pytest.mark.parametrize("x", [4, 4, 4, 4, 4.0, 6], ids=list("abcdef"))
    def test_half(x): assert calc.half(x) == x / 2
    @pytest.mark.parametrize("text", ["a", "b", "long"])
    def test_size(text):
        pathlib.Path("data.txt").write_text(text)
        assert calc.size() == len(text)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "reference/lab/calc.py": REFERENCE,
        "graders/lab/test_calc.py": TESTS,
        "graders/lab/assignment.toml": 'title = "Lab"\n[limits]\nseconds = 0.15',
    }
    return make_course(tmp_path_factory.mktemp("sparing"), files)


def test_a_loop_is_waited_for_again_unless_all_that_it_is_given_repeats(course, tmp_path):
    record = grade_files(course, "lab", {"ada": {"calc.py": LOOPS}}, tmp_path, args=["--no-explain"])["ada"]
    found = {
        name.rpartition("[")[2][:-1] if "half" in name else name: c for name, c in checks(record).items()
    }
    passed = [name for name, check in found.items() if check["status"] != "timeout"]
    assert passed == ["e", "test_calc.py::test_size[long]"]
    printed = {name: found[name]["evidence"]["stdout"] for name in "abcdf"}
    assert printed["d"] == printed["c"]
    assert len(set(printed.values())) == 4
    assert found["d"]["message"] == found["a"]["message"]
    assert found["d"]["evidence"]["frames"][0]["function"] == "half"


def test_check_needs_no_name_where_there_is_one_assignment(course, tmp_path):
    work = write_files(tmp_path / "work", {"calc.py": REFERENCE})
    assert "9 of 9" in fairmark("check", "--course", course, cwd=work).stdout
    assert "9 of 9" in fairmark("check", work, "--course", course).stdout
    several = fairmark("check", work, cwd=tmp_path)
    assert (several.returncode, "battleship-p2, battleship-p3" in several.stderr) == (2, True)


def test_checks_are_divided_by_effort_and_a_file_stays_whole():
    heavy = [CheckRequest(f"test_a.py::test_{n}#1", "generated", Limits(), effort=500) for n in range(2)]
    light = [CheckRequest(f"test_b.py::test_{n}#1", "pytest", Limits(), effort=10) for n in range(3)]
    divided = parts.divided(GradeJob({}, (*heavy, *light), frozenset(), waiting=Waiting(2, "")))
    assert [part.requests for part in divided] == [(heavy[0], *light), (heavy[1],)]


def test_compiled_tests_are_kept_only_while_they_are_whole_and_current(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRMARK_CACHE", str(tmp_path))

    def value(source):
        exec(compiled_tests(tmp_path, {"a.py": source})["a.py"], scope := {})
        return scope["x"]

    assert [value(b"x = 'one'"), value(b"x = 'one'"), value(b"x = 'two'")] == ["one", "one", "two"]
    (kept,) = (tmp_path / "tests").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"two", b"six"))
    assert value(b"x = 'two'") == "two"


def test_a_students_check_loads_nothing_of_the_instructors():
    code = "import sys, fairmark.cli.check, fairmark.grading.self_check; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"fairmark.policy", "dateutil", "pytest"}.isdisjoint(loaded)
