"""What would hand a secret to students, or give them other verdicts, stops the pack."""

from fractions import Fraction
from pathlib import Path
from textwrap import dedent

import pytest

from fairmark.grading.survey import Survey
from fairmark.model.assignment import Assignment, Settings, Stage
from fairmark.model.checks import ListedCheck
from fairmark.model.errors import CourseError
from fairmark.packs.division import divide
from fairmark.packs.helpers import Helpers
from harness import fairmark, make_course

REFERENCE = "def double(number): return 2 * number\n"
BASE = {"graders/lab/assignment.toml": 'title = "Lab"', "reference/lab/calc.py": REFERENCE}


def refusal(tmp_path, files):
    course = make_course(tmp_path, BASE | files)
    done = fairmark("pack", "lab", "--for", "student", "--out", tmp_path / "out", "--course", course, "-j", 1)
    assert done.returncode == 2, done.stdout + done.stderr
    assert not (tmp_path / "out").exists()
    return done.stderr


def test_a_mixed_file_is_refused_with_how_to_split_it(tmp_path):
    tests = """
        import calc, pytest

        @pytest.mark.parametrize("n", [1, pytest.param(77, marks=pytest.mark.hidden)])
        def test_double(n): assert calc.double(n) == n + n

        @pytest.mark.hidden
        @pytest.mark.skip
        def test_later(): pass
    """
    complaint = refusal(tmp_path, {"graders/lab/test_calc.py": tests})
    assert "test_calc.py: it mixes hidden and visible tests" in complaint
    assert "Move test_double[77], test_later to a file of their own, such as test_calc_hidden.py" in complaint


def test_secrets_in_files_that_visible_tests_need(tmp_path):
    read = "from pathlib import Path\ndef read(name): return (Path(__file__).parent / name).read_text()\n"
    files = {
        "assignment.toml": 'title = "Lab"\n[pack]\ninclude = ["cleared.txt", "test_*"]',
        "cases.py": read + "OPEN = [1]\nSECRET = [2]",
        "both.txt": "1 2",
        "cleared.txt": "3",
        "solution.py": REFERENCE.replace("\n", "\r\n"),
        "test_a.py": """
            import calc, cases, solution
            from test_b import SEVEN
            def test_a():
                assert calc.double(cases.OPEN[0]) == solution.double(1) < SEVEN
                assert cases.read("both.txt") and cases.read("cleared.txt")
        """,
        "test_b.py": """
            import cases, pytest
            SEVEN = 7
            @pytest.mark.hidden
            def test_b(): assert cases.read("both.txt") + cases.read("cleared.txt")
        """,
        "test_c.py": "import cases, pytest\n@pytest.mark.hidden\ndef test_c(): assert cases.SECRET",
    }
    lines = refusal(tmp_path, {f"graders/lab/{name}": text for name, text in files.items()}).splitlines()
    found = dict(line.rpartition("graders/lab/")[2].split(": ", 1) for line in lines)
    assert set(found) == {"both.txt", "cases.py", "solution.py", "test_b.py"}
    assert found["both.txt"].startswith("hidden and visible tests both read it")
    assert found["cases.py"].startswith("only hidden tests use SECRET,")
    assert found["solution.py"].startswith("it is a copy of the reference")
    assert found["test_b.py"].startswith("visible tests need it, but it must stay hidden")


def test_a_pack_in_which_the_reference_fails_is_not_written(tmp_path):
    tests = "import calc\ndef test_a(): assert calc.double(__import__('he' + 'lper').ONE) == 2"
    complaint = refusal(tmp_path, {"graders/lab/test_a.py": tests, "graders/lab/helper.py": "ONE = 1"})
    assert "the reference fails these checks inside the pack:\n  test_a.py::test_a" in complaint
    assert "left out: graders/lab/helper.py" in complaint


def divided(**tests):
    listed = tuple(
        ListedCheck(name, "pytest", f"{name}.py::test", settings) for name, settings in tests.items()
    )
    assignment = Assignment("lab", Path(), "Lab", stages=(Stage("a", "a"), Stage("b", "b")))
    return divide(assignment, Survey(listed, {}, frozenset()))


def test_a_right_solution_never_loses_to_a_check_that_is_not_there():
    old, hidden = Settings(until="b"), Settings(stage="b", hidden=True, points=Fraction(3))
    plan = divided(old=old, shown=Settings(stage="b"), hidden=hidden).visible
    assert [check.replacements for check in plan.checks] == [("shown",), ()]
    assert (plan.uncounted_checks, plan.uncounted_points) == (1, 3)
    with pytest.raises(CourseError, match=r"only hidden checks replace old\.py::test"):
        divided(old=old, hidden=hidden)
    with pytest.raises(CourseError, match="nothing to run"):
        divided(hidden=hidden)


def helpers_of(files):
    graders = {name: dedent(text).encode() for name, text in files.items()}
    return Helpers(graders, Assignment("lab", Path(), "Lab"), ["calc"])


def test_imports_are_followed_however_they_are_written():
    needed = {
        "conftest.py": "pytest_plugins = ['plugin']",
        "unit/test_a.py": """
            import calc, beside, tools.deep as deep
            def test_a():
                from lazy import thing
                importlib.import_module("named")
        """,
        "tools/deep.py": "from . import sibling\nfrom .sub.leaf import x",
    }
    needed |= dict.fromkeys(["plugin.py", "lazy.py", "named.py", "unit/beside.py", "tools/__init__.py"], "")
    needed |= dict.fromkeys(["tools/sibling.py", "tools/sub/leaf.py"], "")
    others = dict.fromkeys(
        ["calc.py", "sibling.py", "tools/unused.py", "other/conftest.py", "faulty/lazy.py"], ""
    )
    assert helpers_of(needed | others).needed_by(["unit/test_a.py"]) == set(needed)


@pytest.mark.parametrize(
    ("conftest", "secrets"),
    [
        ("@pytest.fixture\ndef secret(): return 1", ["secret"]),
        ("@pytest.fixture(name='secret')\ndef make(): return DATA\nDATA = 1", ["DATA", "secret"]),
        ("secret = []\nsecret.append(7)\nsecret += [8]", ["secret"]),
        ("def secret(): return 1\n@pytest.fixture\ndef shown(): return secret()", []),
        ("def secret(): return 1\n@pytest.fixture(autouse=True)\ndef always(): return secret()", []),
        ("from os import sep as secret\ndef unused(): pass", []),
    ],
)
def test_what_only_hidden_tests_use(conftest, secrets):
    files = {"test_a.py": "def test_a(shown): pass", "test_b.py": "def test_b(shown, secret): pass"}
    helpers = helpers_of(files | {"conftest.py": conftest})
    packed, hidden = helpers.needed_by(["test_a.py"]), helpers.needed_by(["test_b.py"])
    assert helpers.only_for_hidden(packed, ["test_a.py"], hidden).get("conftest.py", []) == secrets


def test_what_only_hidden_junit_tests_use():
    helpers = helpers_of(
        {
            "OpenTest.java": "class OpenTest { @Test void adds() { Cases.open(); } /* Unused */ }",
            "SecretTest.java": "class SecretTest { @Test void a() { Cases.secret(Cases.open(), Own.X); } }",
            "Cases.java": """class Cases {
                static final int A = 1;
                static final int B = 2;
                static int open() { return Deep.of(1); }
                static int secret() { return B; }
            }""",
            **{f"{name}.java": f"class {name} {{}}" for name in ("Deep", "Own", "Unused")},
        }
    )
    packed, hidden = helpers.needed_by(["OpenTest.java"]), helpers.needed_by(["SecretTest.java"])
    assert packed == {"OpenTest.java", "Cases.java", "Deep.java"}
    assert helpers.only_for_hidden(packed, ["OpenTest.java"], hidden) == {"Cases.java": ["B", "secret"]}
