"""What a marker does at the desk, and what two of them do to each other."""

import shutil

import pytest

from desk.sitting import NAMES, REPEATED, REPORT, STYLE, Tab
from fairmark.desk.workspace import Workspace
from fairmark.model.errors import CourseError
from harness import read_files


def test_items_come_off_full_marks_unless_they_all_give_points(out):
    tab = Tab(out).open("aadams").do("toggle", check=STYLE, item=NAMES)
    assert tab.do("toggle", check=STYLE, item=REPEATED).criterion()["points"] == 2.5
    assert tab.progress()["aadams"] == "begun"
    report = tab.do("toggle", check=REPORT, item="Says what it does").criterion(REPORT)
    assert (report["points"], report["earned"]) == (3, 1.5)
    assert tab.progress() == {
        "aadams": "marked",
        "bbrown": "unmarked",
        "cchen": "unmarked",
        "ddiaz": "doubt",
        "eevans": "missing",
    }
    assert tab.do("toggle", check=REPORT, item="Says what it does").criterion(REPORT)["points"] is None


def test_an_items_points_change_for_everyone_and_never_take_a_mark_below_zero(out):
    tab = Tab(out).open("aadams").do("toggle", check=STYLE, item=NAMES)
    tab.open("bbrown").do("toggle", check=STYLE, item=NAMES).do("toggle", check=STYLE, item=REPEATED)
    assert tab.do("item", check=STYLE, item=NAMES, points="−3,75").criterion()["points"] == 0
    assert tab.open("aadams").criterion()["points"] == 0.25
    assert tab.undo().criterion()["points"] == 3


def test_undo_goes_back_step_by_step_and_the_history_keeps_everything(out):
    tab = Tab(out).open("aadams").do("points", check=STYLE, points="3")
    tab.do("points", check=STYLE, points="2", why="Read it again")
    tab = Tab(out).open("aadams")
    assert [tab.undo().criterion()["points"] for _ in range(2)] == [3, None]
    assert tab.news["undo"] is None
    assert [(line["by"], line["what"], line["why"], line["undone"]) for line in tab.student["history"]] == [
        ("ann", "Undid: style: 3 points", "", False),
        ("ann", "Undid: style: 2 points", "", False),
        ("ann", "style: 2 points", "Read it again", True),
        ("ann", "style: 3 points", "", True),
    ]


@pytest.mark.parametrize("same_server", [True, False])
def test_a_tab_that_is_behind_changes_nothing_that_it_has_not_seen(out, same_server):
    first = Tab(out).open("aadams")
    second = Tab(out, desk=first.desk if same_server else None).open("aadams")
    first.do("points", check=STYLE, points="3")
    refused = second.attempt("points", check=STYLE, points="1")
    assert (refused.status_code, "changed this elsewhere" in refused.text) == (409, True)
    assert second.do("full", checks=[REPORT]).criterion()["points"] == 3
    assert first.attempt("undo", action=first.news["undo"]["id"]).status_code == 409


def test_a_second_markers_mark_stands_beside_the_first_until_one_is_chosen(out):
    Tab(out).open("aadams").do("toggle", check=STYLE, item=NAMES)
    bob = Tab(out, "bob").open("aadams").do("toggle", check=STYLE, item=NAMES)
    opinions = {one["by"]: one for one in bob.criterion()["opinions"]}
    assert (opinions["ann"]["points"], opinions["bob"]["points"]) == (3, 4)
    assert bob.progress()["aadams"] == "doubt"
    settled = bob.do("choose", check=STYLE, opinion=opinions["ann"]["id"]).criterion()
    assert (settled["points"], settled["disputed"]) == (3, False)
    assert bob.undo().criterion()["disputed"]
    assert sorted(path.name for path in (out.parent / "marks").glob("*.jsonl")) == [
        "lab.ann.jsonl",
        "lab.bob.jsonl",
    ]


def test_two_answers_to_one_doubt_leave_it_open(out):
    for marker, answer in (("ann", "v1/"), ("bob", "v2/")):
        tab = Tab(out, marker).open("ddiaz")
        tab.do("answer", doubt=tab.student["doubts"][0]["handle"], answer=answer)
    assert tab.progress()["ddiaz"] == "doubt"
    tab.do("answer", doubt=tab.student["doubts"][0]["handle"], answer="v2/")
    assert tab.progress()["ddiaz"] == "unmarked"


def test_comments_are_offered_again_and_only_their_author_rewrites_them(out):
    tab = Tab(out)
    for student, words in (("aadams", "Rare"), ("bbrown", "Name it"), ("cchen", "Name it")):
        tab.open(student).do("comment", text=words, file=tab.file("lab.py"), line=1)
    assert tab.get("comments").json == [["Name it", 2], ["Rare", 1]]
    key = tab.student["comments"][0]["key"]
    assert "ann's" in Tab(out, "bob").open("cchen").attempt("comment", key=key, text="Mine").json["error"]
    assert [each["text"] for each in tab.do("comment", key=key, text="Better").student["comments"]] == [
        "Better"
    ]
    assert tab.do("comment", key=key, text="").student["comments"] == []


def test_hidden_names_are_in_nothing_that_the_page_is_sent(out):
    tab = Tab(out).open("aadams")
    base = f"student/{tab.handles['aadams']}"
    for path in ("class", base, f"{base}/report", f"{base}/file/{tab.file('lab.py')}"):
        assert "Adams" in tab.get(path).text
        assert "adams" not in tab.get(f"{path}?hide=1").text.lower()


def test_a_section_shows_only_its_students(out):
    tab = Tab(out, section="north")
    assert [student["label"] for student in tab.about["students"]] == ["Ann Adams", "Bo Brown"]
    assert tab.get(f"student/{Tab(out).handles['cchen']}").status_code == 400
    with pytest.raises(CourseError, match="Did you mean 'North'"):
        Workspace(out, "ann", "Norht")


def test_a_bad_request_names_the_value_and_changes_nothing(course, out):
    tab, before = Tab(out).open("ddiaz"), read_files(course / "marks")
    doubt = tab.student["doubts"][0]["handle"]
    for named, do, command in (
        ("5 is not between 0 and 4", "points", {"check": STYLE, "points": "5"}),
        ("-1 is not between", "points", {"check": STYLE, "points": "-1"}),
        ("'nan'", "points", {"check": STYLE, "points": "nan"}),
        ("1e9 is not between", "points", {"check": STYLE, "points": "1e9"}),
        ("command.points", "points", {"check": STYLE, "points": [1]}),
        ("'manual::styl'", "full", {"checks": [REPORT, "manual::styl"]}),
        ("'Repeated'", "toggle", {"check": STYLE, "item": "Repeated"}),
        ("-9 is more than", "item", {"check": STYLE, "item": NAMES, "points": "-9"}),
        ("'v3/'", "answer", {"doubt": doubt, "answer": "v3/"}),
        ("'7'", "answer", {"doubt": doubt, "answer": 7}),
        ("line 3", "comment", {"text": "x", "file": 0, "line": 3}),
        ("file number -1", "comment", {"text": "x", "file": -1, "line": 1}),
        ("command.text", "comment", {"text": "x" * 10_001}),
        ("'none'", "together", {"cause": "none", "percent": "50"}),
        ("'erase'", "erase", {}),
        ("colour", "full", {"checks": [STYLE], "colour": "red"}),
    ):
        response = tab.attempt(do, **command)
        assert (response.status_code, named in response.json["error"]) == (400, True), response.text
    for data in (b"", b"\xff", b"[" * 100_000):
        assert tab.post(data=data).status_code == 400
    assert read_files(course / "marks") == before


def test_a_line_that_a_crash_cut_short_costs_nothing_that_was_saved(course, out):
    Tab(out).open("aadams").do("points", check=STYLE, points="3").do("points", check=STYLE, points="1")
    path = course / "marks/lab.ann.jsonl"
    whole = path.read_bytes()
    start = whole.rindex(b"\n", 0, -1) + 1
    for end in (start + 1, start + 40, len(whole) - 4, len(whole) - 2):
        path.write_bytes(whole[:end])
        tab = Tab(out).open("aadams")
        assert tab.criterion()["points"] == 3
        tab.do("points", check=STYLE, points="2")
        assert Tab(out).open("aadams").criterion()["points"] == 2


def test_a_file_as_mail_and_editors_leave_it_reads_the_same(course, out):
    Tab(out).open("aadams").do("points", check=STYLE, points="3")
    path = course / "marks/lab.ann.jsonl"
    edited = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n# A note\r\n", 1).rstrip()
    (course / "marks/lab").mkdir()
    for name in ("from ann (1).jsonl", "lab/ann.jsonl", "lab.ann.jsonl"):
        (course / "marks" / name).write_bytes(edited)
    (course / "marks/lab2.ann.jsonl").write_text('{"fairmark_marks":1,"assignment":"lab2"}\nnot ours\n')
    tab = Tab(out).open("aadams")
    assert len(tab.criterion()["opinions"]) == 1
    tab.do("full", checks=[REPORT])
    assert Tab(out).progress()["aadams"] == "marked"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"3"', '"30"', "line 2: 30 for manual::style is not between 0 and 4"),
        ('"3"', '"three"', "line 2: The points 'three' are not a number"),
        ('"3"', "3,5", "line 2: JSON is malformed"),
        ('"points":"3"', '"items":["Repeated cod"]', "no item 'Repeated cod'. Did you mean 'Repeated code'"),
        ("::style", "::stile", "no check 'manual::stile'"),
        ('"points"', '"pionts"', "unknown field `pionts`"),
        ('marks":1', 'marks":2', "a newer fairmark"),
        ("fairmark_marks", "marks", "line 1"),
    ],
)
def test_a_bad_value_in_a_markers_file_is_named(course, out, old, new, named):
    tab = Tab(out).open("aadams").do("points", check=STYLE, points="3")
    path = course / "marks/lab.ann.jsonl"
    good = path.read_text()
    path.write_text(spoilt := good.replace(old, new))
    error = tab.attempt("full", checks=[REPORT]).json["error"]
    assert named in error and "lab.ann.jsonl" in error
    assert path.read_text() == spoilt
    path.write_text(good)
    assert tab.open("aadams").criterion()["points"] == 3


def test_what_cannot_be_written_is_not_shown_as_saved(course, out):
    tab = Tab(out).open("aadams")
    shutil.rmtree(course / "marks")
    (course / "marks").write_text("in the way")
    assert tab.attempt("full", checks=[STYLE]).status_code == 507
    assert tab.open("aadams").criterion()["points"] is None


def test_a_folder_without_a_class_and_a_marker_without_a_name_are_refused(course, out):
    with pytest.raises(CourseError, match="--out folder of `fairmark grade`"):
        Workspace(course, "ann")
    with pytest.raises(CourseError, match="cannot name a marker"):
        Workspace(out, "../")
    assert Workspace(out, "../../Zoë B").path == course / "marks/lab.zoë-b.jsonl"
