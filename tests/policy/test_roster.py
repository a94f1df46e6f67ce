import io

import openpyxl
import pytest

from fairmark.model.errors import CourseError
from policy.policies import doubts_of, handin, policy_in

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
    assert (pair.id, pair.members, absent.id, enrolment.warnings) == ("A", ("a", "b"), "c", ())
    # Two lone capitals do not tell Mac Roman from Windows-1252.
    if way != "macintosh":
        assert (pair.name, absent.name) == ("Estudiante Ñ, Student B", "Student É")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman", "cp850"])
def test_accents_survive_each_encoding(tmp_path, encoding):
    names = ["José Ejemplo", "María Muñeco", "Ángel Número", "Núria Anònima", "Zoë Günstig"]
    roster = "id,name\n" + "".join(f"{number},{name}\n" for number, name in enumerate(names))
    assert [each.name for each in enrolled(tmp_path, roster.encode(encoding)).missing] == names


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
        ("id,name\na,A\nb,B\0C\n", "row 3: it holds a NUL"),
        ("id,name\na,A\0B\n", "row 2: it holds a NUL"),
        ("id,name\na,A\nname,id\nB,b\n", "row 3: it is a header"),
        ("id,team\na,#REF!\nb,#REF!\n", "row 2, column 'team': its formula failed"),
        ("id,partner\na,z\nb,\n", "row 2, column 'partner': 'z' is not one student"),
        ("id,partner\na,b\nb,c\nc,b\n", "row 3, column 'partner': a names b"),
        ("id,partner\na,b\nb,solo\n", "row 3, column 'partner': a names b"),
        ("id,lab 1 team,lab 2 team\na,1,1\nb,1,2\n", "other teams than 'lab 1 team'"),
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


def test_a_stranger_may_be_a_student_who_is_missing(tmp_path):
    handins = handin("a"), handin("z")
    assert doubts_of(policy_in(tmp_path, roster=ROSTER), *handins) == {"z": [{"c": 8, "unlisted": 8}]}
    for answer, missing in (("unlisted", ["c"]), ("C", [])):
        policy = policy_in(tmp_path, roster=ROSTER, marks=f"id,use\nz,{answer}\n")
        assert doubts_of(policy, *handins) == {}
        enrolment = policy.enrol(handins)
        assert [each.id for each in enrolment.missing] == missing
        assert answer in policy.own_answers(enrolment.handins[1])


def test_a_stranger_in_a_full_class_is_graded_and_reported(tmp_path):
    enrolment = enrolled(tmp_path, ROSTER, *map(handin, "acz"))
    assert [each.id for each in enrolment.handins] == ["a", "c", "z"]
    assert enrolment.warnings == ("Graded, but not found in roster.csv: z.",)


def test_a_roster_that_fits_nobody_stops_the_run(tmp_path):
    with pytest.raises(CourseError, match="does not fit the download"):
        enrolled(tmp_path, "id\n" + "\n".join("123456"), *map(handin, "abcdef"))


def test_partners_who_both_hand_in_have_rival_versions(tmp_path):
    [pair] = enrolled(tmp_path, ROSTER, handin("a"), handin("b")).handins
    assert (pair.members, [version.label for version in pair.versions]) == (("a", "b"), ["a", "b"])
    apart = policy_in(tmp_path, roster=ROSTER, marks="id,use\nb,alone\n").enrol([handin("a"), handin("b")])
    assert [(each.members, each.versions) for each in apart.handins] == [((), ())] * 2


def test_two_hand_ins_of_one_student_are_rival_versions(tmp_path):
    [one] = enrolled(tmp_path, "id,login\n1,a\n", handin("1"), handin("a")).handins
    assert [version.label for version in one.versions] == ["1", "a"]


def test_a_student_in_two_teams_hand_ins_holds_both(tmp_path):
    handins = handin("x", members=("a", "b")), handin("y", members=("a", "c"))
    assert list(doubts_of(policy_in(tmp_path, roster="id\na\nb\nc\n"), *handins)) == ["x", "y"]


def teams_of(tmp_path, header, rows, authors, marks=""):
    """Who shares a mark, and whose hand-ins are in doubt. The students are a, b, c and so on."""
    roster = f"id,{header}\n" + "".join(f"{chr(97 + number)},{row}\n" for number, row in enumerate(rows))
    policy, handins = policy_in(tmp_path, roster=roster, marks=marks), list(map(handin, authors))
    shares = ["".join(each.members) or each.id for each in policy.enrol(handins).handins]
    return " ".join(shares), "".join(doubts_of(policy, *handins))


@pytest.mark.parametrize(
    "label", ["TBD", "No team", "not assigned", "Unassigned", "<team name>", "Sin equipo", "none yet", "N.A."]
)
def test_a_placeholder_joins_nobody(tmp_path, label):
    assert teams_of(tmp_path, "team", [label, label], "a") == ("a", "")


RESTARTED = [f"{day},{team}" for day in ("Mon", "Tue") for team in "1122"]


@pytest.mark.parametrize(
    ("header", "rows", "authors", "expected"),
    [
        ("Team Name", ["Otters", "Otters", "Voles"], "a", ("ab", "")),
        ("Project team,Team no.", ["Otters,1", "Otters,1"], "a", ("ab", "")),
        ("Team project", ["10", "10"], "a", ("a", "")),
        ("partner", ["b", "", "none"], "a", ("ab", "")),
        ("Partner 1,Partner 2", ["b,c", "a,c", ","], "c", ("abc", "")),
        ("name,pair", ["Ana Example,Ben Sample", "Ben Sample,Ana Example"], "b", ("ab", "")),
        ("name,teammates", ["Ana Example,Ben and Cy", "Ben Sample,", "Cy Model,"], "a", ("abc", "")),
        ("team", ["1", "1", "2", "2", "ask Eva", "ask Eva"], "ace", ("ab cd ef", "e")),
        ("team", ["0", "0"], "a", ("ab", "a")),
        ("team", [*"1122", *"9" * 6], "ae", ("ab efghij", "e")),
        ("team", [*"111111222222"], "ag", ("abcdef ghijkl", "")),
        ("group", [*"111111222222"], "ag", ("abcdef ghijkl", "ag")),
        ("group", [*"1111"], "abc", ("a b c", "")),
        ("group", [*"111"], "ab", ("abc", "a")),
        ("team", [*"11223344"], "abcdefg", ("a b c d e f gh", "g")),
        ("section,team", RESTARTED, "ace", ("ab cd ef", "")),
        ("group,team", RESTARTED, "aceg", ("ab cd ef gh", "")),
        ("section,team", RESTARTED, "a", ("abef", "a")),
        ("section,team", ["Mon,1", "Tue,1"], "a", ("ab", "")),
    ],
)
def test_teams_are_taken_as_far_as_the_hand_ins_bear_them_out(tmp_path, header, rows, authors, expected):
    assert teams_of(tmp_path, header, rows, authors) == expected


@pytest.mark.parametrize(
    ("rows", "answer", "shares"),
    [
        (RESTARTED, "mon", "ab"),
        (RESTARTED, "team", "abef"),
        ([",0", ",0"], "alone", "a"),
        ([",0", ",0"], "team", "ab"),
    ],
)
def test_an_answer_settles_a_team(tmp_path, rows, answer, shares):
    assert teams_of(tmp_path, "section,team", rows, "a", f"id,use\na,{answer}\n") == (shares, "")


@pytest.mark.parametrize(
    ("roster", "missing"),
    [
        ("id,last name,first name,section\n1001,Example,Ana,A\n1002,Sample,Ben,A\n", ["1002"]),
        ("Student,ID,Section\nAna Example,1001,A\n", []),
        ("last name,first name,id\nExample,Ana,1001\nSum,Ben,2\nCount,,1003\nTotal,,3\n", ["1003", "2"]),
        ("id,name\n1001,Ana\nsum,Sam Um\nTotal,2 students\n", ["sum"]),
        (
            "Student,ID,SIS Login ID,Section,Lab (5)\n,,,,Manual Posting\n  Points Possible,,,,10\n"
            'A,7,1001,1,\nB,8,b,1,\n"Student, Test",9,f00d,1,\n',
            ["b"],
        ),
    ],
)
def test_every_student_of_a_list_is_found_and_nobody_else(tmp_path, roster, missing):
    enrolment = enrolled(tmp_path, roster, handin("1001"))
    assert ([each.id for each in enrolment.missing], enrolment.warnings) == (missing, ())


def test_a_student_above_the_header_is_not_a_title(tmp_path):
    with pytest.raises(CourseError, match="row 1: 'a' is above the header"):
        enrolled(tmp_path, "a,A\nid,name\nz,Z\n", handin("a"))


def test_a_teaching_group_does_not_share_a_mark(tmp_path):
    enrolment = enrolled(tmp_path, "id,group\n" + "".join(f"{s},Monday\n" for s in "abcdef"), handin("a"))
    assert (enrolment.handins[0].members, len(enrolment.missing)) == ((), 5)
    assert enrolled(tmp_path, "id,group\na,1\nb,1\n", handin("a")).handins[0].members == ("a", "b")


def test_a_moodle_number_is_not_a_student_number(tmp_path):
    from_moodle = handin("Student A_2", name="Student A", lms_ids={"moodle": "2"})
    enrolment = enrolled(tmp_path, 'id,name\n1,"A, Student"\n2,Student B\n', from_moodle)
    assert [each.id for each in enrolment.missing] == ["2"]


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
        (("Team 01", "1", "10"), ("a", "b")),
        (("NaN", "NaN", "1"), ()),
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


def test_a_name_in_an_encoding_that_was_misread_still_finds_its_number(tmp_path):
    names = {"1": "José García", "2": "Iñaki Muñoz"}
    rows = "".join(f"Participant {number},{name}\n" for number, name in names.items())
    policy = policy_in(tmp_path, roster=f"Identifier,Full name\n{rows}".encode("mac_roman"))
    enrolment = policy.enrol([handin(f"{n}_{k}", name=n, lms_ids={"moodle": k}) for k, n in names.items()])
    assert not enrolment.missing and not enrolment.warnings


def test_the_same_number_under_another_name_is_asked_about(tmp_path):
    policy = policy_in(tmp_path, roster="Identifier,Full name\nParticipant 1,Robert Hale\n")
    [[answers]] = doubts_of(policy, handin("Bo Li_1", name="Bo Li", lms_ids={"moodle": "1"})).values()
    assert list(answers) == ["1", "unlisted"]


@pytest.mark.parametrize(("strangers", "asked"), [(8, 8), (30, 0)])
def test_many_strangers_are_asked_about_unless_they_are_another_section(tmp_path, strangers, asked):
    ids = [str(number) for number in range(1000, 1040)]
    policy = policy_in(tmp_path, roster="id\n" + "\n".join(ids))
    unknown = [f"{'x' * number}z" for number in range(strangers)]
    assert len(doubts_of(policy, *map(handin, [*ids[8:], *unknown]))) == asked


def test_a_folder_that_a_pair_named_goes_to_both(tmp_path):
    policy = policy_in(tmp_path, roster="id\nana\nben\ncai\n", marks="id,use\nana_ben,ana; ben\n")
    handins = [handin("ana_ben"), handin("cai")]
    assert not doubts_of(policy, *handins)
    enrolment = policy.enrol(handins)
    assert [each.members for each in enrolment.handins] == [("ana", "ben"), ()] and not enrolment.missing


@pytest.mark.parametrize("label", ["free agent", "Individual project", "auditing", "on my own", "ask TA"])
def test_a_placeholder_among_named_teams_is_asked_about(tmp_path, label):
    policy = policy_in(tmp_path, roster=f"id,team\na,{label}\nb,{label}\nc,Red\nd,Red\ne,Blue\nf,Blue\n")
    assert doubts_of(policy, handin("a"), handin("c")) == {"a": [{"team": 8, "alone": 8}]}
