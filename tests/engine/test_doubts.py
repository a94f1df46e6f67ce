"""A mark that rests on a guess is held, the instructor is asked, and the answer settles it."""

import csv
import shutil
import zipfile

from harness import checks, fairmark, make_course, records, write_files

RIGHT = "def area(w, h):\n    return w * h\ndef rim(w, h):\n    return 2 * (w + h)\n"
HALF = RIGHT.replace("w * h", "w + h")
TESTS = """
    from shapes import area, rim
    def test_area(): assert area(2, 3) == 6
    def test_rim(): assert rim(2, 3) == 10
"""
LATE_RULE = '[policy]\ndeadline = 2026-05-04T12:00:00\ntimezone = "UTC"\nlate.zero_after = 1\n'


class Room:
    def __init__(self, folder, settings="", tests=TESTS, reference=RIGHT):
        self.course = make_course(
            folder,
            {
                "graders/shapes/assignment.toml": f'title = "Shapes"\n{settings}',
                "graders/shapes/test_shapes.py": tests,
                "reference/shapes/shapes.py": reference,
            },
        )
        self.handins, self.out = folder / "class", folder / "out"
        self.sheet = self.course / "marks/shapes.csv"

    def run(self, *flags):
        return fairmark("grade", "shapes", self.handins, "--course", self.course, "--out", self.out, *flags)

    def grade(self, *flags):
        done = self.run(*flags)
        assert done.returncode == 0, done.stdout + done.stderr
        self.printed, self.records = done.stdout, records(self.out)
        return {name: (record["state"], record["score"]) for name, record in self.records.items()}

    def answers(self, student):
        [doubt] = self.records[student]["doubts"]
        return {answer["answer"]: answer["score"] for answer in doubt["answers"]}

    def type(self, text):
        write_files(self.course, {"marks/shapes.csv": text})


def column(path, heading):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return {row["id"]: row[heading] for row in csv.DictReader(sheet)}


def test_rival_copies_and_work_that_was_not_found(tmp_path):
    room = Room(tmp_path)
    files = {
        "differ/v1/shapes.py": HALF,
        "differ/v2/shapes.py": RIGHT,
        "alike/v1/shapes.py": RIGHT,
        "alike/v2/shapes.py": RIGHT + "# Tidied.\n",
        "essay/answer.docx": "words",
        "photo/screen.png": "pixels",
        "wrong/shapes.py": "def area(w, h): pass\ndef rim(w, h): pass\n",
    }
    write_files(room.handins, files)
    marks = room.grade()
    assert [name for name, (state, _) in marks.items() if state == "provisional"] == [
        "differ",
        "essay",
        "photo",
    ]
    assert (marks["alike"], marks["wrong"]) == (("graded", 2), ("graded", 0))
    assert room.answers("differ") == {"v1/": 1, "v2/": 2}
    assert room.printed.index("? differ: Which copy is the work?") < room.printed.index("alike")
    assert "answer.docx" in room.printed and "'v2/' (gives 2)" in room.printed
    assert "Which copy is the work?" in (room.out / "index.html").read_text()
    assert "Which copy" not in (room.out / "students/differ.html").read_text()
    assert column(room.out / "grades.csv", "score")["differ"] == ""
    assert column(room.sheet, "use") == {"differ": "?", "essay": "?", "photo": "?"}

    room.type("id,use\ndiffer,V1\nessay,zero\nphoto,missing\n")
    marks = room.grade()
    assert [marks[name] for name in ("differ", "essay", "photo")] == [
        ("graded", 1),
        ("graded", 0),
        ("missing", None),
    ]
    assert not any(record["doubts"] for record in room.records.values())

    room.type("id,use\ndiffer,v3/\n")
    refused = room.run()
    assert refused.returncode == 2 and "v3/" in refused.stderr and "v2/" in refused.stderr
    assert records(room.out) == room.records


def test_attempts(tmp_path):
    room = Room(tmp_path, LATE_RULE)
    room.handins = tmp_path / "download.zip"
    attempts = {
        "improved": [("04-09", HALF), ("04-10", RIGHT)],
        "worsened": [("04-09", RIGHT), ("04-10", HALF)],
        "again": [("04-09", RIGHT), ("09-09", RIGHT + "# Tidied.\n")],
    }
    with zipfile.ZipFile(room.handins, "w") as download:
        for name, uploads in attempts.items():
            for moment, code in uploads:
                download.writestr(f"Shapes_{name}_attempt_2026-05-{moment}-00-00_shapes.py", code)
    marks = room.grade()
    assert (marks["improved"], marks["worsened"]) == (("graded", 2), ("graded", 1))
    assert marks["again"][0] == "provisional" and "came on time" in room.printed
    [in_time] = [answer for answer, score in room.answers("again").items() if score == 2]
    room.type(f"id,use\nagain,{in_time}\n")
    assert room.grade()["again"] == ("graded", 2)
    assert not room.records["again"]["late"]


def test_a_typed_mark_does_not_pass_to_other_work(tmp_path):
    room = Room(tmp_path)
    write_files(room.handins, {f"{name}/shapes.py": HALF for name in ("kept", "dropped", "same", "retyped")})
    room.type("id,total\nkept,0.5\ndropped,0.5\nsame,2\nretyped,0.5\n")
    assert set(room.grade().values()) == {("graded", 0.5), ("graded", 2)}

    shutil.rmtree(room.out)
    write_files(room.handins, {f"{name}/shapes.py": RIGHT for name in ("kept", "dropped", "same", "retyped")})
    assert room.grade()["same"] == ("graded", 2)
    (keep, if_kept), (drop, if_dropped) = room.answers("kept").items()
    assert (if_kept, if_dropped) == (0.5, 2)

    room.type(f"id,total,use\nkept,0.5,{keep}\ndropped,0.5,{drop}\nretyped,1.5,\n")
    marks = room.grade()
    assert [marks[name] for name in ("kept", "dropped", "retyped")] == [("graded", n) for n in (0.5, 2, 1.5)]

    write_files(room.handins, {"kept/shapes.py": RIGHT + "# Once more.\n"})
    assert room.grade()["kept"][0] == "provisional"


def test_some_of_the_checks_give_no_final_mark(tmp_path):
    room = Room(tmp_path)
    write_files(room.handins, {"a/shapes.py": HALF})
    assert room.grade("-k", "rim") == {"a": ("provisional", 1)}
    assert column(room.out / "grades.csv", "score") == {"a": ""}
    assert not room.sheet.exists()


def test_salvage_costs_its_penalty_once(tmp_path):
    room = Room(tmp_path, "[salvage]\npenalty = 0.5\n")
    slips = RIGHT + "def one()\n    pass\ndef two(:\n    pass\n"
    write_files(room.handins, {"clean/shapes.py": RIGHT, "slips/shapes.py": slips})
    assert room.grade() == {"clean": ("graded", 2), "slips": ("graded", 1.5)}


def test_a_failure_that_plain_pytest_does_not_see_is_a_doubt(tmp_path):
    tests = """
        import re
        from shapes import corners
        def test_letters(): assert re.fullmatch("ab", corners())
        def test_count(): assert len(corners()) == 2
    """
    room = Room(tmp_path, tests=tests, reference="def corners(): return 'ab'")
    subclass = "class Name(str): pass\ndef corners(): return Name('ab')"
    files = {
        "a/shapes.py": subclass,
        "b/shapes.py": subclass,
        "wrong/shapes.py": subclass.replace("ab", "ba"),
    }
    write_files(room.handins, files)
    assert room.grade() == {"a": ("provisional", 1), "b": ("provisional", 1), "wrong": ("graded", 1)}
    assert room.answers("a") == {"pass": 2, "fail": 1}
    assert checks(room.records["a"])["test_shapes.py::test_letters"]["status"] == "pending"
    room.type("id,use\na,pass\nb,fail\n")
    assert room.grade() == {"a": ("graded", 2), "b": ("graded", 1), "wrong": ("graded", 1)}


def test_teammates_who_hand_in_different_work(tmp_path):
    room = Room(tmp_path)
    roster = write_files(tmp_path, {"roster.csv": "id,team\na,red\nb,red\nc,blue\nd,blue\ne,tan\nf,tan\n"})
    write_files(room.handins, {f"{name}/shapes.py": HALF if name == "a" else RIGHT for name in "abce"})
    [held] = [
        n for n, (state, _) in room.grade("--roster", roster / "roster.csv").items() if state != "graded"
    ]
    assert room.answers(held) == {"a": 1, "b": 2, "alone": None}
    room.type(f"id,use\n{held},alone\n")
    marks = room.grade("--roster", roster / "roster.csv")
    assert (marks["a"], marks["b"]) == (("graded", 1), ("graded", 2))


def test_what_a_person_typed_hides_no_other_doubt(tmp_path):
    room = Room(tmp_path, f"[manual.report]\npoints = 2\n{LATE_RULE}")
    files = {
        "essay/report.pdf": "words",
        "untimed/shapes.py": HALF,
        "went_on/lab/shapes.py": HALF,
        "went_on/lab - Copy/shapes.py": RIGHT,
        "kept_a_copy/shapes.py": RIGHT,
        "kept_a_copy/shapes copy.py": HALF,
        "broke_it/shapes.py": HALF,
        "broke_it/old/shapes.py": RIGHT,
        "exported/shapes.py": "%PDF-1.4",
        "pointer/shapes.py": "version https://git-lfs.github.com/spec/v1",
        "pasted/shapes.py": "",
        "pasted/answer.txt": RIGHT,
        "cases/Lab/shapes.py": HALF,
        "cases/lab/shapes.py": RIGHT,
    }
    write_files(room.handins, files)
    sheet = "id,report,total,handed in,use\nessay,2\nwent_on,0\nkept_a_copy,0\nbroke_it,0\ncases,0,,,lab/\n"
    room.type(sheet + "untimed,,1,?\n")
    marks = room.grade()
    assert room.answers("essay") == {"zero": 2, "missing": None}
    assert room.answers("went_on") == {"lab/": 1, "lab - Copy/": 2}
    assert room.answers("exported") == room.answers("pointer") == {"zero": 0, "missing": None}
    assert room.answers("pasted") == {"ignore": 0}
    settled = {name: score for name, (state, score) in marks.items() if state == "graded"}
    assert settled == {"untimed": 1, "kept_a_copy": 2, "broke_it": 1, "cases": 2}

    write_files(room.handins, {"untimed/shapes.py": RIGHT})
    room.grade()
    _, drop = room.answers("untimed")
    room.type(sheet + f"untimed,,1,?,{drop}\n")
    room.grade()
    assert "on time" in room.answers("untimed")
