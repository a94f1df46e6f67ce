"""From an LMS download to the sheet for upload, through the real command line."""

import csv
import io
import zipfile
from xml.etree import ElementTree

import pytest

from harness import fairmark, grade_folder, make_course, records, write_files
from intake.downloads import zipped

RIGHT = "def add(a, b):\n    return a + b\n"
HALF = "def add(a, b):\n    return abs(a) + b\n"
SETTINGS = """
title = "Lab 1"
[manual.report]
points = 1
[policy]
deadline = 2026-03-01T23:59:00
timezone = "Europe/Madrid"
[policy.late]
percent = 10
"""
TESTS = """
from calc import add

def test_positive():
    assert add(1, 2) == 3

def test_negative():
    assert add(-1, 2) == 1
"""
WORKSHEET = """\
Identificador,Nombre completo,Pareja,Calificación,Calificación máxima,Última modificación (entrega)
Participante 1,Student A,,,"10,00","lunes, 2 de marzo de 2026, 09:00"
Participante 2,Student B,x,,"10,00","domingo, 1 de marzo de 2026, 09:00"
Participante 3,Student C,x,,"10,00",-
Participante 4,Student D,,,"10,00","domingo, 1 de marzo de 2026, 09:00"
Participante 5,Student E,,,"10,00",-
"""


@pytest.fixture
def course(tmp_path):
    files = {"graders/lab/assignment.toml": SETTINGS, "graders/lab/test_calc.py": TESTS}
    return make_course(tmp_path, files | {"reference/lab/calc.py": RIGHT})


def exported(out, target, *options):
    done = fairmark("export", out, "--for", target, "--out", out / target, *options)
    assert done.returncode == 0, done.stderr
    return (out / target).read_bytes()


def column(data, number):
    return [row[number] for row in csv.reader(io.StringIO(data.decode()))][1:]


def test_a_moodle_class(course, tmp_path):
    download = {
        "Student A_1_assignsubmission_file/calc.py": RIGHT,
        "Student B_2_assignsubmission_file/lab.zip": zipped({"lab/calc.py": HALF, "__MACOSX/._lab": ""}),
        "Student D_4_assignsubmission_file/lab.zip": "damaged",
        "stray.txt": "",
    }
    write_files(tmp_path, {"all.zip": zipped(download), "worksheet.csv": WORKSHEET})
    out, worksheet, marks = tmp_path / "out", tmp_path / "worksheet.csv", course / "marks/lab.csv"

    def grade(*more):
        done = fairmark(
            "grade",
            "lab",
            tmp_path / "all.zip",
            "--course",
            course,
            "--out",
            out,
            "--roster",
            worksheet,
            *more,
        )
        assert done.returncode == 3, done.stdout + done.stderr
        return done.stdout

    assert "stray.txt" in grade()
    states = [record["state"] for record in records(out).values()]
    assert states == ["provisional", "provisional", "not_graded", "missing"]
    assert column(exported(out, "moodle", "--sheet", worksheet), 3) == [""] * 5

    # A partner who is marked only with an x might be a tick, so the team is confirmed too.
    sheet = list(csv.DictReader(marks.read_text("utf-8-sig").splitlines()))
    answers = {"manual::report": "0,5", "use": "team"}
    lines = [list(sheet[0])]
    for row in sheet:
        row |= {name: answers[name] for name in row if row[name] == "?"} | {"comment": "Más diagramas"}
        lines.append(list(row.values()))
    typed = "".join(";".join(line) + "\n" for line in lines)
    marks.write_bytes(typed.encode("cp1252"))
    grade()
    assert column(exported(out, "moodle", "--sheet", worksheet), 3) == ["7,33", "5,00", "5,00", "", ""]
    pages = zipfile.ZipFile(io.BytesIO(exported(out, "moodle-feedback")))
    assert [name.split("_")[1] for name in pages.namelist()] == ["1", "2", "3", "4"]
    assert "Más diagramas" in pages.read(pages.namelist()[2]).decode()

    (course / "graders/lab/assignment.toml").write_text(SETTINGS.replace("03-01", "03-02"))
    assert "Ran 0" in grade()
    assert records(out)["Student A_1"]["score"] == 2.5
    assert marks.read_bytes() == typed.encode("cp1252")

    before = records(out)
    assert "1 unchanged" in grade("--only", before["Student B_2"]["members"][1])
    assert records(out) == before


def test_a_canvas_class(course, tmp_path):
    files = {"astudent_LATE_1001_50002_calc-1.py": RIGHT, "bstudent_1002_50003_calc.py": HALF}
    marks = "id,report,handed in,total,reason\nastudent_1001,1,2026-03-03 08:00\nbstudent_1002,,,2,Appeal\n"
    gradebook = "Student,ID,Section,Lab 1 (9)\nPoints Possible,,,100\nA,1001,1,\nB,1002,1,\n"
    write_files(course, {"marks/lab.csv": marks, "gradebook.csv": gradebook})
    grade_folder(course, "lab", write_files(tmp_path / "class", files), tmp_path)
    out = tmp_path / "out"
    assert column(exported(out, "canvas", "--sheet", course / "gradebook.csv"), 3) == [
        "100",
        "80.00",
        "66.67",
    ]
    assert "Appeal" in (out / "students/bstudent_1002.html").read_text("utf-8")
    assert ElementTree.fromstring(exported(out, "junit")).get("failures") == "1"


def test_a_run_of_some_checks_is_no_mark(course, tmp_path):
    folder = write_files(tmp_path / "class", {"a/calc.py": HALF})
    write_files(
        course, {"gradebook.csv": "Student,ID,Section,Lab 1\nA,1,1,\n", "marks/lab.csv": "id,handed in\n"}
    )
    grade_folder(course, "lab", folder, tmp_path, only="positive")
    done = fairmark("export", tmp_path / "out", "--for", "canvas", "--sheet", course / "gradebook.csv")
    assert done.returncode == 2
    assert "only some of the checks" in done.stderr
