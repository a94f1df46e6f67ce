"""Each idiom of pytest and unittest, on a right and a wrong solution, in fairmark and in plain pytest."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import grade_files, make_course, read_files, write_files

SUITE = read_files(Path(__file__).parent / "idioms" / "suite")
RIGHT = read_files(Path(__file__).parent / "idioms" / "solution")
SOLUTIONS = {"right": RIGHT, "wrong": {**RIGHT, "switch.py": "FAULTY = True"}}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("idioms")
    files = {f"graders/idioms/{name}": text for name, text in SUITE.items()}
    files |= {f"reference/idioms/{name}": text for name, text in RIGHT.items()}
    files["graders/idioms/assignment.toml"] = 'title = "Idioms"\nrequires = ["numpy"]'
    return grade_files(make_course(folder, files), "idioms", SOLUTIONS, folder, args=["--jobs", "1"])


def plain_pytest(folder):
    """Whether each test passed, its subtests included."""
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--assert=plain", "--tb=no", "-rA"],
        cwd=folder,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    lines = re.findall(r"^(PASSED|FAILED|ERROR|SUBFAILED)(?:\(.*?\))? (\S+)", done.stdout, re.MULTILINE)
    return {test: all(word == "PASSED" for word, other in lines if other == test) for _, test in lines}


@pytest.mark.parametrize(("solution", "status"), [("right", "passed"), ("wrong", "failed")])
def test_every_verdict_is_plain_pytests(graded, tmp_path, solution, status):
    checks = graded[solution]["checks"]
    assert {c["id"]: (c["status"], c["message"]) for c in checks if c["status"] != status} == {}
    plain = plain_pytest(write_files(tmp_path, {**SUITE, **SOLUTIONS[solution]}))
    assert plain == {check["id"]: status == "passed" for check in checks}
    assert len(plain) >= sum(text.count("def test_") for text in SUITE.values())
