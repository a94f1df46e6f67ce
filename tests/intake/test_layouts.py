from datetime import UTC, datetime

import pytest

from fairmark.intake import limits
from fairmark.model.errors import CourseError
from fairmark.model.files import write_tree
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
    assert list(found.files.items()) == [("a", MAIN), ("b", MAIN), ("c.py", {}), ("empty", {})]
    assert (found.contents["empty"].problem, found.warnings) == (None, "")
    assert "c.py may be a student's work" in str(found.contents["c.py"].problem)


def test_a_stray_that_names_a_student_is_one_of_their_versions(tmp_path):
    files = {f"Student {who}_{n}_assignsubmission_file/main.py": CODE for n, who in enumerate("ABC", 1)}
    strays = {"student-a by mail/main.py": OTHER, "B, Student.zip": zipped(MAIN), "slides/week1.pdf": b""}
    found = found_in(tmp_path, files | {"Student D_4_assignsubmission_file/main.py": CODE} | strays)
    assert [list(own)[1:] for own in found.versions.values()] == [
        ["student-a by mail"],
        ["B, Student.zip"],
        [],
        [],
    ]
    assert found.warnings == "slides belongs to no student, and was not graded."


def test_two_hand_ins_under_one_id_are_versions(tmp_path):
    files = {"a.zip": zipped(MAIN), "a (1).zip": zipped({"main.py": OTHER}), "c (1)/main.py": CODE}
    found = found_in(tmp_path, files | {"b/main.py": CODE, "b.zip": zipped({"main.py": OTHER})})
    assert found.versions == {
        "a": {"a (1).zip": {"main.py": OTHER}, "a.zip": MAIN},
        "b": {"b": MAIN, "b.zip": {"main.py": OTHER}},
        "c (1)": {},
    }
    assert not any(version.superseded for handin in found.handins.values() for version in handin.versions)


CLASS = {f"{student}/main.py": CODE for student in "abc"}
MOODLE = zipped({f"{who}_{n}_assignsubmission_file/main.py": CODE for n, who in enumerate("AB")})


@pytest.mark.parametrize(
    "files",
    [
        {f"Lab 1/{path}": CODE for path in CLASS},
        {f"{section}/{section}-{path}": CODE for path in CLASS for section in ("morning", "evening")},
        {"download.zip": MOODLE, "download (1).zip": MOODLE},
    ],
    ids=["wrapped", "sections", "two downloads"],
)
def test_a_class_is_not_taken_for_a_student(tmp_path, files):
    with pytest.raises(CourseError, match="seems to hold a class"):
        found_in(tmp_path, files, expected_files=["main.py"])


def test_students_with_a_folder_for_each_exercise_are_no_classes(tmp_path):
    files = {f"{student}/{path}": CODE for path in CLASS for student in "xy"}
    assert list(found_in(tmp_path, files, expected_files=["main.py"]).files) == ["x", "y"]


def test_a_class_deep_in_an_archive(tmp_path):
    write_tree(tmp_path, {"all.zip": zipped({f"Lab/Work/{path}": CODE for path in CLASS})})
    assert list(Found(tmp_path / "all.zip", expected_files=["main.py"]).files) == ["a", "b", "c"]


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
    assert "notes.txt belongs to no student" in found.warnings


def test_two_moodle_downloads_merged_are_rivals(tmp_path):
    files = {"A_1_assignsubmission_file/main.py": CODE, "A_1_assignsubmission_file_/main.py": OTHER}
    assert list(found_in(tmp_path, files).versions["A_1"].values()) == [MAIN, {"main.py": OTHER}]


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
    assert found.handins["team_2_1003"].lms_ids == {"canvas": "1003", "canvas_upload": "1003_50006"}
    assert found.files["dstudent_1005"] == MAIN
    assert found.versions["dstudent_1005"] == {"50009_main-2.py": MAIN, "50008_main-1.py": {"main.py": OTHER}}
    assert "Only files are graded" in str(found.contents["C-Student_1004"].problem)


def test_canvas_keeps_combining_marks_in_names(tmp_path):
    names = ["İ".lower(), "छात्रा", "นักเรียน", "student"]
    found = found_in(tmp_path, {f"{name}_10{n}_50{n}_a.zip": zipped(MAIN) for n, name in enumerate(names)})
    assert {handin.name for handin in found.handins.values() if handin.lms_ids} == set(names)


@pytest.mark.parametrize(
    "ids", [("lab_1_1001_a", "lab_1_1002_b"), ("a_2026_12_lab", "b_2026_12_lab"), ("a_101_1_x", "b_102_1_x")]
)
def test_plain_archives_with_numbers_are_not_taken_for_canvas(tmp_path, ids):
    assert tuple(found_in(tmp_path, {f"{name}.zip": zipped(MAIN) for name in ids}).files) == ids


def test_blackboard_offers_each_attempt_with_files(download):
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
    assert found.files == {"student_a": {"my main.py": CODE, "old.py": OTHER}, "student_b": MAIN}
    handin = found.handins["student_a"]
    assert (handin.name, handin.submitted_at) == ("Student A", datetime(2026, 3, 1, 23, 10, 5))
    assert list(found.versions["student_a"])[1:] == [
        "attempt_2026-03-01-23-10-05",
        "attempt_2026-02-27-10-00-00",
    ]


def test_a_receipt_past_the_limit(tmp_path):
    stem = "Lab_a_attempt_2026-03-01-23-10-05"
    found = found_in(tmp_path, {f"{stem}.txt": bytes(5 * limits.MB), f"{stem}_main.py": CODE})
    assert "more than 4 MB" in str(found.contents["a"].problem)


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
    assert found.files == {"a@example.edu+b@example.edu": MAIN, "submission_2": {}}
    pair = found.handins["a@example.edu+b@example.edu"]
    assert (pair.members, pair.lms_ids["sid"]) == (("a@example.edu", "b@example.edu"), "007")
    assert pair.submitted_at == datetime(2026, 3, 1, 23, 10, 5, tzinfo=UTC)
    assert "whose submission_2" in str(found.contents["submission_2"].problem)


def test_a_gradescope_hand_in_that_is_listed_and_absent_is_not_missing(tmp_path):
    metadata = b"submission_1:\n  :history: [&p {':email': a}]\n  :submitters: [*p]\n"
    found = found_in(tmp_path, {"submission_metadata.yml": metadata, "submission_2/main.py": CODE})
    assert "submission_1, which is not in the download" in str(found.contents["a"].problem)


def test_gradescope_metadata_past_the_limits(tmp_path, monkeypatch):
    files = {"submission_metadata.yml": b"[" * 2 * limits.MB, "submission_1/main.py": CODE}
    with pytest.raises(CourseError, match=r"100 deep|nesting depth"):
        found_in(tmp_path, files)
    monkeypatch.setattr(limits, "METADATA_MB", 1)
    with pytest.raises(CourseError, match="limit of 1 MB"):
        found_in(tmp_path, files)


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
    assert found.versions["a"] == {"1_a.py": {"m.py": CODE}, "2_a.py": {"m.py": OTHER}}


def test_a_pattern_passes_over_other_assignments_and_holds_misnamed_work(tmp_path):
    files = {f"{name}/main.py": CODE for name in ("lab1-a", "lab2-a", "lab1_b")}
    found = found_in(tmp_path, files, pattern="lab1-{id}")
    assert (found.versions, found.files["a"]) == ({"a": {}, "lab1_b": {}}, MAIN)
    assert found.contents["lab1_b"].problem


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("lab", "must hold"), ("{id}{name}", "must hold"), ("(?P<id>", "not a regular"), ("x{id}", "No name")],
)
def test_bad_patterns(tmp_path, pattern, cause):
    with pytest.raises(CourseError, match=cause):
        found_in(tmp_path, {"a/main.py": CODE}, pattern=pattern)
