"""An instructor's mistake is an error that names the file, the key and the fix."""

import pytest

from fairmark.course.loading import load_assignment
from fairmark.model.errors import CourseError
from harness import fairmark, make_course

FILE = "graders/a/assignment.toml"
BASE = {
    FILE: 'title = "A"\n',
    "reference/a/calc.py": "def one(): return 1",
    "graders/a/test_a.py": "from calc import one\ndef test_one(): assert one() == 1",
    "fixtures/a/sum.in": "",
}


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("", ["'title' is missing", "title = "]),
        ('titel = "A"', ["'titel' is unknown", "Did you mean 'title'?"]),
        ("title = A", ["line 1", "double quotes"]),
        ("title = “A”", ["straight quotes"]),
        ('title = "A"\ntitle = "B"', ['title = "B"', "Keep one"]),
        ('```toml\ntitle = "A"\n```', ["line 1", "Remove that line"]),
        ('title = "A"\nlanguages = ["pyhton"]', ["'languages'", "Did you mean 'python'?"]),
        ('title = "A"\nmust_compile = "yes"', ["'must_compile'", "true or false"]),
        ('title = "A"\n[limits]\nsecond = 2', ["'limits.second'", "Did you mean 'seconds'?"]),
        ('title = "A"\n[limits]\nseconds = "2"', ["'limits.seconds'", "without quotes"]),
        ('title = "A"\n[limits]\nseconds = 2,5', ["line 3", "with a point"]),
        ('title = "A"\n[limits]\nseconds = 0', ["'limits.seconds'", "above 0"]),
        ('title = "A"\n[limits]\nseconds = nan', ["'limits.seconds'", "a number"]),
        ('title = "A"\n[limits]\nmain = "x"', ["'limits.main'", "Move it above"]),
        ('title = "A"\nlimits = 3', ["'limits'", "[limits]"]),
        ('title = "A"\n[cases.sum]\npoints = -1', ["'cases.sum.points'", "0 or more"]),
        ('title = "A"\n[cases.sums]\npoints = 1', ["'cases.sums'", "Did you mean 'sum'?"]),
        ('title = "A"\n[cases.sum]\nstderr = "any"', ["'cases.sum.stderr'", "nonempty"]),
        ('title = "A"\n[cases.sum]\ndriver = "d"', ["'cases.sum.driver'", "d.py"]),
        ('title = "A"\n[cases.sum]\noutputs = ["../x"]', ["'cases.sum.outputs'", "relative path"]),
        ('title = "A"\nprovided = ["words.txt"]', ["'provided'", "Create"]),
        ('title = "A"\nprovided = ["/etc/hostname"]', ["'provided'", "relative path"]),
        ('title = "A"\n[groups.g]\npoints = 3', ["'groups.g.points'", "'weight'"]),
    ],
)
def test_in_assignment_toml(tmp_path, toml, words):
    course = make_course(tmp_path, {**BASE, FILE: toml})
    with pytest.raises(CourseError) as caught:
        load_assignment(course, "a")
    assert [word for word in [str(course / FILE), *words] if word not in str(caught.value)] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_assignment_toml_is_read_as_editors_save_it(tmp_path, encoding):
    text = 'Title = "Práctica"\r\nlanguages = "Python"\r\n[Limits]\r\nmemory-mb = 9\r\n'
    assignment = load_assignment(make_course(tmp_path, {**BASE, FILE: text.encode(encoding)}), "a")
    assert (assignment.title, assignment.languages, assignment.limits.memory_mb) == (
        "Práctica",
        ("python",),
        9,
    )


def marked(marker):
    return {"graders/a/test_a.py": f"import pytest, calc\n@pytest.mark.{marker}\ndef test_one(): calc.one()"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {FILE: 'title = "A"\n[checks."test_a.py::test_on"]\npoints = 2'},
            [FILE, "Did you mean 'test_a.py::test_one'?"],
        ),
        ({FILE: 'title = "A"\n[groups.g]\nweight = 2'}, [FILE, "'groups.g' has no checks"]),
        (marked("group('g')"), [FILE, "test_one has group 'g'"]),
        (marked("hiden"), ["test_a.py", "Did you mean 'hidden'?"]),
        (marked("points('2')"), ["test_a.py", "test_one", "a number"]),
        ({"graders/a/test_a.py": "import calc\ndef test_one(:"}, ["test_a.py, line 2", "SyntaxError"]),
        ({"graders/a/test_a.py": "import calk"}, ["test_a.py, line 1", "calk", "reference/a"]),
        ({"graders/a/test_a.py": ""}, ["no checks"]),
        ({"reference/a/calc.py": "def one(): return 2"}, ["test_a.py::test_one", "Expected 1, but got 2"]),
    ],
)
def test_in_the_tests(tmp_path, changes, words):
    files = {path: text for path, text in {**BASE, **changes}.items() if not path.startswith("fixtures")}
    course = make_course(tmp_path, {**files, "work/calc.py": "def one(): return 1"})
    done = fairmark("check", "a", course / "work", "--course", course)
    assert done.returncode == 2, done.stdout + done.stderr
    assert [word for word in words if word not in done.stderr] == [], done.stderr
    assert "Traceback" not in done.stderr
