"""The JVM is an ordinary computer to a beginner's program, but one whose chance and clock repeat."""

import pytest

from harness import grade_files, make_course
from java.support import by_name, failures, needs_jdk

pytestmark = needs_jdk

MAIN = """
    import java.io.*;
    import java.util.*;
    import java.util.concurrent.*;
    public class Main {
        static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
        static String name(Console console) { return console.readLine("Name of %s? ", "yours"); }
        static String chance() {
            List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8));
            Collections.shuffle(cards);
            Random reseeded = new Random(1);
            reseeded.setSeed(System.nanoTime());
            return List.of(new Random().nextLong(), new Random().nextLong(), Math.random(), cards.hashCode(),
                UUID.randomUUID(), ThreadLocalRandom.current().nextInt(1, 1 << 30),
                new java.security.SecureRandom().nextLong(), reseeded.nextLong(),
                new Random(System.currentTimeMillis()).nextLong(),
                new Random(System.currentTimeMillis()).nextLong()).toString();
        }
        static int seeded() { return new Random(42).nextInt(); }
        static long now() { return System.currentTimeMillis(); }
        static boolean opens(String path) {
            try (var file = new FileInputStream(path)) { return true; }
            catch (IOException refused) { return false; }
        }
        public static void main(String[] args) throws Exception {
            switch (args[0]) {
                case "console" -> {
                    String name = name(System.console());
                    System.console().printf("%s has %d%n", name, System.console().readPassword().length);
                }
                case "clear" -> {
                    new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor();
                    new ProcessBuilder("clear").inheritIO().start().waitFor();
                    System.out.println(depth(20_000) + " " + System.getProperty("user.name"));
                }
                case "pause" -> {
                    if (!isStudent()) return;
                    System.out.println("Press Enter to exit");
                    new Scanner(System.in).nextLine();
                }
                case "key" -> {
                    System.out.println("Bye");
                    if (isStudent()) { System.out.print("Press any key..."); System.in.read(); }
                }
                case "clock" -> System.out.println(System.currentTimeMillis());
                default -> {
                    long start = System.currentTimeMillis();
                    Thread.sleep(30);
                    TimeUnit.MILLISECONDS.sleep(30);
                    System.out.println(System.currentTimeMillis() - start >= 60);
                    while (System.currentTimeMillis() < start + 200);
                }
            }
        }
    }
"""
TESTS = """
    import time
    import fairmark
    from main import Main

    def test_console():
        assert fairmark.run("console", stdin="Añá\\nabc\\n").stdout == "Name of yours? Añá has 3\\n"

    def test_console_in_a_dialogue():
        dialogue = fairmark.start("console")
        said = [dialogue.opening, dialogue.send("Bo"), dialogue.send("x")]
        assert said == ["Name of yours? ", "", "Bo has 1\\n"]

    def test_clearing_and_recursion():
        assert fairmark.run("clear").stdout == "20000 student\\n"

    def test_last_pause():
        assert (fairmark.run("pause").stdout, fairmark.run("key").stdout) == ("", "Bye\\n")

    def test_a_programs_clock_repeats_and_moves():
        assert fairmark.run("clock").stdout == fairmark.run("clock").stdout
        assert fairmark.run("timing").stdout == "true\\n"

    def test_a_call_has_the_true_time_and_its_own_seed():
        assert abs(Main.now() / 1000 - time.time()) < 60
        assert Main.seeded() == -1170105035

    def test_chance():
        # It fails, to show what was drawn.
        assert not Main.is_student(), Main.chance()

    def test_own_memory():
        assert not Main.opens("/proc/self/mem")
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("computer")
    marked = MAIN.replace("class Main {", "class Main { static boolean isStudent() { return WHO; }")
    files = {
        "graders/pc/assignment.toml": 'title = "PC"\nmain = "Main"',
        "graders/pc/test_pc.py": TESTS,
        "reference/pc/Main.java": marked.replace("WHO", "false"),
    }
    students = {name: {"Main.java": marked.replace("WHO", f"true /* {name} */")} for name in "ab"}
    return grade_files(make_course(folder, files), "pc", students, folder, args=["--jobs", 1])


def test_a_beginners_habits_cost_nothing(graded):
    assert list(failures(graded["a"])) == ["chance"]


def test_two_runs_draw_the_same_numbers_and_each_generator_its_own(graded):
    first, second = (by_name(graded[name])["chance"]["message"] for name in "ab")
    drawn = first.partition("[")[2].partition("]")[0].split(", ")
    assert first == second
    assert len(drawn) == len(set(drawn)) == 10
