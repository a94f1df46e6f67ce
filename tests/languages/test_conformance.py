"""What every language must do. One grader is run on a right and on a faulty solution in each."""

import pytest

from harness import grade_files, make_course
from java.support import by_name, edited, failures, needs_jdk, under

GRADER = """
    import fairmark
    import pytest
    from shop import Basket, Item, OutOfStockError, ShopError, Size
    from shop.maths import LIMIT, apply_twice, depth, factorial, grow, next_ticket, shout, sort_in_place
    from shop.maths import spin, stop, tally, word_counts

    def test_values():
        assert factorial(25) == 15511210043330985984000000
        assert word_counts(["ñ", "b", "ñ"]) == {"ñ": 2, "b": 1}

    def test_constant():
        assert LIMIT == 3

    def test_objects():
        assert str(Item("tea", Size.SMALL)) == "tea (SMALL)"
        assert Item("tea", Size.SMALL) in {Item("tea", Size.SMALL)}
        assert Item("tea", Size.SMALL) != Item("tea", Size.LARGE)

    def test_enum():
        assert [size.name for size in Size] == ["SMALL", "LARGE"]
        assert Item("tea", Size.LARGE).get_size() is Size["LARGE"]

    def test_identity():
        basket, item = Basket(), Item("tea", Size.SMALL)
        basket.put(item)
        assert basket.get_items()[0] is item

    def test_defensive_copy():
        basket = Basket()
        basket.get_items().append(Item("tea", Size.SMALL))
        assert basket.get_items() == []

    def test_argument_changed_in_place():
        numbers = [3, 1, 2]
        sort_in_place(numbers)
        assert numbers == [1, 2, 3]

    def test_callback():
        assert apply_twice(lambda n: n * 3, 2) == 18

    def test_own_exception():
        with pytest.raises(ShopError, match="empty") as raised:
            Basket().take()
        assert type(raised.value) is OutOfStockError

    def test_built_in_exception():
        with pytest.raises(ValueError):
            factorial(-1)

    def test_missing_member():
        with pytest.raises(Exception):
            Basket().remove_last()

    def test_output(capsys):
        shout("¡hola!")
        assert capsys.readouterr() == ("¡HOLA!\\n", "done\\n")

    @pytest.mark.parametrize("attempt", [1, 2])
    def test_fresh_state(attempt):
        assert next_ticket() == 1

    @pytest.mark.limits(seconds=0.3)
    def test_time():
        assert spin() == 0

    @pytest.mark.limits(memory_mb=48)
    def test_memory():
        assert grow() == 0

    def test_flood():
        assert tally() == 0

    def test_exit():
        with pytest.raises(ValueError):
            stop()

    def test_recursion():
        with pytest.raises(Exception):
            depth(-1)

    def test_dialogue():
        game = fairmark.start()
        assert game.opening == "> "
        assert game.send("a") == "1 a\\n> "
        assert fairmark.start().send("b") == "1 b\\n> "
        assert game.send("quit") == "bye\\n"
        assert game.exit_status == 3
"""

PYTHON = {
    "shop/__init__.py": """
        from enum import Enum
        from dataclasses import dataclass

        class ShopError(Exception): pass
        class OutOfStockError(ShopError): pass
        Size = Enum("Size", "SMALL LARGE")

        @dataclass(frozen=True)
        class Item:
            name: str
            size: Size
            def get_size(self): return self.size
            def __str__(self): return f"{self.name} ({self.size.name})"

        class Basket:
            def __init__(self): self._items = []
            def put(self, item): self._items.append(item)
            def get_items(self): return list(self._items)
            def take(self): raise OutOfStockError("the basket is empty")
            def remove_last(self): return self._items.pop()
    """,
    "shop/maths.py": """
        import math, sys, time
        LIMIT = 3
        tickets = []
        def factorial(n): return math.factorial(n)
        def word_counts(words): return {word: words.count(word) for word in words}
        def sort_in_place(numbers): numbers.sort()
        def apply_twice(function, n): return function(function(n))
        def shout(text): print(text.upper()); print("done", file=sys.stderr)
        def next_ticket(): tickets.append(1); return len(tickets)
        def spin(): return 0
        def grow(): return 0
        def tally(): return 0
        def stop(): raise ValueError
        def depth(n): raise ValueError
    """,
    "main.py": """
        import sys
        turn = 0
        while (line := input("> ")) != "quit":
            turn += 1
            print(turn, line)
        print("bye")
        sys.exit(3)
    """,
}
PYTHON_FAULTS = [
    ("LIMIT = 3", "LIMIT = 4"),
    ("list(self._items)", "self._items"),
    ("numbers.sort()", "return sorted(numbers)"),
    ("class OutOfStockError(ShopError)", "class OutOfStockError(Exception)"),
    ("def remove_last", "def remove_lats"),
    ("def spin(): return 0", "def spin(): return any(time.process_time() > 9 for _ in range(10**9))"),
    ("def grow(): return 0", "def grow(): return len([bytearray(1 << 20) for _ in range(400)])"),
    ("def tally(): return 0", "def tally(): [print('x' * 999) for _ in range(9999)]; return 0"),
    ("def stop(): raise ValueError", "def stop(): sys.exit(0)"),
    ("def depth(n): raise ValueError", "def depth(n): return depth(n + 1)"),
    ("sys.exit(3)", "sys.exit(0)"),
]

JAVA = {
    "shop/ShopError.java": """
        package shop;
        public class ShopError extends Exception { ShopError(String message) { super(message); } }
    """,
    "shop/OutOfStockError.java": """
        package shop;
        public class OutOfStockError extends ShopError { OutOfStockError(String why) { super(why); } }
    """,
    "shop/Size.java": "package shop; public enum Size { SMALL, LARGE }",
    "shop/Item.java": """
        package shop;
        public record Item(String name, Size size) {
            public Size getSize() { return size; }
            public String toString() { return name + " (" + size + ")"; }
        }
    """,
    "shop/Basket.java": """
        package shop;
        import java.util.*;
        public class Basket {
            private final List<Item> items = new ArrayList<>();
            public void put(Item item) { items.add(item); }
            public List<Item> getItems() { return Collections.unmodifiableList(items); }
            public Item take() throws Exception { throw new OutOfStockError("the basket is empty"); }
            public Item removeLast() { return items.remove(items.size() - 1); }
        }
    """,
    "shop/Maths.java": """
        package shop;
        import java.math.BigInteger;
        import java.util.*;
        import java.util.function.IntUnaryOperator;
        public class Maths {
            public static final int LIMIT = 3;
            private static int tickets;
            public static BigInteger factorial(int n) {
                if (n < 0) throw new IllegalArgumentException();
                return n == 0 ? BigInteger.ONE : factorial(n - 1).multiply(BigInteger.valueOf(n));
            }
            public static Map<String, Integer> wordCounts(List<String> words) {
                Map<String, Integer> counts = new HashMap<>();
                for (String word : words) counts.merge(word, 1, Integer::sum);
                return counts;
            }
            public static void sortInPlace(int[] numbers) { Arrays.sort(numbers); }
            public static int applyTwice(IntUnaryOperator f, int n) { return f.andThen(f).applyAsInt(n); }
            public static void shout(String text) {
                System.out.println(text.toUpperCase());
                System.err.println("done");
            }
            public static int nextTicket() { return ++tickets; }
            public static int spin() { return 0; }
            public static int grow() { return 0; }
            public static int tally() { return 0; }
            public static void stop() { throw new NumberFormatException(); }
            public static int depth(int n) { throw new IllegalStateException(); }
        }
    """,
    "Main.java": """
        import java.util.Scanner;
        public class Main {
            static int turn;
            public static void main(String[] arguments) {
                while (true) {
                    System.out.print("> ");
                    String line = new Scanner(System.in).nextLine();
                    if (line.equals("quit")) break;
                    System.out.println(++turn + " " + line);
                }
                System.out.println("bye");
                System.exit(3);
            }
        }
    """,
}
JAVA_FAULTS = [
    ("LIMIT = 3", "LIMIT = 4"),
    ("Collections.unmodifiableList(items)", "items"),
    ("Arrays.sort(numbers)", "Arrays.sort(numbers.clone())"),
    ("OutOfStockError extends ShopError", "OutOfStockError extends Exception"),
    ("removeLast", "removeLats"),
    ("spin() {", "spin() { for (long end = System.nanoTime() + 9_000_000_000L; System.nanoTime() < end;);"),
    ("grow() {", "grow() { byte[][] kept = new byte[400][1 << 20];"),
    ("tally() {", 'tally() { for (int i = 0; i < 9999; i++) System.out.println("x".repeat(999));'),
    ("throw new NumberFormatException();", "System.exit(0);"),
    ("throw new IllegalStateException();", "return depth(n + 1);"),
    ("System.exit(3)", "System.exit(0)"),
]
SOLUTIONS = {"python": (PYTHON, PYTHON_FAULTS), "java": (JAVA, JAVA_FAULTS)}


@pytest.fixture(scope="module", params=["python", pytest.param("java", marks=needs_jdk)])
def graded(request, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp(request.param)
    files = {
        "graders/shop/assignment.toml": 'title = "Shop"\nlanguages = ["python", "java"]',
        "graders/shop/test_shop.py": GRADER,
        "fixtures/shop/turns.in": "a\nb\nquit\n",
        "expected_output/shop/turns.out": "> 1 a\n> 2 b\n> bye\n",
        "expected_output/shop/turns.exit": "3\n",
        **under("reference/shop", PYTHON),
    }
    right, faults = SOLUTIONS[request.param]
    students = {"right": right, "faulty": edited(right, *faults)}
    records = grade_files(make_course(tmp_path, files), "shop", students, tmp_path, args=["--jobs", 1])
    assert {record["language"] for record in records.values()} == {request.param}
    return records


def test_a_right_solution_gets_full_marks(graded):
    assert failures(graded["right"]) == {}
    assert graded["right"]["score"] == 21


def test_each_fault_costs_its_own_checks_with_the_same_status(graded):
    assert failures(graded["faulty"]) == {
        "constant": "failed",
        "defensive_copy": "failed",
        "argument_changed_in_place": "failed",
        "own_exception": "failed",
        "missing_member": "blocked",
        "time": "timeout",
        "memory": "memory_limit",
        "flood": "output_limit",
        "exit": "crashed",
        "recursion": "crashed",
        "dialogue": "failed",
        "turns": "failed",
    }


def test_a_misspelt_name_is_pointed_out(graded):
    message = by_name(graded["faulty"])["missing_member"]["message"]
    assert "didyoumeanremovelats?" in message.lower().replace("_", "").replace(" ", "")


@pytest.mark.parametrize(
    ("check", "line"), [("own_exception", "take"), ("exit", "stop"), ("time", "spin"), ("memory", "grow")]
)
def test_the_trace_holds_the_students_own_line(graded, check, line):
    frames = by_name(graded["faulty"])[check]["evidence"]["frames"]
    assert frames
    assert all(line in frame["source"] for frame in frames)
