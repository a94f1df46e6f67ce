"""For solutions in many styles, each check has plain pytest's verdict or none.

For more of them: STYLE_SEEDS=100:200 pytest tests/boundary/test_styles.py
"""

import os

import pytest

from boundary import styles
from boundary.plain_pytest import verdicts
from harness import checks, fairmark, make_course, records, write_files

SEEDS = range(*map(int, os.environ.get("STYLE_SEEDS", "0:4").split(":")))
TESTS, CLAIMS = styles.suite("shapes")
# `re` wants a real `str`, and a bag whose `in` is right may iterate wrongly.
MAY_BE_DOUBTS = {claim for claim in CLAIMS if "re.match" in claim or "in Bag" in claim}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    files = {"assignment.toml": 'title = "Styles"', "test_shapes.py": TESTS}
    files = {f"graders/styles/{name}": text for name, text in files.items()}
    course = make_course(folder, {**files, "reference/styles/shapes.py": styles.reference()})
    write_files(folder / "class", {f"seed{seed}/shapes.py": styles.solution(seed) for seed in SEEDS})
    done = fairmark("grade", "styles", folder / "class", "--course", course, "--out", folder / "out")
    assert (folder / "out" / "results.json").exists(), done.stdout + done.stderr
    return records(folder / "out")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    files = {f"shapes{seed}.py": styles.solution(seed) for seed in SEEDS}
    files |= {f"test_{seed}.py": styles.suite(f"shapes{seed}")[0] for seed in SEEDS}
    return verdicts(write_files(tmp_path_factory.mktemp("plain"), files))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_verdict_is_plain_pytests_or_a_doubt(graded, plain, seed):
    record = graded[f"seed{seed}"]
    ours = [checks(record)[f"test_shapes.py::test_{number}"] for number in range(len(CLAIMS))]
    theirs = [plain[f"test_{seed}.py::test_{number}"] for number in range(len(CLAIMS))]
    different = {
        claim: (check["status"], check["message"])
        for claim, check, passes in zip(CLAIMS, ours, theirs, strict=True)
        if check["status"] == "not_graded" or (check["status"] == "passed" or check["in_doubt"]) != passes
    }
    assert different == {}
    assert {claim for claim, check in zip(CLAIMS, ours, strict=True) if check["in_doubt"]} <= MAY_BE_DOUBTS
    assert True in theirs and False in theirs
