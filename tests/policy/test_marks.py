from fractions import Fraction

import openpyxl
import pytest

from fairmark.errors import CourseError
from fairmark.scoring.policy import Marks
from policy.policies import handin, marks_of, policy_in

REPORT = "manual::report"


def test_marks_overrides_and_comments(tmp_path):
    sheet = (
        "ID;Report;test_add;test_add reason;Total;Reason;Comment;# mine\n"
        'a;1,33;8;Appeal upheld;;;"Bien; ¿y más?\r\nSí";x\n'
        "b;?;;;0;Copied;;\n"
        "# gone;1;;;;;;\n"
    )
    found = marks_of(policy_in(tmp_path, marks=sheet.encode("cp1252")), "a", "b", "c")
    assert found == {
        "a": Marks(
            {REPORT: Fraction(133, 100), "test_a.py::test_add": 8},
            comment="Bien; ¿y más?\nSí",
            reasons={"test_a.py::test_add": "Appeal upheld"},
        ),
        "b": Marks(total=Fraction(0), reasons={"total": "Copied"}),
        "c": Marks(),
    }


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,report\nstudent-a,2.5\n", "row 2, column 'report': 2.5 is not between 0 and 2"),
        ("id,report\nstudent-a,-1\n", "not between"),
        ("id,total\nstudent-a,85\n", "not between 0 and 10"),
        ("id,report\nstudent-a,1/2\n", "'1/2' is not a number"),
        ("id,report\nstudent-a,50%\n", "not a number"),
        ("id,report\nstudent-a,1,5\n", "lies past the last heading"),
        ("id,report,comment\nstudent-a,1,5\n", "looks like the decimals"),
        ("id,report,total,reason\nstudent-a,1,5,,\n", "more cells than"),
        ("id,totl\nstudent-a,1\n", "Did you mean 'total'"),
        ("id,,total\nstudent-a,1,\n", "under no check"),
        ("id,report\nstudnet-a,1\n", "Did you mean 'student-a'"),
        ("id,report\n,1\n", "marks but no id"),
        ("id,report\nstudent-a,1\nstudent-a,2\n", "differs from row 2"),
        ("id,report,manual::report\nstudent-a,1,1\n", "two columns"),
    ],
)
def test_no_typed_cell_is_ignored_or_misread(tmp_path, sheet, message):
    with pytest.raises(CourseError, match=rf"lab\.csv.*{message}"):
        marks_of(policy_in(tmp_path, marks=sheet), "student-a")


def test_own_columns_and_totals_are_ignored_unless_a_student_has_that_id(tmp_path):
    sheet = "id,report,Remarks,comment\nsum,1,checked,👩‍🔬\nAverage,1,,\n"
    assert marks_of(policy_in(tmp_path, marks=sheet), "sum") == {"sum": Marks({REPORT: 1}, comment="👩‍🔬")}


def test_a_row_for_the_partner_marks_the_pair(tmp_path):
    policy = policy_in(tmp_path, roster="id,team\na,1\nb,1\n", marks="id,report\nb,2\n")
    assert marks_of(policy, "a")["a"].checks == {REPORT: 2}


def test_ids_that_differ_only_in_case_keep_their_own_marks(tmp_path):
    found = marks_of(policy_in(tmp_path, marks="id,total\nab,1\nAB,2\n"), "ab", "AB")
    assert (found["ab"].total, found["AB"].total) == (1, 2)


def test_the_sheet_is_made_only_when_something_is_pending(tmp_path):
    policy = policy_in(tmp_path)
    policy.enrol([handin("=a", name="@Ñ")])
    policy.update_marks_sheet({"=a": []})
    assert not policy.marks_path.exists()
    policy.update_marks_sheet({"=a": [REPORT]})
    text = (tmp_path / "marks/lab.csv").read_text("utf-8-sig")
    assert text.splitlines() == [f"id,name,{REPORT},total,reason,comment", "'=a,'@Ñ,?,,,"]
    assert marks_of(policy_in(tmp_path, marks=text.replace("?", "2")), "=a")["=a"].checks == {REPORT: 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_an_update_keeps_every_typed_cell_and_the_dialect(tmp_path, encoding):
    typed = 'Lab 1\r\n\r\nId;Report;Comment\r\na;"1,5";"Más; o\nmenos"\r\nb;;=A1'
    policy = policy_in(tmp_path, marks=typed.encode(encoding))
    pending = {"a": [REPORT], "b": [REPORT], "c": ["manual::demo"]}
    expected = typed.replace("Comment", "Comment;manual::demo").replace("b;;", "b;?;") + "\r\nc;;;?\r\n"
    for _ in range(2):
        assert policy.update_marks_sheet(pending) == []
        assert policy.marks_path.read_bytes() == expected.encode(encoding)


def test_cells_typed_during_the_run_survive(tmp_path):
    policy = policy_in(tmp_path, marks="id,report\na,?\n")
    policy.marks_path.write_text("id,report\na,2\n")
    policy.update_marks_sheet({"a": [REPORT], "b": [REPORT]})
    assert policy.marks_path.read_text() == "id,report\na,2\nb,?\n"


def test_an_id_that_the_old_encoding_lacks(tmp_path):
    policy = policy_in(tmp_path, marks="id,report\nñ,1\n".encode("cp1252"))
    policy.update_marks_sheet({"ж": [REPORT]})
    assert policy.marks_path.read_text("utf-8-sig") == "id,report\nñ,1\nж,?\n"


def saved_workbook(tmp_path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    (tmp_path / "marks").mkdir(exist_ok=True)
    book.save(tmp_path / "marks/lab.xlsx")
    return policy_in(tmp_path)


def test_a_workbook_is_read_and_extended(tmp_path):
    saved_workbook(tmp_path, ["id", "report"], [7, 0.1 + 0.2]).update_marks_sheet({"8": [REPORT]})
    rows = list(openpyxl.load_workbook(tmp_path / "marks/lab.xlsx").active.values)
    assert (rows[1][0], rows[2]) == (7, ("8", "?"))
    assert marks_of(policy_in(tmp_path), "7", "8")["7"].checks == {REPORT: Fraction(3, 10)}


def test_a_workbook_with_formulas_is_left_alone(tmp_path):
    policy = saved_workbook(tmp_path, ["id", "report"], ["a", "=1+1"])
    before = policy.marks_path.read_bytes()
    assert "formulas" in policy.update_marks_sheet({"b": [REPORT]})[0]
    assert policy.marks_path.read_bytes() == before
    with pytest.raises(CourseError, match="is not a number"):
        marks_of(policy, "a")


def test_saving_as_a_workbook_leaves_two_sheets(tmp_path):
    policy_in(tmp_path, marks="id\n")
    with pytest.raises(CourseError, match="two marks sheets"):
        saved_workbook(tmp_path, ["id"])


def test_the_sheet_must_lie_outside_the_output(tmp_path):
    policy = policy_in(tmp_path)
    policy.require_outside(tmp_path / "out")
    with pytest.raises(CourseError, match="inside the output folder"):
        policy.require_outside(tmp_path / "marks")
