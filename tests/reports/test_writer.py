import csv
import json
import re
import shutil
from dataclasses import replace

import pytest

from fairmark.model.errors import CourseError
from fairmark.model.results import SubmissionResult
from fairmark.reports.naming import PageNames, folded
from fairmark.reports.overview import write_overview
from fairmark.reports.record import read_results
from fairmark.reports.writer import ClassReport, page_name, write_self_check
from reports.made_up import CANARY, CLASS, HEADER, PERFECT, TROUBLED, check, submission, write_class


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def sheet(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_the_record_holds_the_public_fields_with_whole_numbers_whole(tmp_path):
    write_class(tmp_path)
    record = json.loads((tmp_path / "results.json").read_bytes())
    assert (record["format"], record["assignment"], record["sandbox"]) == (1, "game", "bubblewrap")
    perfect, troubled, _, missing = record["submissions"]
    for fields in (perfect, missing):
        assert fields.keys() >= {"id", "members", "language", "state", "raw_score", "adjustments"}
        assert fields.keys() >= {"pending_points", "score", "max_score", "checks"}
    assert perfect["checks"][0].keys() >= {"id", "title", "status", "score", "max_score", "hidden", "message"}
    assert [repr(item["score"]) for item in (perfect, perfect["checks"][0], troubled, missing)] == [
        "6",
        "1",
        "0.5",
        "None",
    ]


@pytest.mark.parametrize("results", [CLASS, ()])
@pytest.mark.parametrize("laid_out_again", [False, True])
def test_the_record_reads_back_as_it_was_written(tmp_path, results, laid_out_again):
    write_class(tmp_path, results)
    path = tmp_path / "results.json"
    if laid_out_again:
        path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2))
    header, submissions = read_results(path)
    assert (header, tuple(submissions)) == (HEADER, results)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: b'{"format": 2, "assignment": 7}', "format 2.*Upgrade"),
        (lambda data: data.replace(b'"format":1', b'"format":2'), "format 2.*Upgrade"),
        (lambda data: data[:-4], "not a whole"),
        (lambda data: data[:-40], "not a whole"),
        (lambda data: b"", "not a whole"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(tmp_path, damage, complaint):
    write_class(tmp_path)
    path = tmp_path / "results.json"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CourseError, match=complaint):
        list(read_results(path)[1])


def test_an_interrupted_run_leaves_the_old_record_and_no_drafts(tmp_path):
    write_class(tmp_path)
    before = (tmp_path / "results.json").read_bytes()
    (tmp_path / "students" / ".fairmark-1-2-3.part").touch()
    with pytest.raises(KeyboardInterrupt), ClassReport(tmp_path, HEADER) as report:
        report.add(PERFECT)
        raise KeyboardInterrupt
    with ClassReport(tmp_path, HEADER) as never_finished:
        never_finished.add(PERFECT)
    assert (tmp_path / "results.json").read_bytes() == before
    assert list(tmp_path.rglob(".*")) == []


def test_only_our_own_stale_pages_are_removed(tmp_path):
    write_class(tmp_path)
    students = tmp_path / "students"
    shutil.copy(students / "student-b.html", students / "kept-copy.html")
    (students / "notes.html").write_text("mine")
    write_class(tmp_path, [PERFECT])
    assert names(students) == ["kept-copy.html", "notes.html", "student-a.html"]
    assert names(tmp_path / "details") == ["student-a.html"]


def test_a_regrade_rewrites_exactly_the_pages_that_are_out_of_date(tmp_path):
    def rewritten(results, header=HEADER):
        before = {path.name: path.stat().st_ino for path in (tmp_path / "students").iterdir()}
        write_class(tmp_path, results, header)
        return sorted(p.stem for p in (tmp_path / "students").iterdir() if p.stat().st_ino != before[p.name])

    write_class(tmp_path, [PERFECT, TROUBLED])
    assert rewritten([PERFECT, TROUBLED]) == []
    assert rewritten([replace(PERFECT, score=5), TROUBLED]) == ["student-a"]
    assert rewritten([PERFECT, TROUBLED], replace(HEADER, locale="es")) == ["student-a", "student-b"]
    (tmp_path / "students" / "student-b.html").write_text("damaged")
    assert rewritten([PERFECT, TROUBLED], replace(HEADER, locale="es")) == ["student-b"]


def test_students_pages_hold_nothing_of_the_instructors(tmp_path):
    write_class(tmp_path, header=replace(HEADER, warnings=(CANARY,)))
    assert names(tmp_path / "students") == [f"{result.id}.html" for result in CLASS]
    page = (tmp_path / "students" / "student-b.html").read_text("utf-8")
    assert CANARY not in page
    assert "far_cells" not in page
    assert "Far cells" in page and "Try a cell outside the board." in page
    assert [link for link in re.findall(r'(?:href|src)="([^"]*)', page) if link[0] != "#"] == ["data:,"]
    assert CANARY in (tmp_path / "details" / "student-b.html").read_text("utf-8")


def test_a_self_check_writes_only_what_the_student_may_see(tmp_path):
    header = replace(HEADER, warnings=(CANARY,), uncounted_checks=3, uncounted_points=4.5)
    write_self_check(tmp_path, header, TROUBLED)
    files = {p.relative_to(tmp_path).as_posix(): p.read_text("utf-8") for p in tmp_path.rglob("[!.]*.*")}
    assert files.keys() == {"index.html", "results.json", "students/student-b.html"}
    assert not any(CANARY in text for text in files.values())
    assert "Hidden checks are not counted here" in files["index.html"]


def test_a_second_self_check_leaves_only_its_own_page(tmp_path):
    for result in (TROUBLED, PERFECT):
        write_self_check(tmp_path, HEADER, result)
    assert names(tmp_path / "students") == ["student-a.html"]


@pytest.mark.parametrize("id", ["student-a", "Student Ñ", "o'a, b (2)", "a.b", "学生", "50% #1"])
def test_an_ordinary_id_names_its_page(id):
    assert page_name(id) == f"{id}.html"


def test_any_ids_get_safe_and_distinct_pages(tmp_path):
    ids = [
        "ana",
        "Ana",
        "ANA",
        "é",
        "e\u0301",
        "../up",
        "a/b",
        "a\\b",
        "a_b",
        "",
        ".",
        "CON",
        "nul.x",
        "a\nb",
    ]
    ids += ["x" * 300, "x" * 301, "🙂" * 80, "bad\udcff", page_name("a/b").removesuffix(".html")]
    write_class(tmp_path, [submission(id, check("a")) for id in ids])
    pages = names(tmp_path / "students")
    assert len({folded(page) for page in pages}) == len(ids)
    assert sorted(map(PageNames().claim, ids)) == pages
    assert not any(re.search(r'^\.|^(con|nul)\.|[\\:*?"<>|\n]', page, re.IGNORECASE) for page in pages)
    assert len(json.loads((tmp_path / "results.json").read_bytes())["submissions"]) == len(ids)


def test_the_sheet_leaves_unfinished_scores_blank(tmp_path):
    write_class(tmp_path, [*CLASS, SubmissionResult("student-e", state="not_graded")])
    assert [(row["state"], row["score"]) for row in sheet(tmp_path)] == [
        ("graded", "6"),
        ("provisional", ""),
        ("provisional", ""),
        ("missing", ""),
        ("not_graded", ""),
    ]
    assert (sheet(tmp_path)[1]["adjustments"], sheet(tmp_path)[2]["name"]) == ("-0.5", "Student Ç")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "a;=1", 'a\n=1,"'])
def test_the_sheet_holds_no_formula(tmp_path, text):
    write_class(tmp_path, [submission(text, name=text, members=(text, text), stage=text)])
    [row] = sheet(tmp_path)
    cells = [part.strip() for cell in row.values() for part in re.split("[;\n]", cell)]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_overview_links_each_class_and_says_that_they_are_made_up(tmp_path):
    write_overview(tmp_path, [(HEADER, write_class(tmp_path / "a game"), "a game")])
    page = (tmp_path / "index.html").read_text("utf-8")
    assert 'href="a%20game/index.html"' in page
    assert "made up" in page
