from datetime import UTC, datetime

import pytest

from fairmark.errors import CourseError
from fairmark.files import write_tree
from intake.downloads import CODE, OTHER, Found, found_in, notes, zipped

MAIN = {"main.py": CODE}


@pytest.fixture(params=["folder", "zip", "zip in a folder", "wrapper in a zip"])
def download(request, tmp_path):
    """Reads the same files as they may arrive."""

    def read(files, **options):
        if request.param == "folder":
            return found_in(tmp_path, files, **options)
        if request.param == "zip in a folder":
            return found_in(tmp_path, {"download.zip": zipped(files)}, **options)
        prefix = "Lab 1/" if request.param == "wrapper in a zip" else ""
        (tmp_path / "all.zip").write_bytes(zipped({prefix + name: data for name, data in files.items()}))
        return Found(tmp_path / "all.zip", **options)

    return read


def test_plain_class_lists_what_it_cannot_place(tmp_path):
    (tmp_path / "class/empty").mkdir(parents=True)
    found = found_in(tmp_path, {"b.zip": zipped(MAIN), "a/main.py": CODE, "c.py": CODE, ".DS_Store": b""})
    assert list(found.files.items()) == [("a", MAIN), ("b", MAIN), ("empty", {})]
    assert found.contents["empty"].problem is None
    assert found.warnings.startswith("c.py belongs to no student")
    assert "DS_Store" not in found.warnings


def test_rivals_are_graded_only_if_they_agree(tmp_path):
    files = {"a/main.py": CODE, "a.zip": zipped({"a/main.py": CODE})}
    found = found_in(tmp_path, files | {"b/main.py": CODE, "b.zip": zipped({"main.py": OTHER})})
    assert found.files["a"] == MAIN
    assert "different hand-ins" in str(found.contents["b"].problem)
    assert "b has 2 hand-ins: b, b.zip" in found.warnings


def test_a_zipped_class_may_have_a_wrapper_but_a_project_is_no_class(tmp_path):
    write_tree(
        tmp_path,
        {
            "class.zip": zipped({"lab/a/main.py": CODE, "lab/b/main.py": CODE, "lab/b/../../x": CODE}),
            "one.zip": zipped({"a/model/board.py": CODE, "a/docs/notes.txt": CODE}),
        },
    )
    found = Found(tmp_path / "class.zip")
    assert found.files["a"] == MAIN
    assert "outside" in str(found.contents["b"].problem)
    assert list(Found(tmp_path / "one.zip", expected_files=["model/board.py"]).files) == ["a"]


@pytest.mark.parametrize(("name", "cause"), [("all.zip", "damaged"), ("a.py", "not a folder or an archive")])
def test_a_download_that_cannot_be_read(tmp_path, name, cause):
    (tmp_path / name).write_bytes(CODE)
    with pytest.raises(CourseError, match=cause):
        Found(tmp_path / name)


def test_moodle_in_every_form(download):
    found = download(
        {
            "Student A_1001_assignsubmission_file/main.py": CODE,
            "Student B_1002_assignsubmission_file_/lab.zip": zipped(MAIN),
            "Estudiante Ñ_1003_assignsubmission_file_main.py": CODE,
            "Participante_1004_assignsubmission_file/main.py": CODE,
            "Participante_1005_assignsubmission_file/main.py": CODE,
            "Team A_77_assignsubmission_file/main.py": CODE,
            "Default group_assignsubmission_file/main.py": CODE,
            "Student A_1001_assignsubmission_onlinetext/onlinetext.html": b"<p>Hello</p>",
            "notes.txt": b"",
        }
    )
    assert found.layout == "Moodle download"
    assert list(found.files.values()) == [MAIN] * 7
    handin = found.handins["Estudiante Ñ_1003"]
    assert (handin.name, handin.lms_ids) == ("Estudiante Ñ", {"moodle": "1003"})
    assert "Only files are graded" in notes(found.contents["Student A_1001"])
    assert "onlinetext" in found.warnings
    assert "notes.txt belongs to no student" in found.warnings


def test_two_moodle_downloads_merged_are_rivals(tmp_path):
    files = {"A_1_assignsubmission_file/main.py": CODE, "A_1_assignsubmission_file_/main.py": OTHER}
    assert found_in(tmp_path, files).contents["A_1"].problem


def test_canvas(download):
    uuid = "0a1b2c3d-0000-1111-2222-333344445555"
    found = download(
        {
            "astudent_LATE_1001_50002_Main-1.java": CODE,
            f"bstudent_1002_50003_main-{uuid}.py": b"import my_tools\n",
            "bstudent_1002_50004_my_tools-2.py": CODE,
            "bstudent_1002_50005_part-1.py": CODE,
            "team_2_1003_50006_01_intro.py": CODE,
            "LATE_anon_Ab3xZ_50007_work-1.zip": zipped(MAIN),
            "C-Student_1004_link.html": b"",
            "dstudent_1005_50008_main-1.py": OTHER,
            "dstudent_1005_50009_main-2.py": CODE,
        },
        expected_files=["main.py"],
    )
    assert {student: list(files) for student, files in found.files.items()} == {
        "anon_Ab3xZ": ["main.py"],
        "astudent_1001": ["Main.java"],
        "bstudent_1002": ["main.py", "my_tools.py", "part-1.py"],
        "C-Student_1004": [],
        "dstudent_1005": ["main.py"],
        "team_2_1003": ["01_intro.py"],
    }
    assert [handin.id for handin in found.handins.values() if handin.late] == ["anon_Ab3xZ", "astudent_1001"]
    assert found.handins["team_2_1003"].lms_ids == {"canvas": "1003"}
    assert found.files["dstudent_1005"] == MAIN
    assert "dstudent_1005 has two uploads of main.py" in found.warnings


@pytest.mark.parametrize(
    "ids", [("lab_1_1001_a", "lab_1_1002_b"), ("a_2026_12_lab", "b_2026_12_lab"), ("a_101_1_x", "b_102_1_x")]
)
def test_plain_archives_with_numbers_are_not_taken_for_canvas(tmp_path, ids):
    assert tuple(found_in(tmp_path, {f"{name}.zip": zipped(MAIN) for name in ids}).files) == ids


def test_blackboard_takes_the_latest_attempt_with_files(download):
    stem = "Lab_1_student_a_attempt_2026-03-01-23-10-05"
    receipt = (
        "Name: Student A (student_a)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n"
        f"\tOriginal filename: my main.py\r\n\tFilename: {stem}_my20main.py\r\n"
    )
    found = download(
        {
            "Lab_1_student_a_attempt_2026-02-27-10-00-00_old.py": OTHER,
            f"{stem}.txt": receipt.encode(),
            f"{stem}_my20main.py": CODE,
            "Lab_1_student_a_attempt_2026-03-05-09-00-00.txt": b"Name: Student A (student_a)\n",
            "Lab_1_student_b_intento_2026-03-01-08-00-00_lab.zip": zipped(MAIN),
        }
    )
    assert found.files == {"student_a": {"my main.py": CODE}, "student_b": MAIN}
    handin = found.handins["student_a"]
    assert (handin.name, handin.submitted_at) == ("Student A", datetime(2026, 3, 1, 23, 10, 5))
    assert "2026-02-27 10:00:00" in found.warnings


METADATA = b"""
submission_1:
  :submitters:
  - {":name": Student A, ":sid": 007, ":email": a@example.edu}
  - :name: Student B
    :sid:
    :email: b@example.edu
  :created_at: 2026-03-01 15:10:05.000000000 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {score: 1}
submission_2:
  :submitters:
submission_3:
  :submitters: []
"""


def test_gradescope(download):
    files = {f"submission_{number}/main.py": CODE for number in (1, 2)}
    found = download(files | {"submission_metadata.yml": METADATA})
    assert found.files == {"a@example.edu+b@example.edu": MAIN, "submission_2": MAIN}
    pair = found.handins["a@example.edu+b@example.edu"]
    assert (pair.members, pair.lms_ids["sid"]) == (("a@example.edu", "b@example.edu"), "007")
    assert pair.submitted_at == datetime(2026, 3, 1, 23, 10, 5, tzinfo=UTC)
    assert "whose submission_2" in found.warnings
    assert "submission_3, which is not in the download" in found.warnings


def test_damaged_gradescope_metadata(tmp_path):
    with pytest.raises(CourseError, match="Download the export again"):
        found_in(tmp_path, {"submission_metadata.yml": b"a: [", "submission_1/main.py": CODE})


@pytest.mark.parametrize(
    ("pattern", "files"),
    [
        ("lab1-{id}", {"lab1-student-a/main.py": CODE}),
        ("lab1-{id}", {"LAB1-student-a.tar.gz": zipped(MAIN)}),
        ("{file} - {id}.py", {"main - student-a.py": CODE}),
        ("{id}_{file}", {"student-a_main.py": CODE}),
        ("*_{id}.py", {"week3_student-a.py": CODE}),
        (r"\d+-(?P<id>.+)", {"17-student-a/main.py": CODE}),
    ],
)
def test_patterns(tmp_path, pattern, files):
    found = found_in(tmp_path, files | {"readme": b""}, pattern=pattern, expected_files=["main.py"])
    assert found.files == {"student-a": MAIN}
    assert "readme belongs to no student" in found.warnings


def test_a_pattern_reports_two_files_of_one_name(tmp_path):
    found = found_in(
        tmp_path, {"1_a.py": CODE, "2_a.py": OTHER}, pattern="*_{id}.py", expected_files=["m.py"]
    )
    assert found.contents["a"].problem
    assert "1_a.py, 2_a.py" in found.warnings


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("lab", "must hold"), ("{id}{name}", "must hold"), ("(?P<id>", "not a regular"), ("x{id}", "No name")],
)
def test_bad_patterns(tmp_path, pattern, cause):
    with pytest.raises(CourseError, match=cause):
        found_in(tmp_path, {"a/main.py": CODE}, pattern=pattern)
