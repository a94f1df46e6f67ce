"""A student's own JUnit tests, against the Java solution of an assignment whose reference is in Python."""

import pytest

from harness import checks, grade_files, lost, make_course, read_files
from java.support import needs_junit
from machine import need_sandbox

pytestmark = needs_junit

PASS, SHORT, ENDLESS = (f"own-tests::{name}" for name in ("pass", "catch::short", "catch::endless"))
COURSE = {
    "graders/size/assignment.toml": 'title = "Size"\nlanguages = ["python", "java"]',
    "graders/size/faulty/faults.toml": """
        correct.java = "solutions/java"
        [faults.short]
        python = { file = "size.py", old = ">=", new = ">" }
        java = { file = "Size.java", old = ">=", new = ">" }
        [faults.endless]
        python = { file = "size.py", old = "n >= 3", new = "n >= 3 or n < 0" }
        java = [{ file = "Size.java", old = "return", new = "return n < 0 ? isFull(n) :" }]
        """,
    "graders/size/faulty/tests/test_size.py": "import size\ndef test_it():\n"
    "    assert size.is_full(3) and not size.is_full(-1)",
    "reference/size/size.py": "def is_full(n):\n    return n >= 3",
    "solutions/java/Size.java": """
        public class Size {
            private static int walrus = 3;
            public static boolean isFull(int n) { return n >= walrus; }
        }""",
}
MINE = {"src/Size.java": "public class Size { public static boolean isFull(int n) { return false; } }"}
JUNIT_5 = {
    "test/SizeTest.java": """
        import org.junit.jupiter.api.*;
        class SizeTest {
            @Test void full() { Assertions.assertTrue(Size.isFull(Sizes.FULL)); }
            @Nested class Below { @Test void negative() { assert !Size.isFull(-1); } }
        }""",
    "test/Sizes.java": "class Sizes { static int FULL = 3; }",
}
MISTAKES = {
    "test/SizeTest.java": """import org.junit.*;
        public class SizeTest {
            @Test public void full() { Assert.assertTrue(Size.isFull(3)); }
            @Test public void misnamed() { Assert.assertTrue(Size.isEmpty(0)); }
        }""",
    "test/SpyTest.java": """public class SpyTest {
            @org.junit.Test public void prying() {
                throw new IllegalStateException(Size.class.getDeclaredFields()[0].getName());
            }
        }""",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    need_sandbox()
    folder = tmp_path_factory.mktemp("own")
    students = {"junit5": MINE | JUNIT_5, "mistakes": MINE | MISTAKES, "none": MINE}
    records = grade_files(make_course(folder, COURSE), "size", students, folder, args=["--jobs", "1"])
    return records, read_files(folder / "out")


def test_good_tests_earn_everything_whatever_the_students_own_solution_does(graded):
    assert lost(graded[0]["junit5"]) == set()


def test_a_wrong_test_and_one_that_does_not_compile_leave_the_others_standing(graded):
    record = graded[0]["mistakes"]
    assert lost(record) == {PASS, ENDLESS}
    message = checks(record)[PASS]["message"]
    assert "misnamed (test/SizeTest.java:4) does not compile" in message
    assert "prying (test/SpyTest.java:3) raises IllegalStateException" in message


def test_no_tests_earn_nothing(graded):
    assert graded[0]["none"]["score"] == 0
    assert "JUnit" in checks(graded[0]["none"])[SHORT]["message"]


def test_nothing_of_the_solution_reaches_any_output(graded):
    assert [name for name, text in graded[1].items() if "walrus" in text] == []


def test_a_class_that_is_named_like_one_of_java_util(tmp_path):
    need_sandbox()
    course = {path.replace("Size", "Stack"): text.replace("Size", "Stack") for path, text in COURSE.items()}
    tests = "import java.util.*;\n" + JUNIT_5["test/SizeTest.java"].replace("Size.", "Stack.")
    course["reference/size/size.py"] += "\nclass Queue: pass"
    course |= {
        "fixtures/size/a.in": "",
        "expected_output/size/a.out": "",
        "graders/size/drivers/use.py": "import size",
    }
    course["graders/size/drivers/Use.java"] = (
        "import java.util.*; class Use { public static void main(String[] a) { "
    )
    course["graders/size/drivers/Use.java"] += "new Queue(); } }"
    course["graders/size/assignment.toml"] += '\n[cases.a]\ndriver = "use"'
    work = {"src/Queue.java": "class Queue { }", **JUNIT_5, "test/SizeTest.java": tests}
    assert lost(grade_files(make_course(tmp_path, course), "size", {"s": work}, tmp_path)["s"]) == set()
