"""From the desk to the marks, the students' pages and an assistant's pack."""

import re
import shutil

import pytest

from desk.sitting import NAMES, REPEATED, REPORT, RIGHT, STYLE, Tab, copy_of, grade, try_to_grade
from fairmark.course.loading import load_assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import fingerprint
from harness import checks, fairmark, grade_files, make_course, write_files
from manual_pages import manual


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def marked(graded, tmp_path_factory):
    course = copy_of(graded, tmp_path_factory.mktemp("marked"))
    ann = Tab(course / "out").open("aadams")
    ann.do("toggle", check=STYLE, item=NAMES).do("toggle", check=REPORT, item="Says what it does")
    ann.do("item", check=STYLE, item=NAMES, points="-1.5")
    ann.do("comment", text="<b>Well</b> named", file=ann.file("lab.py"), line=2).do(
        "comment", text="Good work"
    )
    ann.open("bbrown").do("points", check=STYLE, points="3").do("full", checks=[REPORT])
    ann.do("together", cause=ann.student["causes"][0]["handle"], percent="50", text="Our handout said plus")
    Tab(course / "out", "bob").open("bbrown").do("points", check=STYLE, points="2")
    ann.open("cchen").do("points", check=STYLE, points="1").do("full", checks=[REPORT])
    ann.open("ddiaz").do("full", checks=[STYLE, REPORT])
    ann.do("answer", doubt=ann.student["doubts"][0]["handle"], answer="v2/")
    (course / "marks/lab.csv").write_text("id,style,report\ncchen,4,2\n")
    return course, grade(course)


def answers(record):
    return {each["answer"]: each["score"] for doubt in record["doubts"] for each in doubt["answers"]}


def test_items_and_comments_reach_the_mark_and_the_students_page(marked):
    course, found = marked
    assert (found["aadams"]["state"], found["aadams"]["score"]) == ("graded", 1 + 2.5 + 1.5)
    page = (course / "out/students/aadams.html").read_text(encoding="utf-8")
    assert f"{NAMES} (−1.5)" in page and "Says what it does (+1.5)" in page and "Good work" in page
    comment = page[page.index("lab.py:2") :].partition("</figure>")[0]
    assert "class=here>def double(n):" in comment and "&lt;b&gt;Well&lt;/b&gt; named" in comment
    assert sorted(path.suffix for path in (course / "out/students").iterdir()) == [".html"] * 5


def test_a_cause_is_marked_for_all_who_share_it(marked):
    course, found = marked
    for student in ("bbrown", "cchen"):
        assert checks(found[student])["test_lab.py::test_double"]["score"] == 0.5
        assert "Our handout said plus" in (course / f"out/students/{student}.html").read_text(
            encoding="utf-8"
        )
    assert checks(found["aadams"])["test_lab.py::test_double"]["score"] == 1


def test_an_answer_at_the_desk_settles_its_doubt(marked):
    assert (marked[1]["ddiaz"]["state"], marked[1]["ddiaz"]["score"]) == ("graded", 7)


def test_markers_who_disagree_with_each_other_or_the_sheet_make_a_doubt(marked):
    found = marked[1]
    assert found["bbrown"]["state"] == found["cchen"]["state"] == "provisional"
    assert answers(found["bbrown"]) == {"style by ann": 5.5, "style by bob": 4.5}
    assert answers(found["cchen"]) == {"style by ann": 3.5, "style by the marks sheet": 6.5}


def test_disputes_are_settled_in_either_place_and_marks_for_changed_work_are_held(marked, tmp_path):
    course = copy_of(marked[0], tmp_path)
    (course / "marks/lab.csv").write_text("id,style,report,use\ncchen,4,2,\nbbrown,,,Style by Bob\n")
    tab = Tab(course / "out").open("cchen")
    assert tab.student["doubts"] == []
    tab.do("choose", check=STYLE, opinion=tab.criterion()["opinions"][0]["id"])
    write_files(course, {"class/aadams/lab.py": f"{RIGHT}# Changed\n"})
    found = grade(course)
    assert [(found[id]["state"], found[id]["score"]) for id in ("bbrown", "cchen")] == [
        ("graded", 4.5),
        ("graded", 3.5),
    ]
    assert (found["aadams"]["state"], sorted(answers(found["aadams"]).values())) == ("provisional", [1, 5])
    assert found["aadams"]["line_comments"] == []
    assert not any(b"By Ann Adams" in data for data in contents(course / "out/desk").values())

    assert tab.attempt("full", checks=[STYLE]).status_code == 409
    assert tab.open("aadams").criterion()["earlier"]
    tab.do("answer", doubt=tab.student["doubts"][0]["handle"], answer=0)
    assert tab.progress()["aadams"] == "marked"
    Tab(course / "out", "bob").open("ddiaz").do("item", check=STYLE, item=REPEATED, points="-2")
    tab.open("ddiaz").do("item", check=STYLE, item=REPEATED, points="-1").do(
        "toggle", check=STYLE, item=REPEATED
    )
    found = grade(course)
    assert (found["aadams"]["state"], found["aadams"]["score"]) == ("graded", 5)
    assert f"'{REPEATED}' worth? ann says −1, bob says −2" in found["ddiaz"]["doubts"][0]["question"]


def test_the_time_of_a_hand_in_is_given_at_the_desk(course):
    with (course / "graders/lab/assignment.toml").open("a") as settings:
        settings.write('[policy]\ndeadline = 2026-03-01T12:00:00\ntimezone = "UTC"\nlate = { points = 1 }\n')
    (course / "marks/lab.csv").write_text("id,style,report,handed in\naadams,4,2,?\nbbrown,4,2,2026-03-01\n")
    assert grade(course)["aadams"]["state"] == "provisional"
    tab = Tab(course / "out").open("aadams")
    [doubt] = tab.student["doubts"]
    assert [each["text"] for each in doubt["answers"]] == ["on time"]
    assert "'soon'" in tab.attempt("answer", doubt=doubt["handle"], answer="soon").json["error"]
    tab.do("answer", doubt=doubt["handle"], answer="2026-03-02 13:00")
    tab.open("bbrown").do("answer", doubt=tab.student["doubts"][0]["handle"], answer=0)
    found = grade(course)
    marks = [(found[id]["state"], found[id]["score"]) for id in ("aadams", "bbrown")]
    assert marks == [("graded", 7 - 2), ("graded", 6)]


def test_a_mark_for_nobody_stops_the_run_and_changes_nothing(marked, tmp_path):
    course = copy_of(marked[0], tmp_path)
    path = course / "marks/lab.bob.jsonl"
    path.write_text(path.read_text().replace("bbrown", "bbrwon"))
    before, done = contents(course), try_to_grade(course)
    assert done.returncode == 2
    assert "lab.bob.jsonl, line 2: no student has the id 'bbrwon'. Did you mean 'bbrown'?" in done.stderr
    assert contents(course) == before


def test_an_assistant_gets_one_section_and_sends_back_one_file(marked, tmp_path):
    course, pack = copy_of(marked[0], tmp_path), tmp_path / "pack"
    options = ["--for", "marker", "--from", course / "out", "--section", "North", "--out", pack]
    done = fairmark("pack", "lab", *options)
    assert done.returncode == 0, done.stderr
    everything = b" ".join(bytes(path) + data for path, data in contents(pack).items()).lower()
    assert [
        word for word in (b"cchen", b"chen", b"ddiaz", b"evans", b"in the south") if word in everything
    ] == []
    assert "not empty" in fairmark("pack", "lab", *options).stderr

    away = course.rename(tmp_path / "away")
    tab = Tab(pack, "ann").open("aadams")
    assert tab.news["undo"] is None
    assert tab.get(f"student/{tab.student['handle']}/file/{tab.file('shot.png')}/content").data[1:4] == b"PNG"
    assert tab.do("toggle", check=STYLE, item=REPEATED).criterion()["points"] == 2
    [sent] = (pack / "marks").iterdir()
    assert not (away / "marks" / sent.name).exists()
    shutil.copy(sent, away / "marks")
    found = grade(away)["aadams"]
    assert (found["state"], found["score"]) == ("graded", 4.5)


@pytest.mark.parametrize(
    ("items", "named"),
    [
        ('["Tidy"]', "'manual.more.items' must be a list of titles with points"),
        ('[{ title = "Tidy", points = "-1" }]', r"items\[1\].points' must be a number"),
        ('[{ title = "Tidy", point = -1 }]', "Did you mean 'points'"),
        ('[{ title = "A", points = 1 }, { title = "A", points = 2 }]', r"items\[2\].title' repeats 'A'"),
    ],
)
def test_a_wrong_rubric_item_is_named(course, items, named):
    with (course / "graders/lab/assignment.toml").open("a") as settings:
        settings.write(f"[manual.more]\nitems = {items}\n")
    with pytest.raises(CourseError, match=named):
        load_assignment(course, "lab")


def test_the_manuals_example(tmp_path):
    page = manual("desk.md")
    settings, lines = (re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("toml", "json"))
    course = make_course(
        tmp_path, {"graders/lab-1/assignment.toml": settings, "reference/lab-1/lab.py": RIGHT}
    )
    work = {"lab.py": RIGHT.encode()}
    write_files(course, {"marks/lab-1.ann.jsonl": lines.replace("FINGERPRINT", fingerprint(work)[:16])})
    found = grade_files(course, "lab-1", {"student-a": work}, tmp_path)["student-a"]
    assert (found["state"], found["score"]) == ("graded", 2.5)
    assert "gives `student-a` 2.5" in page
