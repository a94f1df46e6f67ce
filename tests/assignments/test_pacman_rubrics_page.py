"""The example course in docs/rubrics.md works, and earns the marks in that page's table."""

import re

from harness import fairmark, grade_files, make_course
from manual_pages import manual

PAGE = manual("rubrics.md#a-rubric") + manual("rubrics.md#judging-a-free-form-program")
FILES = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
TABLE = [tuple(map(int, row)) for row in re.findall(r"\| (\d+) \| (\d+) \| (\d+) \|", PAGE)]
GAME = FILES["reference/guess/main.py"]
CLASS = {
    "a-works": {"main.py": GAME},
    "b-counts": {"main.py": GAME, "fairmark.toml": FILES["reference/guess/fairmark.toml"]},
    "c-one-fault": {"main.py": GAME.replace("guess < secret", "0 < guess < secret")},
}


def test_the_example_verifies(tmp_path):
    done = fairmark("verify", "guess", "--course", make_course(tmp_path, FILES))
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_table_of_marks(tmp_path):
    course = make_course(tmp_path, FILES)
    before = grade_files(course, "guess", CLASS, tmp_path)
    sheet = tmp_path / "marks.csv"
    sheet.write_text("id,manual::style\n" + "".join(f"{student},3\n" for student in CLASS))
    after = grade_files(course, "guess", CLASS, tmp_path, args=["--marks", sheet])
    assert [(before[s]["score"], before[s]["pending_points"], after[s]["score"]) for s in CLASS] == TABLE
    assert {record["state"] for record in before.values()} == {"provisional"}
    assert {record["state"] for record in after.values()} == {"graded"}
