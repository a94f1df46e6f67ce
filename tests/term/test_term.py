"""`fairmark term`: one row for each student, and a total that is final only when every mark is."""

import csv
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from fairmark.model.errors import CourseError
from fairmark.model.results import Student, SubmissionResult
from fairmark.term.rules import Category, TermRules, load_rules
from fairmark.term.students import Enrolled, enrolled
from fairmark.term.totals import Totals
from harness import fairmark, make_course, write_files
from manual_pages import manual

RIGHT, HALF = "def one(): return 1\ndef two(): return 2", "def one(): return 1\ndef two(): return 3"
TESTS = "import work\ndef test_one(): assert work.one() == 1\ndef test_two(): assert work.two() == 2"
POLICY = '[policy]\nroster = "../../roster.csv"\ndeadline = 2026-05-04T12:00:00\ntimezone = "UTC"\n'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "roster.csv": "id,name,canvas id,section\nrk,=R Kay,7001,Mon\nsl,S Lee,7002,Tue\ntm,T Moy,7003,Tue\n",
        "marks/lab-2.csv": "id,handed in\nrk,2026-05-06 09:00\n",
        "class/lab-1/kayr_7001_90001_work.py": RIGHT,
        "class/lab-1/lees_7002_90002_work.py": HALF,
        "class/lab-2/rk/work.py": RIGHT,
        "class/lab-2/tm/work.py": HALF,
        "class/project/rk/work.py": RIGHT,
        "class/project/sl/v1/work.py": HALF,
        "class/project/sl/v2/work.py": RIGHT,
    }
    for name, extra in {"lab-1": "", "lab-2": "late.points = 0.5", "project": ""}.items():
        files[f"graders/{name}/assignment.toml"] = f'title = "{name}"\n{POLICY}{extra}'
        files |= {f"graders/{name}/test_work.py": TESTS, f"reference/{name}/work.py": RIGHT}
    folder = make_course(tmp_path_factory.mktemp("term"), files)
    for name in ("lab-1", "lab-2", "project"):
        done = fairmark("grade", name, f"class/{name}", "--out", f"out/{name}", cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def term(course):
    done = fairmark("term", "out/lab-1", "out/lab-2", "out/project", "--out", "out/term", cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr
    with (course / "out/term/term.csv").open(newline="") as sheet:
        return [",".join(row) for row in csv.reader(sheet)]


def test_the_sum_and_the_manuals_rules(course):
    assert term(course) == ["id,lab-1,lab-2,project,total", "rk,2,1,2,5", "sl,1,,provisional,", "tm,,1,,1"]
    page = (course / "out/term/index.html").read_text()
    assert "Falling behind: 2" in page and "Unfinished totals: 1" in page
    write_files(course, {"term.toml": manual("marks.md#the-term").split("```toml\n")[1].split("```")[0]})
    assert term(course)[1:] == ["rk,2,2,2,100", "sl,1,,provisional,", "tm,,1,,20"]


def result(student, score, **fields):
    return SubmissionResult(student, score=score, exact_score=str(score), **fields)


def test_the_best_marks_are_kept():
    random = Random(0)
    for _ in range(200):
        maxima = {name: Fraction(random.randint(1, 20)) for name in "abcde"}
        scores = {name: random.randint(0, int(most)) for name, most in maxima.items()}
        drop = random.randint(0, 3)
        totals = Totals(TermRules((Category(tuple(maxima), Fraction(1), drop),)), maxima)
        standing = totals.standing(Enrolled(Student("s"), {n: result("s", s) for n, s in scores.items()}))
        kept = combinations(maxima, len(maxima) - drop)
        assert standing.total == max(sum(map(scores.get, k)) / sum(map(maxima.get, k)) for k in kept)


def test_a_student_under_two_names_is_not_guessed():
    with pytest.raises(CourseError, match="same student under another id"):
        enrolled({"a": [result("kayr_7001", 1)], "b": [result("rk", 1)]}, None)
    moodle = [[result(f"R Kay_{n}", 1, name="R Kay", lms_ids={"moodle": str(n)})] for n in (11, 52)]
    [one] = enrolled(dict(zip("ab", moodle, strict=True)), None)
    assert one.results.keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("late_days = 1.5", "late_days"),
        ("drop_lowest = 3", "drop_lowest"),
        ("drop_lowset = 1", "drop_lowset"),
        ("[weights]\nlab-9 = 1", "weights.lab-9"),
        ("[weights]\nlab-1 = 1", "weights.lab-2"),
        ('[weights]\nlab-1 = "a"', "weights.lab-1"),
        ('[groups.labs]\nassignments = ["lab-*"]\nweight = 40', "weights.project"),
        ('[groups.a]\nassignments = ["lab-1"]\n[groups.b]\nassignments = ["lab-*"]', "groups.b.assignments"),
    ],
)
def test_a_bad_value_is_named(tmp_path, text, named):
    with pytest.raises(CourseError, match=named):
        load_rules(
            write_files(tmp_path, {"term.toml": text}) / "term.toml", ["lab-1", "lab-2", "project"], []
        )
