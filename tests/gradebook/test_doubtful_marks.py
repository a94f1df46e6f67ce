"""What could put a wrong mark in a gradebook is left blank."""

import csv

import pytest

from harness import fairmark, make_course, records, write_files

RIGHT, STUB = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    pass\n"
TESTS = """
import pytest
from calc import add

def test_positive():
    assert add(1, 2) == 3

@pytest.mark.points(1)
@pytest.mark.parametrize("n", [0, 1, -1])
def test_total(n):
    assert add(n, 0) == n
"""
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,A,,100.00\nParticipant 2,B,,100.00\n"
A, B = "A_1_assignsubmission_file", "B_2_assignsubmission_file"
DEADLINE = '[policy]\ndeadline = 2026-03-01T23:00:00\ntimezone = "UTC"\n[policy.extensions]\n'


class Lab:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def grade(self, files, toml="", marks=None):
        course = {"graders/lab/test_calc.py": TESTS, "reference/lab/calc.py": RIGHT}
        course["graders/lab/assignment.toml"] = f'title = "Lab"\n{toml}'
        made = make_course(self.folder, course | ({"marks/lab.csv": marks} if marks else {}))
        handins = write_files(self.folder / "class", files)
        return fairmark("grade", "lab", handins, "--course", made, "--out", self.out)

    def export(self):
        """The column Grade, and what was printed."""
        sheet = write_files(self.folder, {"sheet.csv": WORKSHEET}) / "sheet.csv"
        done = fairmark("export", self.out, "--for", "moodle", "--sheet", sheet)
        rows = csv.reader((self.out / "moodle-worksheet.csv").read_text("utf-8").splitlines()[1:])
        return [row[2] for row in rows], done.stdout


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.mark.parametrize(
    "files",
    [
        {f"{A}/calc.py": RIGHT, "B_2_assignsubmission_onlinetext/onlinetext.html": "See my repository"},
        {"a_101_501_calc.py": RIGHT, "b_102_link.html": ""},
        {"Lab_a_attempt_2026-03-01-10-00-00_calc.py": RIGHT, "Lab_b_attempt_2026-03-01-10-00-00.txt": ""},
    ],
    ids=["moodle", "canvas", "blackboard"],
)
def test_text_alone_is_not_a_zero(lab, files):
    assert lab.grade(files).returncode == 3
    assert [record["score"] for record in records(lab.out).values()] == [2, None]


def test_a_stray_that_scores_differently_holds_its_students_mark(lab):
    lab.grade({f"{A}/calc.py": RIGHT, f"{B}/calc.py": STUB, "b by mail/calc.py": RIGHT})
    assert lab.export()[0] == ["100.00", ""]
    [doubt] = records(lab.out)["B_2"]["doubts"]
    assert [(answer["answer"], answer["score"]) for answer in doubt["answers"]] == [(B, 0), ("b by mail", 2)]


def test_each_member_of_a_group_in_an_old_moodle_gets_the_mark(lab):
    lab.grade({f"Team 1-{folder}_/calc.py": RIGHT for folder in (A, B)})
    assert lab.export()[0] == ["100.00", "100.00"]


def test_a_maximum_in_thirds_is_scaled_exactly(lab):
    unsigned = RIGHT.replace("a + b", "abs(a) + b")
    lab.grade(
        {f"{A}/calc.py": RIGHT, f"{B}/calc.py": unsigned}, '[checks."*test_total[0]"]\nvoid = "Unfair."'
    )
    assert lab.export()[0] == ["100.00", "80.00"]


def test_an_extension_that_ends_early_stops_the_run_where_it_costs_points(lab):
    toml = DEADLINE + 'a = 2026-02-03\nb = "2 days"\n[policy.late]\npercent = 10'
    done = lab.grade({"a/calc.py": RIGHT, "b/calc.py": RIGHT}, toml, "id,handed in\na,2026-03-02 10:00\n")
    assert (done.returncode, "Are day and month swapped?" in done.stderr) == (2, True)


def test_marks_for_someone_who_handed_in_nothing(lab):
    write_files(lab.folder, {"roster.csv": "id\na\nb\nc\n"})
    marks = "id,test_positive,total\nb,1,\nc,1,2\n"
    lab.grade({"a/calc.py": RIGHT}, '[policy]\nroster = "../../../roster.csv"', marks)
    assert [record["state"] for record in records(lab.out).values()] == ["graded", "provisional", "graded"]


def test_advice_leads_to_the_right_fix(lab):
    files = {"a/calc.py": RIGHT}
    assert "Did you mean 'test_calc.py::test_total[" in lab.grade(files, marks="id,test_total\na,1\n").stderr
    assert "Put that key in quotes" in lab.grade(files, DEADLINE + 'a@example.edu = "2 days"').stderr


def test_most_of_a_rubric_items_points_are_no_failure(lab):
    marks = "id,style,reason\na,1.9,Long lines\nb,1.5,\nc,1.8,\nd,0,\n"
    done = lab.grade({f"{who}/calc.py": RIGHT for who in "abcd"}, "[manual.style]\npoints = 2", marks)
    assert [record["score"] for record in records(lab.out).values()] == [3.9, 3.5, 3.8, 2]
    assert "Nearly everyone" not in done.stdout and done.stdout.count("1 failed") == 1
    page = (lab.out / "students/a.html").read_text("utf-8")
    assert "Partly right" in page and "Long lines" in page and "Fix this first" not in page


def test_a_hidden_check_that_failed_stays_a_failure_with_some_points(lab):
    lab.grade({"a/calc.py": STUB}, '[checks."*test_positive"]\nhidden = true', "id,test_positive\na,0.5\n")
    assert "Checks passed: 0 of 4" in (lab.out / "students/a.html").read_text("utf-8")
