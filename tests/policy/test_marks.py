import csv
from fractions import Fraction

import openpyxl
import pytest

from fairmark.model.errors import CourseError
from fairmark.model.marks import Marks
from fairmark.policy import load_policy
from policy.policies import doubts_of, handin, marks_of, policy_in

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
        ("id,report,total,reason\nstudent-a,0,5\n", "in 0,5 the 5 looks like the decimals"),
        ("id,report,total,reason\nstudent-a,1,25,\n", "in 1,25"),
        ("id,report,notes\nstudent-a,1,5\n", "in 1,5"),
        ("id,report,test_add,comment\nstudent-a,1,5\n", "in 1,5"),
        ("id,total\nstudent-a,1\nid,total,name\nb,2,B\n", "row 1: it is a header"),
        ("id,report,total\nb,,\nid,total,report\nstudent-a,1,\n", "row 3: it is a header"),
        ("student-a,1\nid,total\n", "above the header"),
        ("id,total\n#REF!,1\n", "its formula failed"),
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


@pytest.mark.parametrize(
    "sheet",
    [
        "id,report,test_add,comment\na,1,5,\n",
        "id,report,test_add,use\na,1,5\n",
        "id,report,total,reason\na,1,5,Agreed\n",
        "id,report,section\na,1,5\n",
        "id,report,use\na,1,5\n",
        "id,report,use\nid,report\na,1\n",
    ],
)
def test_two_numbers_side_by_side_are_two_cells(tmp_path, sheet):
    assert marks_of(policy_in(tmp_path, marks=sheet), "a")["a"].checks[REPORT] == 1


def test_answers_stay_text_and_a_question_mark_is_none(tmp_path):
    policy = policy_in(tmp_path, marks='id,use\na,v1/ ; 01;?\nb,none\nc,"2026-03-01 10:00"\n')
    policy.update_marks_sheet({"d": ["use", "handed in"]})
    assert policy.marks_path.read_text().endswith("d,?,?\n")
    policy = policy_in(tmp_path)
    found = [marks.use for marks in marks_of(policy, *"abcd").values()]
    assert found == [("v1/", "01"), ("none",), ("2026-03-01 10:00",), ()]
    refusal = str(policy.refuse_answer(handin("b"), "none", ["v1/", "v2/"]))
    assert "lab.csv, row 3, column 'use': 'none' is not a choice for b. Write one of: 'v1/', 'v2/'" in refusal


def shared_out(tmp_path, **sheets):
    for name, text in sheets.items():
        if text:
            (tmp_path / f"{name}.csv").write_text(text)
    return load_policy({}, tmp_path / "assignment.toml", marks=[tmp_path / f"{name}.csv" for name in sheets])


def test_every_sheet_counts_and_takes_its_own_students(tmp_path):
    policy = shared_out(tmp_path, one="id,report\na,1.5\n", two="id;report;total\na;1,50;\nb;;3\nc;;\n")
    found = marks_of(policy, *"abcd")
    assert (found["a"].checks, found["b"].total) == ({REPORT: Fraction(3, 2)}, 3)
    policy.update_marks_sheet({"c": [REPORT], "d": [REPORT]})
    assert [path.read_text().splitlines()[-1] for path in policy.marks_paths] == ["d,?", "c;?;"]


def test_sheets_that_disagree_name_both_cells(tmp_path):
    policy = shared_out(tmp_path, one="id,total\na,1\n", two="id,total\nb,1\na,2\n")
    with pytest.raises(
        CourseError, match=r"two\.csv, row 3, column 'total'.*one\.csv, row 2, column 'total'"
    ):
        marks_of(policy, "a", "b")


def test_a_mistyped_path_is_not_a_new_sheet(tmp_path):
    shared_out(tmp_path, marks1="id\n")
    assert "did not exist" in shared_out(tmp_path, marks2="").warnings[0]
    with pytest.raises(CourseError, match=r"not there\. Did you mean .*marks1\.csv"):
        shared_out(tmp_path, mraks1="")


def test_marks_for_a_student_who_handed_in_nothing(tmp_path):
    marks = "id;report;use\na;2;\nb;2;count\nc;2;missing\nd;0;\n"
    policy = policy_in(tmp_path, roster="id\na\nb\nc\nd\n", marks=marks)
    assert doubts_of(policy) == {"a": [{"count": 2, "missing": None}]}
    assert [policy.marks_for(handin(student)).total for student in "abc"] == [None, 2, None]


@pytest.mark.parametrize("student", [" =2+2", "a;=1+1", "a,@b", "\x1b[2J-a", "\t+1", "＝1", "a\n=1"])
@pytest.mark.parametrize("start", ["", "id;name\n"])
def test_a_students_text_stays_text_and_still_finds_its_row(tmp_path, student, start):
    policy = policy_in(tmp_path, marks=start)
    policy.enrol([handin(student, name=student)])
    policy.update_marks_sheet({student: [REPORT]})
    text = policy.marks_path.read_text("utf-8-sig")
    assert "\x1b" not in text
    for delimiter in ",;":
        cells = [cell for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)
    assert marks_of(policy_in(tmp_path, marks=text.replace("?", "2")), student)[student].checks == {REPORT: 2}
