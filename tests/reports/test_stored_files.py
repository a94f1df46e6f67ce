"""What the first release stored still opens whole.

The archive holds a made-up course with its marks sheet, three hand-ins, and what that release wrote from
them: the output of `grade` (whole/), of `grade -k add` (part/), and a student pack. Never write it anew.
"""

import csv
import shutil
from pathlib import Path

import pytest

from harness import fairmark, records, write_files

MARKS = {"ana": 4, "ben": 2, "cai": 2.5}
GRADEBOOK = "Student,ID,SIS Login ID,Section,Calculator (7)\nPoints Possible,,,,4.00\n" + "".join(
    f"{login.title()},{number},{login},A,\n" for number, login in enumerate(MARKS, 101)
)


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored_by_first_release.zip"), tmp_path)
    return write_files(tmp_path, {"gradebook.csv": GRADEBOOK})


def export(folder):
    return fairmark("export", folder, "--for", "canvas", "--sheet", folder.parent / "gradebook.csv")


def test_a_whole_record_is_exported_and_a_part_is_refused(stored):
    assert export(stored / "whole").returncode == 0
    with (stored / "whole/canvas-gradebook.csv").open(encoding="utf-8-sig") as sheet:
        _, *rows = csv.DictReader(sheet)
    assert {row["SIS Login ID"]: float(row["Calculator (7)"]) for row in rows} == MARKS
    refused = export(stored / "part")
    assert refused.returncode == 2 and "only some of the checks" in refused.stderr


@pytest.mark.parametrize("out", ["whole", "part"])
def test_grading_again_keeps_the_typed_marks(stored, out):
    sheet = (stored / "course/marks/calc.csv").read_bytes()
    done = fairmark("grade", "calc", "class", "--course", "course", "--out", out, cwd=stored)
    assert done.returncode == 0 and "damaged" not in done.stdout, done.stdout + done.stderr
    found = {name: (record["state"], record["score"]) for name, record in records(stored / out).items()}
    assert found == {name: ("graded", mark) for name, mark in MARKS.items()}
    assert (stored / "course/marks/calc.csv").read_bytes() == sheet


@pytest.mark.parametrize(("student", "status", "score"), [("ana", 0, 2), ("ben", 1, 1)])
def test_a_student_pack_still_checks(stored, student, status, score):
    done = fairmark("check", "calc", f"class/{student}", "--course", "pack", "--out", "own", cwd=stored)
    assert done.returncode == status, done.stdout + done.stderr
    assert [record["score"] for record in records(stored / "own").values()] == [score]
