import io

import openpyxl
import pytest

from fairmark.errors import CourseError
from policy.policies import handin, policy_in

ROSTER = "id,name,team\r\na,Estudiante Ñ,1\r\nb,Student B,1\r\nc,Student É,\r\n"


def workbook(text: str) -> bytes:
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(stream)
    return stream.getvalue()


def enrolled(tmp_path, roster, *handins):
    return policy_in(tmp_path, roster=roster).enrol(handins)


SAVED = {
    "plain": ROSTER,
    "bom": ROSTER.encode("utf-8-sig"),
    "windows": ROSTER.encode("cp1252"),
    "macintosh": ROSTER.replace("\n", "").encode("mac_roman"),
    "unicode text": ROSTER.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": ROSTER.encode("utf-16-le"),
    "semicolons": ROSTER.replace(",", ";"),
    "sep line": "sep=;\n" + ROSTER.replace(",", ";"),
    "titles": "Lab 1\nStudent,list\n\n" + ROSTER,
    "blank rows": ROSTER.replace("\r\n", "\n,,\n\n"),
    "letter case": ROSTER.replace("id,name,team", "ID, Full_Name ,TEAM*"),
    "padding": ROSTER.replace(",", " , ").replace("Student B", '"Student B"'),
    "header again": ROSTER.replace("c,", "id,name,team\nc,"),
    "footer": ROSTER + "Total,3,\n",
    "xlsx": workbook("Lab 1\n\n" + ROSTER),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_however_it_was_saved(tmp_path, way):
    enrolment = enrolled(tmp_path, SAVED[way], handin("A"))
    [pair], [absent] = enrolment.handins, enrolment.missing
    assert (pair.id, pair.members, pair.name) == ("A", ("a", "b"), "Estudiante Ñ, Student B")
    assert (absent.id, absent.name, enrolment.warnings) == ("c", "Student É", ())


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("a,A\nb,B\n", "no header row"),
        ("id,name\n", "lists no students"),
        ("id,name\na,A\nA,B\n", "row 3: 'A' is also in row 2"),
        ("id,name\na,A, Student\n", "row 2: 'Student' lies past"),
        ('id,name\na,"A\nb,B\n', "row 2: a quote is not closed"),
        ("id,ID\na,b\n", "clash"),
        ("id\n1.23E+11\n", "rounded this id"),
        ("id,name\na,Студент\n".encode("cp1251"), "line 2: the encoding"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"PK\x03\x04", "damaged"),
    ],
)
def test_a_roster_is_refused_with_the_cause(tmp_path, roster, message):
    with pytest.raises(CourseError, match=rf"roster\.csv.*{message}"):
        policy_in(tmp_path, roster=roster)


def test_ids_that_a_spreadsheet_made_into_numbers(tmp_path):
    assert enrolled(tmp_path, "id\n7\n8.0\n", handin("007"), handin("8")).missing == ()


def test_any_of_several_id_columns_matches(tmp_path):
    roster = "ID,Student ID,Username,User ID,Role\n1,s1,a,u1,Student\n2,s2,b,u2,Student\n3,s3,c,u3,Student\n"
    enrolment = enrolled(tmp_path, roster, handin("s1"), handin("b"))
    assert ([each.id for each in enrolment.missing], enrolment.warnings) == (["3"], ())


def test_a_canvas_gradebook_is_a_roster(tmp_path):
    roster = "Student,ID,SIS Login ID,Section\nPoints Possible,,,\nA,1,a,1\nB,2,b,1\n"
    enrolment = enrolled(tmp_path, roster, handin("a_1", lms_ids={"canvas": "1"}))
    assert ([each.name for each in enrolment.handins], [each.id for each in enrolment.missing]) == (
        ["A"],
        ["b"],
    )


def test_strangers_are_graded_and_reported(tmp_path):
    enrolment = enrolled(tmp_path, ROSTER, handin("z"))
    assert [each.id for each in enrolment.handins] == ["z"]
    assert enrolment.warnings == ("Graded, but not found in roster.csv: z.",)


def test_partners_who_both_hand_in_keep_their_own(tmp_path):
    enrolment = enrolled(tmp_path, ROSTER, handin("a"), handin("b"))
    assert [each.members for each in enrolment.handins] == [(), ()]
    assert "a, b are of one team" in enrolment.warnings[0]


def test_a_teaching_group_does_not_share_a_mark(tmp_path):
    enrolment = enrolled(tmp_path, "id,group\n" + "".join(f"{s},Monday\n" for s in "abcdef"), handin("a"))
    assert (enrolment.handins[0].members, len(enrolment.missing)) == ((), 5)
    assert enrolled(tmp_path, "id,group\na,1\nb,1\n", handin("a")).handins[0].members == ("a", "b")


def test_a_moodle_number_is_not_a_student_number(tmp_path):
    from_moodle = handin("Student A_2", name="Student A", lms_ids={"moodle": "2"})
    enrolment = enrolled(tmp_path, 'id,name\n1,"A, Student"\n2,Student B\n', from_moodle)
    assert [each.id for each in enrolment.missing] == ["2"]
    assert "by name alone" in enrolment.warnings[0]


def test_namesakes_are_not_guessed(tmp_path):
    enrolment = enrolled(tmp_path, "id,name\n1,Student A\n2,Student A\n", handin("x", name="Student A"))
    assert len(enrolment.missing) == 2


def test_a_moodle_group_whose_number_is_also_a_students(tmp_path):
    worksheet = "Identifier,Full name,Group\nParticipant 1,A,Red\nParticipant 2,B,Red\nParticipant 7,C,Blue\n"
    enrolment = enrolled(tmp_path, worksheet, handin("Red_7", name="Red", lms_ids={"moodle": "7"}))
    assert enrolment.handins[0].members == ("1", "2")
    assert [each.id for each in enrolment.missing] == ["C_7"]


@pytest.mark.parametrize(
    ("labels", "members"),
    [
        (("1.11", "11.1", "111"), ()),
        (("Team 1", "team-1", "Team 2"), ("a", "b")),
        (("no", "No", "solo"), ()),
        (("b", "a", ""), ("a", "b")),
        (("", "", "A"), ("a", "c")),
        (("b", "", "b"), ("a", "c")),
    ],
)
def test_who_shares_a_mark(tmp_path, labels, members):
    roster = "id,pair\n" + "".join(f"{who},{label}\n" for who, label in zip("abc", labels, strict=True))
    enrolment = enrolled(tmp_path, roster, handin("a"))
    assert enrolment.handins[0].members == members
    assert {absent.id for absent in enrolment.missing} == {"b", "c"} - set(members)


def test_a_team_number_is_not_a_students_number(tmp_path):
    assert enrolled(tmp_path, "id,team\n1,2\n2,\n", handin("1")).handins[0].members == ()


def test_yes_is_not_a_team(tmp_path):
    with pytest.raises(CourseError, match="'Sí' does not say with whom"):
        enrolled(tmp_path, "id,pareja\na,Sí\nb,Sí\n")
