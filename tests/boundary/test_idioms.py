"""Each idiom of pytest and unittest, on a right and a wrong solution, in fairmark and in plain pytest."""

from pathlib import Path

import pytest

from boundary.plain_pytest import verdicts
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


@pytest.mark.parametrize(("solution", "status"), [("right", "passed"), ("wrong", "failed")])
def test_every_verdict_is_plain_pytests(graded, tmp_path, solution, status):
    checks = graded[solution]["checks"]
    assert {c["id"]: (c["status"], c["message"]) for c in checks if c["status"] != status} == {}
    plain = verdicts(write_files(tmp_path, {**SUITE, **SOLUTIONS[solution]}))
    assert plain == {check["id"]: status == "passed" for check in checks}
    assert len(plain) >= sum(text.count("def test_") for text in SUITE.values())
