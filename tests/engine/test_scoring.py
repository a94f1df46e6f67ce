"""Points, groups, rubrics, stages and profiles, through the command line."""

from fractions import Fraction

import pytest

from fairmark.scoring.totals import rounded
from harness import checks, grade_files, lost, make_course


def answers(right="", **more):
    """A submission whose `knows(x)` is true for each letter of `right`."""
    return {"quiz.py": f"def knows(letter):\n    return letter in {right!r}\n", **more}


def quiz(tmp_path, toml, tests, **more):
    header = "import fairmark, pytest\nfrom quiz import knows\nmark = pytest.mark\n"
    body = "".join(
        f"{marks}\ndef test_{letter}():\n    assert knows({letter!r})\n" for letter, marks in tests.items()
    )
    files = {
        "graders/q/assignment.toml": f'title = "Quiz"\n{toml}',
        "graders/q/test_q.py": header + body + more.pop("extra", ""),
    }
    return make_course(tmp_path, {**files, "reference/q/quiz.py": answers("abcdefgh")["quiz.py"], **more})


def scores(graded):
    return {name: record["score"] for name, record in graded.items()}


@pytest.mark.parametrize(
    ("points", "written"), [("1.005", 1.01), ("2.675", 2.68), ("1/3", 0.33), ("-0.125", -0.13)]
)
def test_points_are_rounded_half_up(points, written):
    assert rounded(Fraction(points)) == written


def test_markers_titles_and_parameters(tmp_path):
    extra = '''
@mark.points(1)
@mark.parametrize("letter", "abc")
def test_shared(letter):
    """Knows a letter

    More for the instructor."""
    assert knows(letter)

@mark.hidden
@mark.hint("Look again.")
@mark.points(0.1)
class TestSecret:
    @mark.parametrize("letter", ["g", pytest.param("h", marks=mark.points(2))])
    def test_it(self, letter):
        assert knows(letter)

def test_skips_for_some():
    if not knows("d"):
        pytest.skip("no d")
'''
    tests = {"a": "@mark.points(2.5)", "b": "", "y": "@mark.skip", "z": "@mark.xfail"}
    course = quiz(tmp_path, "", tests, extra=extra)
    record = grade_files(course, "q", {"s": answers("ah")}, tmp_path)["s"]
    assert [
        (c["id"].partition("::")[2], c["title"], c["score"], c["max_score"], c["hidden"])
        for c in record["checks"]
    ] == [
        ("test_a", "test_a", 2.5, 2.5, False),
        ("test_b", "test_b", 0, 1, False),
        ("test_shared[a]", "Knows a letter [a]", 0.3333, 0.3333, False),
        ("test_shared[b]", "Knows a letter [b]", 0, 0.3333, False),
        ("test_shared[c]", "Knows a letter [c]", 0, 0.3333, False),
        ("TestSecret::test_it[1]", "test_it [1]", 0, 0.1, True),
        ("TestSecret::test_it[2]", "test_it [2]", 2, 2, True),
        ("test_skips_for_some", "test_skips_for_some", 0, 1, False),
    ]
    assert (record["score"], record["exact_score"], record["max_score"]) == (4.83, "29/6", 7.6)
    assert checks(record)["test_q.py::TestSecret::test_it[1]"]["hint"] == "Look again."


def test_groups(tmp_path):
    toml = """
[groups.weighted]
weight = 8
checks = ["*test_a", "test_q.py::test_b"]
[groups.whole]
all_or_nothing = true
[groups.bonus]
optional = true
needs = ["whole"]
[checks."*test_f"]
void = "It was unfair."
"""
    tests = {"a": "@mark.points(3)", "b": "", "c": "@mark.group('whole')", "d": "@mark.group('whole')"}
    course = quiz(tmp_path, toml, {**tests, "e": "@mark.group('bonus')", "f": ""})
    graded = grade_files(
        course, "q", {name: answers(name) for name in ("a", "b", "c", "cd", "ce", "cde", "abcde")}, tmp_path
    )
    assert scores(graded) == {"a": 6, "b": 2, "c": 0, "cd": 2, "ce": 0, "cde": 3, "abcde": 11}
    assert {record["max_score"] for record in graded.values()} == {10}


def test_rubric(tmp_path):
    toml = """
cap = 3
must_compile = true
[groups.extra]
optional = true
declared = true
[manual.report]
points = 0.5
"""
    extra = "def test_style():\n    if not knows('h'):\n        fairmark.pending('unusual')\n"
    course = quiz(
        tmp_path, toml, {"a": "", "b": "@mark.points(0.5)", "c": "@mark.group('extra')"}, extra=extra
    )
    declared = {"fairmark.toml": 'options = ["extra"]'}
    submissions = {
        "undeclared": answers("abch"),
        "capped": answers("abch", **declared),
        "misdeclared": answers("ch", **{"fairmark.toml": 'options = ["xtra"]'}),
        "unusual": answers("a"),
        "broken": answers("abch", **{"unused.py": "def"}),
    }
    graded = grade_files(course, "q", submissions, tmp_path)
    found = {
        name: (r["state"], r["raw_score"], r["score"], r["pending_points"]) for name, r in graded.items()
    }
    assert found == {
        "undeclared": ("provisional", 2.5, 2.5, 0.5),
        "capped": ("provisional", 3.5, 3, 0.5),
        "misdeclared": ("provisional", 2, 2, 0.5),
        "unusual": ("provisional", 1, 1, 1.5),
        "broken": ("graded", 0, 0, 0),
    }
    assert [(a["kind"], a["points"]) for a in graded["capped"]["adjustments"]] == [("cap", -0.5)]
    assert "unused.py, line 1" in graded["broken"]["checks"][0]["message"]
    assert "Did you mean 'extra'?" in str(graded["misdeclared"]["notes"])
    assert "fairmark.toml" in checks(graded["undeclared"])["test_q.py::test_c"]["message"]


def test_stages(tmp_path):
    toml = "".join(f'[[stages]]\nname = "{name}"\n' for name in ("one", "two", "three"))
    tests = {
        "a": "@mark.stage('one')",
        "x": "@mark.stage('one', until='two')",
        "b": "@mark.stage('two')",
        "c": "@mark.stage('two')",
        "d": "@mark.stage('three')",
    }
    course = quiz(tmp_path, toml, tests, **{"reference/q/stages/one/quiz.py": answers("ax")["quiz.py"]})
    submissions = {name: answers(name) for name in ("ax", "ab", "abc", "abcd")}
    submissions["declared"] = answers("abcd", **{"fairmark.toml": 'stage = "two"'})
    graded = grade_files(course, "q", submissions, tmp_path)
    assert {name: (record["stage"], record["score"]) for name, record in graded.items()} == {
        "ax": ("one", 2),
        "ab": ("two", 2.5),
        "abc": ("two", 4),
        "abcd": ("three", 5),
        "declared": ("two", 4),
    }
    assert lost(graded["abcd"]) == set()


def test_profiles(tmp_path):
    course = quiz(tmp_path, 'profiles = ["fair", "pinned"]', {"a": "", "b": "@mark.profile('pinned')"})
    fair = grade_files(course, "q", {"s": answers("a")}, tmp_path)["s"]
    pinned = grade_files(course, "q", {"s": answers("a")}, tmp_path, args=["--profile", "pinned"])["s"]
    assert [(r["profile"], r["score"], r["max_score"]) for r in (fair, pinned)] == [
        ("fair", 1, 1),
        ("pinned", 1, 2),
    ]
