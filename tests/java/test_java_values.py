"""Java's own ways of declaring things, through a reference that is itself Java."""

import pytest

from harness import grade_files, make_course
from java.support import by_name, edited, failures, needs_jdk, under

pytestmark = needs_jdk

ZOO = {
    "cat/someone/zoo/Kinds.java": """
        package cat.someone.zoo;
        import java.util.*;
        public class Kinds {
            public static int counter = 1;
            protected static final char MARK = '•';
            public static String of(int value) { return "int"; }
            public static String of(long value) { return "long"; }
            public static String of(double value) { return "double"; }
            public static String of(boolean value) { return "boolean"; }
            public static String of(String value) { return "String"; }
            public static String of(Animal value) { return "Animal"; }
            public static String of(Cat value) { return "Cat"; }
            public static String of(int first, int... rest) { return "varargs " + rest.length; }
            static String either(Object value) { return "Object"; }
            static String either(CharSequence value) { return "CharSequence"; }
            static char after(char letter) { return (char) (letter + 1); }
            static float tenth() { return 0.1f; }
            static double mean(List<Double> values) { return (values.get(0) + values.get(1)) / 2; }
            static char[][] grid() { return new char[][] {{'a', 'b'}, {'c'}}; }
            static void clear(int[][] rows) { rows[1][0] = 0; }
            static Set<List<Integer>> pairs() { return Set.of(List.of(1, 2)); }
            static Optional<String> find(Map<Character, String> names, char key) {
                return Optional.ofNullable(names.get(key));
            }
            static long total(Set<Long> values) { return values.stream().mapToLong(n -> n).sum(); }
            static <T> List<T> same(List<T> items) { return items; }
            static int minus(int from, int amount) { return from - amount; }
            static java.time.LocalDate tomorrow(java.time.LocalDate day) { return day.plusDays(1); }
            static StringBuilder builder() { return new StringBuilder("ab"); }
            static int length(String text) { return text.length(); }
            static int divide(int top, int bottom) { return top / bottom; }
            static String read(String path) throws java.io.IOException {
                try (Scanner lines = new Scanner(new java.io.File(path))) { return lines.nextLine(); }
            }
            static String toJSON() { return "{}"; }
            static void tell(Listener listener) { listener.onNews("hi"); listener.onEnd(); }
            interface Listener { void onNews(String text); void onEnd(); }
        }
    """,
    "cat/someone/zoo/Animal.java": """
        package cat.someone.zoo;
        public abstract class Animal implements Comparable<Animal> {
            public enum Mood { CALM { public String toString() { return "zzz"; } }, WILD }
            protected final int[] meals = {1, 2};
            private int age;
            protected Animal(int age) { this.age = age; }
            public int getAge() { return age; }
            public void setAge(int age) { this.age = age; }
            int firstMeal() { return meals[0]; }
            public abstract Animal copy();
            public int compareTo(Animal other) { return age - other.age; }
        }
    """,
    "cat/someone/zoo/Cat.java": """
        package cat.someone.zoo;
        import java.util.*;
        public class Cat extends Animal implements Iterable<String> {
            public Cat() { this(0); }
            public Cat(int age) { super(age); }
            public Cat(Cat other) { super(other.getAge()); }
            public Cat copy() { return new Cat(this); }
            public Iterator<String> iterator() { return List.of("mi", "au").iterator(); }
        }
    """,
    "data.txt": "first line\n",
}

GRADER = """
    import datetime
    import pytest
    import zoo
    from kinds import of
    from zoo import Animal, Cat, Kinds

    def test_overloads():
        given = [1, 2**40, 1.5, True, "x", Cat()]
        assert [of(value) for value in given] == ["int", "long", "double", "boolean", "String", "Cat"]
        assert Kinds.either("x") == Kinds.either(None) == "CharSequence"

    def test_varargs():
        assert [of(1, 2, 3), of(1, [2])] == ["varargs 2", "varargs 1"]

    def test_keywords():
        assert Kinds.minus(5, amount=2) == 3

    def test_constructors():
        assert [Cat().get_age(), Cat(4).get_age(), Cat(Cat(7)).copy().get_age()] == [0, 4, 7]
        with pytest.raises(TypeError):
            Animal(1)

    def test_hierarchy():
        assert isinstance(Cat(), Animal) and not issubclass(Animal, zoo.Cat)

    def test_statics():
        Kinds.counter += 1
        assert (Kinds.counter, Kinds.MARK) == (2, "•")

    def test_scalars():
        assert (Kinds.after("a"), Kinds.tenth(), Kinds.to_json()) == ("b", 0.1, "{}")
        assert Kinds.tomorrow(datetime.date(2024, 2, 28)) == datetime.date(2024, 2, 29)
        assert Kinds.builder().append("c") == "abc"

    def test_generics():
        assert (Kinds.mean([1, 2]), Kinds.total({1, 2})) == (1.5, 3)
        assert [Kinds.find({"k": "v"}, key) for key in "kx"] == ["v", None]

    def test_containers():
        rows = [[1], [2]]
        Kinds.clear(rows)
        assert (rows, Kinds.grid(), Kinds.pairs()) == ([[1], [0]], [["a", "b"], ["c"]], {(1, 2)})
        assert Kinds.same(rows) is rows

    def test_live_array():
        cat = Cat()
        cat.meals[0] = 9
        assert cat.first_meal() == 9

    def test_properties():
        cat = Cat(1)
        cat.age = 5
        assert cat.age == 5

    def test_operators():
        assert [cat.age for cat in sorted([Cat(3), Cat(1)])] == [1, 3]
        assert list(Cat()) == ["mi", "au"] and "au" in Cat()

    def test_nested_enum():
        assert (str(Animal.Mood.CALM), Animal.Mood.CALM.name, len(Animal.Mood)) == ("zzz", "CALM", 2)

    @pytest.mark.parametrize(
        "error, call",
        [
            (TypeError, lambda: Kinds.length(None)),
            (ZeroDivisionError, lambda: Kinds.divide(1, 0)),
            (IndexError, lambda: Kinds.clear([])),
            (FileNotFoundError, lambda: Kinds.read("absent.txt")),
        ],
        ids=["null", "zero", "index", "file"],
    )
    def test_exceptions(error, call):
        with pytest.raises(error):
            call()

    def test_files(tmp_path):
        (tmp_path / "note.txt").write_text("ñ")
        assert [Kinds.read("data.txt"), Kinds.read(tmp_path / "note.txt")] == ["first line", "ñ"]

    def test_object_of_the_test():
        class Spy:
            heard = []
            def on_news(self, text): self.heard.append(text)
            def on_end(self): self.heard.append("end")
        Kinds.tell(Spy())
        assert Spy.heard == ["hi", "end"]
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("zoo")
    course = make_course(tmp_path, {"graders/zoo/test_zoo.py": GRADER, **under("reference/zoo", ZOO)})
    moved = {path.replace("someone", "other"): text.replace("someone", "other") for path, text in ZOO.items()}
    faulty = edited(
        ZOO,
        ("int firstMeal", "private int firstMeal"),
        ("static int minus", "int minus"),
        ("char after(char letter)", "char after(int letter)"),
        ('"Cat"', '"Animal"'),
    )
    students = {"own-package": under("lab", moved), "faulty": faulty, "python": {"zoo.py": ""}}
    return grade_files(course, "zoo", students, tmp_path, args=["--jobs", 1])


def test_every_kind_of_member_crosses_in_any_package(graded):
    assert failures(graded["own-package"]) == {}
    assert graded["own-package"]["score"] == 19


def test_a_member_of_the_wrong_kind_blocks_only_its_check(graded):
    blocked = dict.fromkeys(["live_array", "keywords", "scalars"], "blocked")
    assert failures(graded["faulty"]) == {"overloads": "failed", **blocked}


def test_the_report_says_what_is_wrong_with_the_member(graded):
    found = by_name(graded["faulty"])
    assert "firstMeal is private" in found["live_array"]["message"]
    assert "minus must be static" in found["keywords"]["message"]
    assert (
        found["scalars"]["evidence"]["detail"]
        == "called:   static after(String)\ndeclared: static after(int)"
    )


def test_a_java_reference_allows_only_java(graded):
    assert graded["python"]["score"] == 0
    assert "does not allow" in graded["python"]["checks"][0]["message"]
