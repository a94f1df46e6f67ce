"""Platforms that keep every upload, or put the instructor's files beside the student's."""

from datetime import UTC, datetime

import pytest

from fairmark.model.errors import CourseError
from fairmark.model.files import write_tree
from intake.downloads import CODE, OTHER, Found, found_in, zipped

MAIN = {"main.py": CODE}


def offered(tmp_path, *attempts):
    """Of attempts on the 1st, 2nd...: each version's day, files, and whether it is superseded."""
    files = {
        f"Lab_a_attempt_2026-03-0{day}-10-00-00_{name}": data
        for day, attempt in enumerate(attempts, 1)
        for name, data in attempt.items()
    }
    found = found_in(tmp_path, files)
    handin = found.handins["a"]
    versions = [(v.submitted_at.day, found.versions["a"][v.label], v.superseded) for v in handin.versions]
    return versions or [(handin.submitted_at.day, found.files["a"], False)]


def test_an_attempt_that_replaces_all_the_code_supersedes(tmp_path):
    old, new = {"main.py": OTHER}, {"lab/main.py": CODE, "lab/tools.py": CODE}
    assert offered(tmp_path, old, {"lab.zip": zipped(new)}) == [(2, new, False), (1, old, True)]


def test_the_same_work_again_keeps_its_first_time(tmp_path):
    assert offered(tmp_path, MAIN, MAIN) == [(1, MAIN, False)]


def test_a_mended_file_takes_its_place_in_the_earlier_project(tmp_path):
    old = {"lab/main.py": OTHER, "lab/tools.py": CODE}
    new = {"main.py": CODE, "more.py": CODE}
    together = {"lab/main.py": CODE, "lab/more.py": CODE, "lab/tools.py": CODE}
    assert offered(tmp_path, {"lab.zip": zipped(old)}, new) == [
        (2, together, False),
        (2, new, False),
        (1, old, False),
    ]


def test_a_forgotten_report_leaves_the_code_in_force(tmp_path):
    report = {"report.pdf": b"%PDF"}
    assert offered(tmp_path, MAIN, report) == [(2, MAIN | report, False), (1, MAIN, True)]


def test_data_from_an_earlier_attempt_is_offered_with_the_new_code(tmp_path):
    old = {"main.py": OTHER, "words.txt": b"a"}
    assert offered(tmp_path, old, MAIN) == [(2, MAIN, False), (2, old | MAIN, False), (1, old, True)]


def test_a_damaged_attempt_replaces_nothing(tmp_path):
    assert offered(tmp_path / "last", MAIN, {"lab.zip": b"cut"}) == [(2, {}, False), (1, MAIN, False)]
    assert offered(tmp_path / "first", {"lab.zip": b"cut"}, MAIN) == [(2, MAIN, False), (1, {}, True)]


def test_brightspace(tmp_path):
    files = {
        "index.html": b"",
        "1001-500 - Student A - Mar 1, 2026 910 AM/main.py": OTHER,
        "1001-500 - Student A - Mar 1, 2026 1105 AM/main.py": CODE,
        "1002-500 - b01 - Student B-C- 1 March, 2026 1205 AM - main.py": CODE,
        "1002-500 - b01 - Student B-C- 1 March, 2026 1205 AM - my - notes.txt": b"",
        "1003-500 - Student D - 1 de marzo de 2026 2310/lab.zip": zipped(MAIN),
        "1004-500 - Student E - 1 févr. 2026 910/main.py": CODE,
        "1004-500 - Student E - 2 févr. 2026 910/main.py": OTHER,
    }
    found = found_in(tmp_path, files)
    first, second, third, fourth = found.handins.values()
    assert (found.layout, found.warnings) == ("Brightspace download", "")
    assert (first.id, first.name, found.files[first.id]) == ("Student A_1001", "Student A", MAIN)
    assert [(v.label, v.superseded) for v in first.versions] == [
        ("Mar 1, 2026 1105 AM", False),
        ("Mar 1, 2026 910 AM", True),
    ]
    assert (second.name, second.lms_ids["username"]) == ("Student B-C", "b01")
    assert list(found.files[second.id]) == ["main.py", "my - notes.txt"]
    assert [h.submitted_at for h in (second, third)] == [
        datetime(2026, 3, 1, 0, 5),
        datetime(2026, 3, 1, 23, 10),
    ]
    assert [(v.submitted_at, v.superseded) for v in fourth.versions] == [(None, False)] * 2


def test_sakai(tmp_path):
    submitted, group = "Submission attachment(s)", "Team 1 (0a1b2c3d-0000-1111-2222-333344445555)"
    files = {
        "grades.csv": b"",
        f"A, Student(a)/{submitted}/main.py": CODE,
        "A, Student(a)/Feedback Attachment(s)/main.py": OTHER,
        "A, Student(a)/timestamp.txt": b"2026-03-01T19:00:00.120Z",
        f"Absent, Student(b)/{submitted}/": b"",
        "Absent, Student(b)/Feedback Attachment(s)/main.py": OTHER,
        f"Draft, Student(c)/{submitted}/main.py": CODE,
        "Text, Student(d)/timestamp.txt": b"",
        f"{group}/{submitted}/main.py": CODE,
        f"{group}/timestamp.txt": b"20260301190000120",
    }
    write_tree(tmp_path, {"all.zip": zipped({f"Lab 1/{name}": data for name, data in files.items()})})
    found = Found(tmp_path / "all.zip")
    assert (found.files, found.warnings) == ({"Team 1": MAIN, "a": MAIN, "c": {}, "d": {}}, "")
    assert {found.handins[who].submitted_at for who in ("a", "Team 1")} == {
        datetime(2026, 3, 1, 19, tzinfo=UTC)
    }
    assert found.handins["a"].name == "Student A"
    assert "draft" in str(found.contents["c"].problem)
    assert "Only files" in str(found.contents["d"].problem)


def test_sakai_without_folders(tmp_path):
    files = {"A, S(a)_Submission attachment(s)_main.py": CODE, "A, S(a)_Feedback Attachment(s)main.py": OTHER}
    assert found_in(tmp_path, files).files == {"a": MAIN}


def test_sakai_in_another_language_never_grades_the_instructors_files(tmp_path):
    files = {"A, S(a)/timestamp.txt": b"", "A, S(a)/Envío/main.py": CODE}
    assert found_in(tmp_path, files).files == {"a": MAIN}
    with pytest.raises(CourseError, match="Sakai"):
        found_in(tmp_path, {"A, S(a)/Corrección/main.py": OTHER})


def test_ilias(tmp_path):
    files = {
        "A_Student_student_a_101/main.py": OTHER,
        "A_Student_student_a_101/main (2).py": CODE,
        "A_Student_student_a_101/part (2).py": CODE,
        "B_Student_b_102/Verspaetete Abgabe - main.py": CODE,
        "C_Student_c_103/main.py": OTHER,
        "C_Student_c_103/Late Submission - main (2).py": CODE,
        "Team 7/D_Student_d_104/main.py": CODE,
        "Team 7/E_Student_e_105/tools.py": CODE,
        "Team 8/F_Student_f_106/main.py": CODE,
        "Team 8/G_Student_g_107/main.py": OTHER,
    }
    write_tree(tmp_path, {"all.zip": zipped({f"Lab/Submissions/{n}": data for n, data in files.items()})})
    found = Found(tmp_path / "all.zip")
    assert list(found.files.values()) == [
        MAIN | {"part (2).py": CODE},
        MAIN,
        MAIN,
        MAIN | {"tools.py": CODE},
        MAIN,
    ]
    first, second, third, team, rivals = found.handins.values()
    assert (first.name, first.lms_ids["username"], team.members) == ("Student A", "student_a", ("d", "e"))
    assert [handin.late for handin in (first, second, third)] == [False, True, True]
    assert [(v.late, v.superseded) for v in third.versions] == [(True, False), (False, True)]
    assert (team.versions, [v.superseded for v in rivals.versions]) == ((), [False, False])
    assert list(found.versions["Team 8"].values()) == [MAIN, {"main.py": OTHER}]


def test_ilias_late_words_in_any_language_but_not_a_students_own_prefix(tmp_path):
    names = ["Te laat ingeleverd - main.py", "Lab 1 - main.py", "Student - main.py"]
    files = {f"Submissions/A_Student_s{n}_10{n}/{name}": CODE for n, name in enumerate(names)}
    found = found_in(tmp_path, files, expected_files=["main.py"])
    assert [handin.late for handin in found.handins.values()] == [True, False, False]
    assert found.files["A_Student_s0_100"] == MAIN
