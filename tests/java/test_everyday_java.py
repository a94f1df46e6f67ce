"""Generics, a forgotten import and assumptions, which students and instructors meet every day."""

from harness import grade_files, make_course
from java.support import by_name, failures, needs_jdk, needs_junit

HEAT = """
    import java.util.*;
    import java.util.function.*;
    class Bag<T> {
        protected final List<T> items = new ArrayList<>();
        public void add(T item) { items.add(item); }
        public void addAll(Collection<? extends T> more) { items.addAll(more); }
    }
    class Sorted<U extends Comparable<U>> extends Bag<U> {}
    public class Heat extends Sorted<Double> {
        public double total() { double sum = 0; for (double item : items) sum += item; return sum; }
        public static double twice(Function<Double, Double> f) { return 2 * f.apply(1.0); }
        public static double same(UnaryOperator<Double> f) { return f.apply(1.0); }
        public static void fail() { throw new NoSuchElementException(); }
    }
"""
HEAT_TESTS = """
    import pytest
    from heat import Heat

    def test_inherited():
        heat = Heat()
        heat.add(1)
        heat.add_all([2, 0.5])
        assert heat.total() == 3.5

    def test_callbacks():
        assert (Heat.twice(lambda x: 1), Heat.same(lambda x: 3)) == (2, 3)

    def test_raising():
        with pytest.raises(KeyError):
            Heat.fail()
"""
ASSUMING = {
    "FourTest.java": """
        import org.junit.*;
        import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class)
        public class FourTest {
            @Parameterized.Parameters public static Object[] all() { return new Object[] {3, 4, -1}; }
            @Parameterized.Parameter public int n;
            @Test public void four() { Assume.assumeTrue(Sq.takes(n)); Assert.assertEquals(n * n, Sq.of(n)); }
        }
    """,
    "FiveTest.java": """
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.*;
        class FiveTest {
            @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {3, 4, -1})
            void five(int n) {
                Assumptions.assumeTrue(Sq.takes(n));
                Assertions.assertEquals(n * n, Sq.of(n));
            }
        }
    """,
}
SQUARE = "class Sq { static boolean takes(int n) { return n >= 0; } static int of(int n) { return n * n; } }"


@needs_jdk
def test_type_variables_and_a_forgotten_import(tmp_path):
    files = {"graders/heat/test_heat.py": HEAT_TESTS, "reference/heat/Heat.java": HEAT}
    files["graders/heat/assignment.toml"] = 'title = "Heat"\nmodules = ["heat"]'
    imports = "import java.util.List; import java.util.ArrayList; import java.util.Collection;"
    students = {"forgetful": {"Heat.java": HEAT.replace("import java.util.*;", imports)}}
    graded = grade_files(make_course(tmp_path, files), "heat", students, tmp_path, args=["--jobs", 1])
    assert failures(graded["forgetful"]) == {"raising": "blocked"}
    assert "cannot find symbol" in str(by_name(graded["forgetful"])["raising"])


@needs_junit
def test_cases_that_the_reference_runs_remain_a_check(tmp_path):
    files = {f"graders/sq/{name}": text for name, text in ASSUMING.items()} | {"reference/sq/Sq.java": SQUARE}
    versions = {"right": SQUARE, "wrong": SQUARE.replace("n * n", "-1"), "skips": SQUARE.replace("0", "4")}
    students = {name: {"Sq.java": text} for name, text in versions.items()}
    graded = grade_files(make_course(tmp_path, files), "sq", students, tmp_path, args=["--jobs", 1])
    assert [graded[name]["score"] for name in versions] == [2, 0, 0]


@needs_jdk
def test_an_empty_container_is_false_and_a_python_package_is_no_wrapper(tmp_path):
    pile = "package piles; public class Pile { int n; void push() { n++; } int size() { return n; } }"
    tests = "from piles import Pile\ndef test_truth():\n    pile = Pile()\n    assert not pile\n"
    files = {
        "graders/p/test_p.py": tests + "    pile.push()\n    assert pile",
        "reference/p/piles/Pile.java": pile,
    }
    files["graders/p/assignment.toml"] = 'title = "P"\nlanguages = ["java", "python"]'
    python = {
        "piles/__init__.py": "from .core import Pile",
        "piles/core.py": "class Pile(list):\n    def push(self): self.append(0)",
        "piles/__main__.py": "",
    }
    students = {
        "java": {"Pile.java": pile},
        "python": python,
        "wrong": {"Pile.java": pile.replace("n++;", "")},
    }
    graded = grade_files(make_course(tmp_path, files), "p", students, tmp_path)
    assert [record["score"] for record in graded.values()] == [1, 1, 0]


@needs_junit
def test_another_package_line_passes_and_a_broken_class_is_named_as_the_cause(tmp_path):
    pile = "package piles; public class Pile { }"
    test = "package piles; public class PileTest { @org.junit.Test public void made() { new Pile(); } }"
    main = "class Main { public static void main(String[] a) throws Exception { "
    main += 'Class.forName("piles.Pile"); } }'
    files = {"graders/p/PileTest.java": test, "reference/p/Pile.java": pile, "reference/p/Main.java": main}
    course = make_course(tmp_path, files | {"fixtures/p/a.in": "", "expected_output/p/a.out": ""})
    students = {
        "moved": {"Pile.java": pile.replace("piles", "heaps"), "Main.java": main},
        "broken": {"Pile.java": pile.removesuffix("}"), "Main.java": main},
    }
    graded = grade_files(course, "p", students, tmp_path)
    assert by_name(graded["moved"])["made"]["status"] == "passed"
    assert "does not compile" in by_name(graded["broken"])["a"]["message"]


@needs_junit
def test_the_rule_expected_exception_shows_no_raw_trace(tmp_path):
    test = """import org.junit.rules.ExpectedException;
    public class CalcTest {
        @org.junit.Rule public ExpectedException thrown = ExpectedException.none();
        @org.junit.Test public void refuses() { thrown.expect(ArithmeticException.class); Calc.run(); }
    }"""
    calc = "class Calc { static void run() { throw new ArithmeticException(); } }"
    course = make_course(tmp_path, {"graders/c/CalcTest.java": test, "reference/c/Calc.java": calc})
    graded = grade_files(
        course, "c", {"s": {"Calc.java": calc.replace("Arithmetic", "IllegalState")}}, tmp_path
    )
    message = by_name(graded["s"])["refuses"]["message"]
    assert "IllegalStateException" in message and "\tat " not in message
