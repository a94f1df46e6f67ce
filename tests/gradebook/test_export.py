import csv
import io
import json
import zipfile
from dataclasses import asdict, replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from fairmark.cli.export import command
from fairmark.model.errors import CourseError
from fairmark.model.results import FORMAT, CheckResult, Doubt, Header, SubmissionResult
from fairmark.model.text import from_bytes

CANARY = "CANARY_123"
CHECKS = (
    CheckResult("t.py::add", "Adds <two>", "failed", 0, 1, message=from_bytes(b"\xff\0\x1b]]>")),
    CheckResult("t.py::secret", "Hidden", "crashed", 0, 1, hidden=True, message=CANARY),
    CheckResult("t.py::good", "Good", "passed", 1, 1),
)
WORKSHEET = (
    "\ufeffIdentificador,Nombre completo,Dirección de correo,Calificación,Calificación máxima,"
    "Última modificación (calificación),Comentarios de retroalimentación\n"
    '"Participante 1001","Student A",a@example.edu,,"10,00",-,\n'
    '"Participante1002","Student B",b@example.edu,,"10,00",-,<p>See me</p>\n'
    '"Participante 1003","Student C",c@example.edu,"4,00","10,00",-,"Keep this"\n'
)
CANVAS = (
    "Student,ID,SIS Login ID,Section,Quiz (4000),Lab 1 (4001),Final Score\n"
    "    Points Possible,,,,5.00,20.00,(read only)\n"
    '"A, Student",1001,a,1,3.00,,60\n'
    '"B, Student",1002,b,1,4.00,,80\n'
    '"C, Student",1003,c,1,5.00,EX,100\n'
)


def result(student, score="3", **fields):
    exact = Fraction(score)
    rounded = round(float(exact), 2)
    return SubmissionResult(student, score=rounded, exact_score=score, max_score=3, checks=CHECKS, **fields)


def from_moodle(name, number, score="3", **fields):
    return result(f"{name}_{number}", score, name=name, lms_ids={"moodle": number}, **fields)


PAIR = result("x", members=("x", "y"), lms_ids={"id": "x|y", "name": "Student A|Student B"})


@pytest.fixture
def export(tmp_path):
    """Runs the command, and returns the file that it wrote and what it printed."""

    def run(target, results, sheet=None, *options):
        record = asdict(Header(FORMAT, "lab", "bubblewrap", "Lab 1"))
        (tmp_path / "results.json").write_text(
            json.dumps(record | {"submissions": list(map(asdict, results))})
        )
        arguments = [str(tmp_path), "--for", target, "--out", str(tmp_path / "written"), *options]
        if sheet:
            (tmp_path / "sheet").write_bytes(sheet.encode() if isinstance(sheet, str) else sheet)
            arguments += ["--sheet", str(tmp_path / "sheet")]
        done = CliRunner().invoke(command, arguments, catch_exceptions=False)
        return (tmp_path / "written").read_bytes(), " ".join(done.output.split())

    return run


def rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter))


def grades(data, column=3):
    return [row[column] for row in rows(data)[-3:]]


def test_the_worksheet_changes_only_in_grade_and_feedback(export):
    results = [from_moodle("Student A", "1001", "2/5", comment="Ojo"), from_moodle("Student B", "1002")]
    data, _ = export("moodle", results, WORKSHEET)
    assert grades(data) == ["1,33", "10,00", "4,00"]
    assert [r[:3] + r[4:6] for r in rows(data)] == [r[:3] + r[4:6] for r in rows(WORKSHEET.encode())]
    assert data.decode().splitlines()[::3] == WORKSHEET.splitlines()[::3]
    assert rows(data)[1][6] == (
        "[fairmark: Score: 0.4 of 3. Checks passed: 1 of 3. To fix: Adds &lt;two&gt;; Hidden. Ojo]"
    )
    assert CANARY not in data.decode()


def test_a_second_export_replaces_our_feedback_and_keeps_the_teachers(export):
    first, _ = export("moodle", [from_moodle("Student B", "1002", "1", comment="old ] \\1")], WORKSHEET)
    second, printed = export("moodle", [from_moodle("Student B", "1002", "2")], first)
    feedback = rows(second)[2][6]
    assert feedback.startswith("<p>See me</p> [fairmark: Score: 2 of 3.")
    assert (feedback.count("fairmark"), "old" in feedback) == (1, False)
    assert "A different grade was replaced: Student B_1002" in printed


def test_marks_are_rounded_once_half_up_and_capped(export):
    scores = {"Student A": "3/80", "Student B": "1/3", "Student C": "4"}
    results = [from_moodle(name, str(1001 + n), score) for n, (name, score) in enumerate(scores.items())]
    data, printed = export("moodle", results, WORKSHEET)
    assert grades(data) == ["0,13", "1,11", "10,00"]
    assert "Capped" in printed


@pytest.mark.parametrize("state", ["provisional", "not_graded", "missing"])
def test_only_final_marks_are_exported(export, state):
    data, printed = export("moodle", [from_moodle("Student A", "1001", state=state)], WORKSHEET)
    assert data == WORKSHEET.encode()
    assert state.replace("_", " ") in printed


def test_a_worksheet_that_a_spreadsheet_saved_again(export):
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([["Lab 1"], [], *rows(WORKSHEET.encode())])
    data, printed = export("moodle", [result("a@example.edu", "1")], text.getvalue().encode("cp1252"))
    assert [row[3] for row in rows(data, ";")] == ["Calificación", "3,33", "", "4,00"]
    assert "separator ';'" in printed


def test_both_members_of_a_pair_get_the_mark_everywhere(export):
    assert grades(export("moodle", [PAIR], WORKSHEET)[0]) == ["10,00", "10,00", "4,00"]
    assert grades(export("canvas", [PAIR], CANVAS)[0], 4) == ["20.00"] * 3
    names = zipfile.ZipFile(io.BytesIO(export("moodle-feedback", [PAIR], WORKSHEET)[0])).namelist()
    assert [name.split("_")[1] for name in names] == ["1001", "1002"]
    members = ElementTree.fromstring(export("junit", [PAIR])[0]).findall(".//property[@name='member']")
    assert [member.get("value") for member in members] == ["x", "y"]


def test_a_groups_number_never_marks_the_student_who_has_it(export):
    group = from_moodle("Red", "1003")
    with pytest.raises(CourseError, match="No row"):
        export("moodle", [group], WORKSHEET)
    sheet = WORKSHEET.replace("Dirección de correo", "Grupo").replace("c@example.edu", "Blue")
    sheet = sheet.replace("a@example.edu", "Red").replace("b@example.edu", "Red")
    assert grades(export("moodle", [group], sheet)[0]) == ["10,00", "10,00", "4,00"]
    archive = zipfile.ZipFile(io.BytesIO(export("moodle-feedback", [group], sheet)[0]))
    assert archive.namelist() == ["Red_1003_assignsubmission_file/fairmark-feedback.html"]


def test_blind_marking(export):
    assert grades(export("moodle", [from_moodle("Participante", "1002")], WORKSHEET)[0])[1] == "10,00"


def test_a_row_that_fits_two_handins_gets_neither(export):
    results = [from_moodle("Student A", "1001"), result("a@example.edu", "1"), result("b@example.edu")]
    data, printed = export("moodle", results, WORKSHEET)
    assert grades(data)[:2] == ["", "10,00"]
    assert "Row 2 was left out" in printed
    assert grades(export("moodle", [results[0], result("a@example.edu")], WORKSHEET)[0])[0] == "10,00"


def test_canvas(export):
    results = [result("astudent_1001", "1", lms_ids={"canvas": "1001"}), result("b", "4"), result("c")]
    data, printed = export("canvas", results, CANVAS)
    assert rows(data) == [
        ["Student", "ID", "SIS Login ID", "Section", "Lab 1 (4001)"],
        ["Points Possible", "", "", "", "20.00"],
        ["A, Student", "1001", "a", "1", "6.67"],
        ["B, Student", "1002", "b", "1", "26.67"],
    ]
    assert "excused: c" in printed


def test_a_mark_in_doubt_reaches_no_export_and_takes_its_stale_one_out(export):
    held = {"state": "provisional", "doubts": (Doubt(CANARY),)}
    sure, doubtful = from_moodle("Student A", "1001"), from_moodle("Student B", "1002", "2", **held)
    earlier, _ = export("moodle", [from_moodle("Student B", "1002")], WORKSHEET)
    data, printed = export("moodle", [sure, doubtful], earlier)
    assert (grades(data), rows(data)[2][6]) == (["10,00", "", "4,00"], "<p>See me</p> ")
    assert "Moodle keeps any earlier grade while the mark waits: Student B" in printed
    data, printed = export("canvas", [result("a"), result("b", **held)], CANVAS.replace("4.00,,", "4.00,9,"))
    assert [row[2] for row in rows(data)[2:]] == ["a"]
    assert "Canvas keeps an earlier grade" in printed
    pages = zipfile.ZipFile(io.BytesIO(export("moodle-feedback", [sure, doubtful])[0]))
    assert [name.split("_")[1] for name in pages.namelist()] == ["1001"]
    data, _ = export("junit", [doubtful])
    assert (b'"score"' in data, CANARY.encode() in data, b"<skipped" in data) == (False, False, True)


def test_moodle_can_read_back_the_time_of_an_earlier_grade(export):
    sheet = WORKSHEET.replace('"4,00","10,00",-', '"4,00","10,00","lunes, 2 de marzo de 2026, 09:05"')
    data, printed = export(
        "moodle", [from_moodle("Student A", "1001"), from_moodle("Student C", "1003")], sheet
    )
    assert grades(data, 5) == ["-", "-", "2026-03-02 09:05"]
    assert "before the feedback zip" in printed


def test_a_namesake_with_another_address_gets_no_mark(export):
    namesake = result("x", name="Student A", lms_ids={"email": "x@example.edu"})
    data, printed = export("moodle", [namesake, result("y", name="Student B")], WORKSHEET)
    assert grades(data)[:2] == ["", "10,00"]
    assert "every member: x." in printed


def test_feedback_holds_no_formula(export):
    data, _ = export("moodle", [from_moodle("Student A", "1001", comment="a;=2+2 \x1b[0m")], WORKSHEET)
    assert (b";=" in data, b"\x1b" in data) == (False, False)


def test_marks_out_of_different_maxima_are_refused(export):
    with pytest.raises(CourseError, match="different maxima"):
        export("canvas", [result("a"), replace(result("b"), max_score=4)], CANVAS)


def test_the_only_column_is_not_filled_if_it_holds_other_grades(export):
    sheet = "Student,ID,Section,Essay (7)\nPoints Possible,,,6\nA,1001,1,\n"
    student = result("a", lms_ids={"canvas": "1001"})
    assert rows(export("canvas", [student], sheet)[0])[2][3] == "6.00"
    with pytest.raises(CourseError, match="--column"):
        export("canvas", [student], sheet + "B,1002,1,4\n")


def test_a_canvas_column_is_not_guessed(export):
    sheet = CANVAS.replace("Lab 1", "First lab")
    with pytest.raises(CourseError, match=r"--column.*Quiz \(4000\); First lab \(4001\)\.$"):
        export("canvas", [result("a")], sheet)
    assert rows(export("canvas", [result("a")], sheet, "--column", "first lab")[0])[2][4] == "20.00"


def test_the_feedback_zip_is_named_as_moodle_reads_it(export):
    data, printed = export("moodle-feedback", [from_moodle("../a_b", "1001"), result("z")])
    archive = zipfile.ZipFile(io.BytesIO(data))
    [name] = archive.namelist()
    assert name == "a b_1001_assignsubmission_file/fairmark-feedback.html"
    assert b"Adds &lt;two&gt;" in archive.read(name)
    assert CANARY.encode() not in archive.read(name)
    assert "--sheet): z." in printed


def test_the_feedback_zip_says_that_the_default_group_has_no_number(export):
    sheet = "Identifier,Full name,Group,Grade\nParticipant 1,A,Team A,\nParticipant 2,B,Default group,\n"
    groups = [from_moodle("Team A", "77"), from_moodle("Default group", "0")]
    assert "no number to file them under: Default group" in export("moodle-feedback", groups, sheet)[1]


def test_junit_is_well_formed_and_keeps_the_three_faults_apart(export):
    unrun = [
        replace(result(state), state=state, score=None, checks=()) for state in ("missing", "not_graded")
    ]
    data, _ = export("junit", [result("a\x01", "1"), *unrun])
    root = ElementTree.fromstring(data)
    assert root.attrib == {"name": "lab", "tests": "5", "failures": "1", "errors": "2", "skipped": "1"}
    verdicts = [[child.tag for child in case if child.tag != "properties"] for case in root.iter("testcase")]
    assert verdicts == [["failure"], ["error"], [], ["skipped"], ["error"]]
    assert CANARY.encode() not in data


@pytest.mark.parametrize(
    ("target", "sheet", "message"),
    [
        ("moodle", None, "--sheet"),
        ("moodle", CANVAS, "columns Identifier and Grade"),
        ("moodle", WORKSHEET.replace("Calificación máxima", "Escala"), "not a scale"),
        ("canvas", WORKSHEET, "Student, ID and Section"),
        ("canvas", CANVAS.replace("20.00", ""), "no Points Possible"),
        ("moodle-feedback", None, "No hand-in has a Moodle number"),
    ],
    ids=["no sheet", "canvas for moodle", "scale", "moodle for canvas", "no maximum", "no numbers"],
)
def test_refusals(export, target, sheet, message):
    with pytest.raises(CourseError, match=message):
        export(target, [result("a")], sheet)


def test_the_teachers_sheet_is_never_overwritten(export, tmp_path):
    with pytest.raises(CourseError, match="never changed"):
        export("moodle", [result("a")], WORKSHEET, "--out", str(tmp_path / "sheet"))
