"""`fairmark similarity`, as an instructor runs it."""

import csv
import re
import shlex

import pytest

from harness import ROOT, fairmark, grade_folder, make_course, read_files, write_files
from machine import need_sandbox
from manual_pages import manual

COPIED = """
def tally(words):
    counts = {}
    for word in sorted(words, key=len):
        counts[word.lower()] = counts.get(word.lower(), 0) + 1
    print("<script>alert(1)</script>", max(counts.values()))
"""
GIVEN = "def show(rows):\n    for row in rows[1:-1]:\n        print('|'.join(map(str, row)).strip() + '!')\n"
OWN = "def mean(values):\n    return round(sum(values) / len(values), 2) if values else None\n"


@pytest.fixture
def run(tmp_path):
    files = {"graders/lab/assignment.toml": 'title = "Lab"', "reference/lab/main.py": OWN}
    course = make_course(tmp_path, {**files, "graders/lab/starter/main.py": GIVEN})

    def similarity(students, *arguments):
        folder = write_files(tmp_path / "class", students)
        return fairmark(
            "similarity", "lab", folder, "--course", course, "--out", tmp_path / "out", *arguments
        )

    return similarity


def rows(out):
    with (out / "similarity.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return [(row["a"], row["b"], float(row["score"])) for row in csv.DictReader(sheet)]


def test_the_sheet_and_the_page(run, tmp_path):
    students = {
        "=a,ñ/main.py": GIVEN + COPIED,
        "b/main.py": COPIED.replace("counts", "seen") + "def broken(:\n",
        "c/main.py": GIVEN + OWN,
        "d/notes.txt": "nothing",
    }
    archive = write_files(tmp_path / "2025", {"old/main.py": COPIED, "older/main.py": "x = 1"})
    done = run(students, "--archive", archive, "--all")
    assert done.returncode == 0, done.stderr
    assert "d was not compared" in done.stdout
    found = rows(tmp_path / "out")
    assert len(found) == 6 + 4 * 2
    assert {row[:2] for row in found[:3]} == {("'=a,ñ", "b"), ("'=a,ñ", "2025/old"), ("b", "2025/old")}
    assert found[2][2] > 0.9
    assert max(row[2] for row in found[3:]) < 0.1
    page = (tmp_path / "out/similarity.html").read_text("utf-8")
    assert "<script" not in page
    assert "3 submissions" in page
    assert re.search(r'class="same"><i>5</i><span> +seen\[word', page)
    assert "def show" not in page


def test_the_starter_option_takes_a_file(run, tmp_path):
    starter = write_files(tmp_path, {"given.py": COPIED}) / "given.py"
    done = run({"a/main.py": COPIED + OWN, "b/main.py": COPIED + "x = [1, 2, 3]"}, "--starter", starter)
    assert done.returncode == 0, done.stderr
    assert rows(tmp_path / "out") == []


def test_a_class_of_one_has_no_pairs(run, tmp_path):
    assert run({"a/main.py": OWN}).returncode == 0
    assert rows(tmp_path / "out") == []


@pytest.mark.parametrize("option", ["--archive", "--starter"])
def test_an_empty_folder_is_an_error(run, tmp_path, option):
    done = run({"a/main.py": OWN}, option, write_files(tmp_path / "empty", {}))
    assert done.returncode == 2
    assert f"{option} {tmp_path / 'empty'} holds no" in done.stderr
    assert not (tmp_path / "out").exists()


def test_the_manuals_example(tmp_path):
    line = re.search(r"^    fairmark (similarity .*) --out", manual("reports.md#similarity"), re.M)
    assert fairmark(*shlex.split(line[1]), "--out", tmp_path, cwd=ROOT).returncode == 0
    scores = [row[2] for row in rows(tmp_path)]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > 0.9


def test_grade_links_the_page_and_tells_no_student(tmp_path):
    need_sandbox()
    test = "from main import mean\ndef test_mean():\n    assert mean([1, 2]) == 1.5\n"
    files = {"graders/lab/assignment.toml": 'title = "Lab"', "graders/lab/test_lab.py": test}
    course = make_course(tmp_path, {**files, "reference/lab/main.py": OWN})
    students = {"ana": OWN + COPIED, "ben": COPIED + OWN, "cai": OWN + GIVEN}
    folder = write_files(tmp_path / "class", {f"{name}/main.py": text for name, text in students.items()})
    grade_folder(course, "lab", folder, tmp_path)
    out = tmp_path / "out"
    before = read_files(out)
    done = fairmark("grade", "lab", folder, "--course", course, "--out", out, "--similarity")
    assert "Alike pairs, at 0.5 or more: 1" in done.stdout, done.stderr
    assert rows(out)[0] == ("ana", "ben", 1)
    after = read_files(out)
    assert 'href="similarity.html"' in after["index.html"]
    changed = {path for path in after if after[path] != before.get(path)}
    assert changed == {"index.html", "similarity.html", "similarity.csv"}
