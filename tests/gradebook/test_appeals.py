"""What an instructor decides after the marks are out stays decided, and reaches the platform."""

import csv
import io
import json
import zipfile

import pytest

from harness import checks, fairmark, make_course, records, write_files

RIGHT, HALF = "def one(): return 1\ndef two(): return 2", "def one(): return 1\ndef two(): return 0"
TESTS = "import work\ndef test_one(): assert work.one() == 1\ndef test_two(): assert work.two() == 2"
ROSTER = "id,name,canvas id,section\nrk,R Kay,7001,Mon\nsl,S Lee,7002,Tue\ntm,T Moy,7003,Tue\n"
SETTINGS = 'title = "Lab"\n[policy]\nroster = "../../roster.csv"\n'


class Room:
    def __init__(self, folder):
        files = {
            "graders/lab/assignment.toml": SETTINGS,
            "graders/lab/test_work.py": TESTS,
            "reference/lab/work.py": RIGHT,
            "roster.csv": ROSTER,
            "download/kayr_7001_90001_work.py": RIGHT,
            "download/lees_7002_90002_work.py": HALF,
        }
        self.course = make_course(folder, files)
        self.out = self.course / "out"

    def run(self, *words, status=0, **options):
        done = fairmark(*words, cwd=self.course, **options)
        assert done.returncode == status, done.stdout + done.stderr
        self.printed = done.stdout + done.stderr

    def grade(self, *flags, folder="download"):
        self.run("grade", "lab", folder, "--out", "out", *flags)
        with (self.out / "grades.csv").open(newline="") as sheet:
            self.rows = {row["id"]: row for row in csv.DictReader(sheet)}
        return [row["score"] for row in self.rows.values()]

    def write(self, files):
        write_files(self.course, files)


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def test_replacements_adjustments_and_zeros(room):
    room.write({"graders/lab/assignment.toml": SETTINGS + 'missing = "zero"'})
    room.write({"marks/lab.csv": "id,adjust,reason\nkayr_7001,-0.5,Shared a file\n"})
    assert room.grade() == ["1.5", "1", "0"]
    assert [(row["state"], row["section"]) for row in room.rows.values()][1:] == [
        ("graded", "Tue"),
        ("missing", "Tue"),
    ]
    assert "Shared a file" in (room.out / "students/kayr_7001.html").read_text()

    room.write({"appeal/sl/work.py": RIGHT})
    assert room.grade("--only", "sl", folder="appeal") == ["1.5", "2", "0"]
    assert "replacements" in room.printed and "lees_7002" in room.rows

    room.write({"marks/lab/replacements/sl/work.py": RIGHT})
    with zipfile.ZipFile(room.course / "marks/lab/replacements/tm.zip", "w") as archive:
        archive.writestr("work.py", HALF)
    assert room.grade() == ["1.5", "2", "1"]
    assert "corrected hand-in" in (room.out / "students/lees_7002.html").read_text()

    room.write({"marks/lab/replacements/nobody/work.py": RIGHT})
    room.run("grade", "lab", "download", "--out", "out", status=2)
    assert "no student has the id 'nobody'" in room.printed


def test_void_and_credit(room):
    room.grade()
    room.write({"graders/lab/assignment.toml": SETTINGS + '[checks."*test_one"]\nvoid = "Unclear."'})
    assert room.grade() == ["1", "0", ""]
    assert "Voiding lowered the marks of: lees_7002." in room.printed
    assert ">Voided<" in (room.out / "students/lees_7002.html").read_text()
    room.write({"graders/lab/assignment.toml": SETTINGS + '[checks."*test_two"]\ncredit = "Unclear."'})
    assert room.grade() == ["2", "2", ""]
    assert checks(records(room.out)["lees_7002"])["test_work.py::test_two"]["score"] == 1


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("exports"))
    room.grade()
    return room


def test_feedback_for_canvas(graded):
    graded.run("export", "out", "--for", "canvas-feedback")
    with zipfile.ZipFile(graded.out / "canvas-feedback.zip") as archive:
        numbers = [[part for part in name.split("_") if part.isdigit()] for name in archive.namelist()]
        assert numbers == [["7001", "90001"], ["7002", "90002"]]
        assert b"<b>1</b> / 2" in archive.read(archive.namelist()[1])


BLACKBOARD = "Lab [Total Pts: 10 Score] |5001"
BRIGHTSPACE = "Lab Points Grade <Numeric MaxPoints:10 Weight:5>"
SAKAI = 'Lab,SCORE_GRADE_TYPE\n""\nDisplay ID,ID,Last Name,First Name,grade\n'


@pytest.mark.parametrize(
    ("target", "sheet", "flags", "expected"),
    [
        (
            "blackboard",
            f"Username\tQ [Total Pts: 3] |5\t{BLACKBOARD}\nrk\t3\tNeeds Grading\nsl\t2\t\ntm\t1\t\n".encode(
                "utf-16"
            ),
            (),
            f"Username,{BLACKBOARD}\nrk,10.00\nsl,5.00\n",
        ),
        (
            "brightspace",
            f"Username,{BRIGHTSPACE},Quiz Points Grade,End-of-Line Indicator\n#rk,,3,#\n#sl,,2,#\n#tm,,1,#\n",
            (),
            f"Username,{BRIGHTSPACE},End-of-Line Indicator\n#rk,10.00,#\n#sl,5.00,#\n",
        ),
        (
            "sakai",
            f"{SAKAI}rk,rk,Kay,R,\nsl,sl,Lee,S,\ntm,tm,Moy,T,\n",
            ("--out-of", "10"),
            f"{SAKAI}rk,rk,Kay,R,10.00\nsl,sl,Lee,S,5.00\ntm,tm,Moy,T,\n",
        ),
    ],
    ids=["blackboard", "brightspace", "sakai"],
)
def test_gradebooks(graded, target, sheet, flags, expected):
    graded.write({"book.xls": sheet})
    graded.run("export", "out", "--for", target, "--sheet", "book.xls", "--out", "filled.csv", *flags)
    filled = (graded.course / "filled.csv").read_text(encoding="utf-8-sig")
    assert list(csv.reader(io.StringIO(filled))) == list(csv.reader(io.StringIO(expected)))


def test_classroom_50(room):
    room.write({"graders/lab/assignment.toml": 'title = "Lab"\n[checks."*test_one"]\npoints = 0.5'})
    room.write({"repository/work.py": HALF})
    room.run("check", "lab", "repository", "--out", "own", status=1)
    names = ("CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL")
    room.run("export", "own", "--for", "classroom50", env={name: name.lower() for name in names})
    result = json.loads((room.course / "own/result.json").read_text())
    assert (result["schema"], result["review"]) == ("classroom50/result/v1", "commit_url")
    assert (result["score"], result["max-score"]) == (50, 150)
    assert [(test["passed"], test["score"], test["max-score"]) for test in result["tests"]] == [
        (True, 50, 50),
        (False, 0, 100),
    ]
