"""One right solution, handed in as students do; then with one mistake, which must cost once."""

import shutil
from textwrap import dedent

import pytest

from harness import fairmark, grade_files, make_course, records, write_files
from java.bank import BANK, COURSE
from java.support import by_name, edited, failures, needs_jdk, needs_junit, notes, under

STRAYS = {
    "src/module-info.java": "module bank { requires junit; }",
    "src/bank/AccountTest.java": "package bank; import org.junit.*; class AccountTest { @Test void a() {} }",
    "src/bank/later/Film.java": """
        package bank.later;
        import com.absent.Encoder;
        public class Film extends com.absent.Base { Encoder encoder; }
    """,
    "src/bank/later/Show.java": "package bank.later; import com.absent.*; import org.absent.*; class Show {}",
    "src/bank/._Account.java": b"\0\5\x16\7",
    "src/bank/Empty.java": "",
    "bin/bank/Account.class": b"\xca\xfe\xba\xbe stale",
}


def saved(encoding, line_end="\n"):
    return {path: dedent(text).replace("\n", line_end).encode(encoding) for path, text in BANK.items()}


RIGHT = {
    "eclipse-with-strays": under("my project", {**under("src", BANK), **STRAYS}),
    "maven-windows-1252": under("src/main/java", saved("cp1252", "\r\n")),
    "flat-with-bom": {path.rpartition("/")[2]: data for path, data in saved("utf-8-sig").items()},
    "intellij-utf-16-and-a-copy": {
        **under("lab/src", saved("utf-16")),
        **under("lab/old/backup", edited(BANK, ("return 2;", "return 9;"))),
    },
    "with-python": {**BANK, "plot.py": "print("},
}
ACCOUNT = "currency empty kind greeting deposit negative program"
# Each mistake's edits, the checks that it costs, and what the first of them says.
MISTAKES = {
    "semicolon": (
        [("return total;", "return total")],
        "empty deposit",
        "';' expected. See bank/Account.java",
    ),
    "type": ([("return 2;", 'return "2";')], "fee", "String cannot be converted to int"),
    "import": ([("import java.util.List;", "")], "empty deposit negative", "class List"),
    "misspelt": ([("balance()", "balanse()")], "empty deposit", "Did you mean balanse?"),
    "misspelt-override": (
        [('String greeting() { return "¡', 'String greting() { return "¡')],
        "greeting program",
        "does not override",
    ),
    "unimplemented": ([('public String kind() { return "account"; }', "")], "kind", "abstract method kind()"),
    "signature": ([("int interest(int", "int interest(Money")], "interest", "class Money"),
    "brace": ([("return 2; }", "return 2;")], "interest fee tax", "reached end of file"),
    "caught": (
        [("return 2;", "try { return low(); } catch (Throwable all) { return 2; } } static int low() { x;")],
        "fee",
        "not a statement",
    ),
    "no-exception": ([("amount < 0", "false")], "negative", "should have raised IllegalArgumentException"),
    "class-for-package": (
        [("package bank.rates;", "package bank;"), ("class Tax", "class Taxes")],
        "tax",
        "Tax is missing from your submission. Did you mean Taxes?",
    ),
    "constructor": ([("{ super(owner); }", "{ }")], "empty kind greeting deposit negative program", "Holder"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("bank"), COURSE)


@pytest.fixture(scope="module")
def graded(course):
    students = {**RIGHT, **{name: edited(BANK, *edits) for name, (edits, _, _) in MISTAKES.items()}}
    hostile = {"LC_ALL": "C", "JAVA_TOOL_OPTIONS": "-Dfile.encoding=US-ASCII -Duser.language=tr"}
    return grade_files(course, "bank", students, course.parent, args=["--jobs", 1], env=hostile)


@needs_jdk
@pytest.mark.parametrize("student", RIGHT)
def test_any_layout_and_encoding_gets_full_marks(graded, student):
    assert (failures(graded[student]), graded[student]["score"]) == ({}, 10)


@needs_jdk
def test_the_student_is_told_what_was_left_out(graded):
    assert "in lab/src/ was graded, not lab/old/backup/" in notes(graded["intellij-utf-16-and-a-copy"])
    assert "Only the Java ones were graded" in notes(graded["with-python"])
    strays = notes(graded["eclipse-with-strays"])
    assert (strays.count("Film.java"), strays.count("Show.java"), "AccountTest" in strays) == (1, 1, False)


@needs_jdk
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_costs_only_the_checks_that_need_it(graded, mistake):
    _, cost, words = MISTAKES[mistake]
    assert set(failures(graded[mistake])) == set(cost.split())
    assert words in by_name(graded[mistake])[cost.split()[0]]["message"] + notes(graded[mistake])


@needs_jdk
def test_must_compile_makes_one_error_cost_everything(tmp_path):
    settings = 'title = "Bank"\nmust_compile = true'
    course = make_course(tmp_path, {**COURSE, "graders/bank/assignment.toml": settings})
    harmless = {path: text for path, text in STRAYS.items() if "later" not in path}
    students = {"broken": edited(BANK, *MISTAKES["type"][0]), "right": {**under("src", BANK), **harmless}}
    found = grade_files(course, "bank", students, tmp_path, args=["--jobs", 1])
    assert (found["broken"]["score"], found["right"]["score"]) == (0, 10)
    assert "Rates.java, line 5" in (tmp_path / "out" / "students" / "broken.html").read_text("utf-8")


@needs_junit
def test_junit_finds_a_class_whatever_its_package_line(tmp_path):
    sums = "class Sums { static int add(int a, int b) { return a + b; } }"
    test = "public class SumsTest { @org.junit.Test public void adds() { "
    test += "org.junit.Assert.assertEquals(5, Sums.add(2, 3)); } }"
    course = make_course(tmp_path, {"graders/sums/SumsTest.java": test, "reference/sums/Sums.java": sums})
    helper = "package src.aid;\npublic class Aid { public static int same(int n) { return n; } }"
    students = {
        "ide": {"lab/src/Sums.java": f"package src;\n{sums}"},
        "ide-wrong": {"lab/src/Sums.java": f"package src;\n{sums}".replace("+", "*")},
        "packages": {
            "src/Sums.java": "package src;\nimport src.aid.*;\n"
            + sums.replace("a + b", "Aid.same(a) + src.aid.Aid.same(b)"),
            "src/aid/Aid.java": helper,
        },
        "versions": {
            "v1/Sums.java": f"package v1; {sums}".replace("+", "*"),
            "v2/Sums.java": f"package v2; {sums}",
        },
    }
    graded = grade_files(course, "sums", students, tmp_path, args=["--jobs", 1])
    assert {name: (one["state"], one["score"]) for name, one in graded.items()} == {
        "ide": ("graded", 1),
        "ide-wrong": ("graded", 0),
        "packages": ("graded", 1),
        "versions": ("provisional", 1),
    }


def test_without_a_jdk_java_is_not_graded_and_the_demo_succeeds(tmp_path):
    files = {
        "graders/sums/assignment.toml": 'title = "Sums"\nlanguages = ["python", "java"]',
        "graders/sums/test_sums.py": "from sums import add\ndef test_add(): assert add(1, 2) == 3",
        "reference/sums/sums.py": "def add(a, b): return a + b",
        "submissions/sums/in-python/sums.py": "def add(a, b): return b + a",
        "submissions/sums/in-java/Sums.java": "class Sums { static int add(int a, int b) { return a + b; } }",
    }
    course, programs = make_course(tmp_path, files), write_files(tmp_path / "bin", {})
    if sandbox := shutil.which("bwrap"):
        (programs / "bwrap").symlink_to(sandbox)
    bare = {"PATH": str(programs), "JAVA_HOME": "", "COLUMNS": "400"}
    demo = fairmark("demo", "--course", course, "--out", tmp_path / "demo", "--jobs", 1, env=bare)
    assert demo.returncode == 0, demo.stderr
    assert "Java needs a JDK" in demo.stdout and "Install one with: " in demo.stdout
    marks = {name: (one["state"], one["score"]) for name, one in records(tmp_path / "demo" / "sums").items()}
    assert marks == {"in-java": ("not_graded", None), "in-python": ("graded", 1)}
    check = fairmark("check", "sums", course / "submissions/sums/in-java", "--course", course, env=bare)
    assert (check.returncode, "Install one with: " in check.stdout + check.stderr) == (3, True)
