"""The commands, on the assignment that `new` makes."""

import json
import shutil

import pytest

from harness import fairmark, grade_files, lost, read_files, records, write_files

FLOOR = """
    def mean(numbers):
        if not numbers:
            raise ValueError
        return sum(numbers) // len(numbers)
"""


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    folder.mkdir()
    done = fairmark("new", "lab", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def right(course):
    return read_files(course / "reference/lab")


def test_a_new_assignment_works(course):
    assert "lab  lab (python)" in fairmark("list", cwd=course / "graders").stdout
    verified = fairmark("verify", cwd=course)
    assert (verified.returncode, f"Course: {course}" in verified.stdout) == (0, True)
    assert "three-numbers: unchanged" in fairmark("record", "lab", cwd=course).stdout
    assert fairmark("play", "lab", cwd=course, stdin="1 2\n").stdout == "Mean: 1.50\n"
    assert {"/submissions/", "/*.zip", "/*.csv"} <= set((course / ".gitignore").read_text().splitlines())
    again = fairmark("new", "lab", cwd=course)
    assert (again.returncode, "exists already" in again.stderr) == (2, True)


def test_outside_a_course_the_bundled_one_is_used(tmp_path):
    listed = fairmark("list", cwd=tmp_path).stdout
    assert "(bundled)" in listed
    assert "battleship-p2" in listed
    wrong = fairmark("check", "battleship-p", cwd=tmp_path)
    assert (wrong.returncode, "Did you mean 'battleship-p2'?" in wrong.stderr) == (2, True)


def test_check_shows_of_a_hidden_check_only_its_hint(course, tmp_path):
    work = write_files(tmp_path / "work", {**right(course), "pytest.py": "raise SystemExit(0)"})
    assert fairmark("check", "lab", "--course", course, cwd=work).returncode == 0
    write_files(work, {"stats.py": FLOOR})
    done = fairmark("check", "lab", work, "--course", course, "--out", tmp_path / "out")
    assert (done.returncode, "4 / 5" in done.stdout, "need not be a whole number" in done.stdout) == (
        1,
        True,
        True,
    )
    assert "1.5" not in done.stdout + (tmp_path / "out/results.json").read_text()
    assert fairmark("check", "lab", work, "--course", course, "-k", "empty or golden").returncode == 0


def test_verify_refuses_a_check_that_cannot_fail(course):
    (course / "graders/lab/test_free.py").write_text("def test_free(): assert 1 + 1 == 2")
    done = fairmark("verify", "lab", cwd=course)
    assert (done.returncode, "test_free.py::test_free" in done.stdout) == (1, True)


def test_verify_refuses_a_check_that_passes_only_once(course, tmp_path):
    flaky = (
        f"import os, stats\ndef test_once():\n    stats.mean([1])\n    os.mkdir({str(tmp_path / 'ran')!r})"
    )
    (course / "graders/lab/test_once.py").write_text(flaky)
    done = fairmark("verify", "lab", cwd=course)
    assert (done.returncode, "passed once and then failed" in done.stdout) == (1, True)


def test_a_missing_requirement_is_not_a_zero(course, tmp_path):
    file = course / "graders/lab/assignment.toml"
    file.write_text('requires = ["no_such_package"]\n' + file.read_text())
    record = grade_files(course, "lab", {"s": right(course)}, tmp_path, status=3)["s"]
    assert (record["state"], record["score"]) == ("not_graded", None)
    assert "pip install no_such_package" in str(record["notes"])
    assert "✗ lab requires no_such_package" in fairmark("doctor", cwd=course).stdout


def test_a_judge_that_dies_costs_only_that_student(course, tmp_path):
    fatal = "import os, stats\ndef test_fatal():\n    if stats.mean([1, 2]) == 1:\n        os._exit(1)"
    (course / "graders/lab/test_fatal.py").write_text(fatal)
    submissions = {"a": right(course), "b": {"stats.py": FLOOR}, "c": right(course)}
    graded = grade_files(course, "lab", submissions, tmp_path, status=3, args=["--jobs", "1"])
    assert [(r["state"], r["score"]) for r in graded.values()] == [
        ("graded", 6),
        ("not_graded", None),
        ("graded", 6),
    ]


def test_languages_that_are_not_allowed(course, tmp_path):
    java = {"Main.java": "class Main {}"}
    graded = grade_files(
        course, "lab", {"java": java, "both": java | right(course), "none": {"a.txt": ""}}, tmp_path
    )
    assert "Java, which this assignment does not allow" in graded["java"]["checks"][0]["message"]
    assert "no source files" in graded["none"]["checks"][0]["message"]
    assert (graded["java"]["score"], graded["both"]["score"]) == (0, 5)
    [note] = graded["both"]["notes"]
    assert "both Python and Java" in note["template"].format(**note["values"])


def test_the_record_has_the_fields_of_the_contract(course, tmp_path):
    grade_files(course, "lab", {"student-a": right(course)}, tmp_path)
    record = json.loads((tmp_path / "out/results.json").read_text())
    assert (record["format"], record["assignment"]) == (1, "lab")
    submission = record["submissions"][0]
    wanted = {"id": "student-a", "members": [], "language": "python", "state": "graded", "raw_score": 5}
    wanted |= {"adjustments": [], "pending_points": 0, "score": 5, "max_score": 5}
    assert wanted.items() <= submission.items()
    first = {"id": "test_stats.py::test_mean", "title": "Finds the mean of a list", "status": "passed"}
    assert (first | {"score": 1, "max_score": 1, "hidden": False, "message": ""}).items() <= submission[
        "checks"
    ][0].items()
    assert {"index.html", "grades.csv", "students/student-a.html"} <= read_files(tmp_path / "out").keys()


def test_marks_do_not_depend_on_jobs_order_or_the_environment(course, tmp_path):
    chancy = """
        import random, time
        def mean(numbers):
            print(__file__)
            if not numbers:
                open(__file__ + '.missing')
            return hash('x'), random.random(), time.timezone, {'a', 'b', 'c'}.pop()
    """
    folder = tmp_path / "class"
    for name in "abcd":
        write_files(folder / name, {"stats.py": chancy})
    messages = set()
    for jobs, zone in (("1", "UTC"), ("3", "Asia/Tokyo")):
        env = {"TZ": zone, "PYTHONHASHSEED": jobs, "LC_ALL": "C"}
        fairmark(
            "grade",
            "lab",
            folder,
            "--out",
            tmp_path / jobs,
            "--jobs",
            jobs,
            "--no-cache",
            cwd=course,
            env=env,
        )
        messages |= {json.dumps(record["checks"]) for record in records(tmp_path / jobs).values()}
        assert lost(records(tmp_path / jobs)["a"])
    assert len(messages) == 1


def test_grade_refuses_what_would_lose_something(course, tmp_path):
    folder = write_files(tmp_path / "class", {"s/stats.py": FLOOR})
    inside = fairmark("grade", "lab", folder, "--out", folder / "out", cwd=course)
    assert (inside.returncode, "inside the submissions" in inside.stderr) == (2, True)
    assert fairmark("grade", "lab", folder, "--out", tmp_path / "out", cwd=course).returncode == 0
    for kind in ("graders", "reference"):
        shutil.copytree(course / kind / "lab", course / kind / "other")
    (course / "graders/other/assignment.toml").unlink()
    other = fairmark("grade", "other", folder, "--out", tmp_path / "out", cwd=course)
    assert (other.returncode, "holds the marks of 'lab'" in other.stderr) == (2, True)


def test_check_on_several_cores_gives_the_verdicts_of_grade(course, tmp_path):
    many = "import pytest\nfrom stats import mean\n\n@pytest.mark.parametrize('n', range(20))\n"
    for name, other in (("pairs", "n + 1"), ("twins", "n")):
        test = f"def test_{name}(n):\n    assert mean([n, {other}]) == (n + {other}) / 2\n"
        write_files(course, {f"graders/lab/test_{name}.py": many + test})
    folder = write_files(tmp_path / "class", {"s/stats.py": FLOOR})
    fairmark("grade", "lab", folder, "--out", tmp_path / "graded", cwd=course)
    fairmark("check", "lab", folder / "s", "--out", tmp_path / "checked", cwd=course)
    graded, checked = (records(tmp_path / name)["s"] for name in ("graded", "checked"))
    assert lost(graded) == lost(checked)
    assert graded["score"] == checked["score"]
    assert ["pairs" in name for name in lost(checked)].count(True) == 20
    assert not any("twins" in name for name in lost(checked))
