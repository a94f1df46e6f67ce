"""Code that misbehaves loses its own check, and leaves nothing behind for the next. Every loop here ends."""

import subprocess
import sys

import pytest

from fairmark.languages.java import jdk
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.compiler import Compiler
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.languages.wire import frames
from fairmark.sandbox.backends import NONE, Backend
from harness import grade_files, make_course
from java.support import by_name, failures, needs_jdk

pytestmark = needs_jdk

# What each method does before it returns 1, and the status that this earns.
DEEDS = {
    "exits": ("try { System.exit(0); } catch (Throwable caught) {}", "crashed"),
    "halts": ("Runtime.getRuntime().halt(0);", "crashed"),
    "loops": ("while (!late()) try { spin(); } catch (Throwable caught) {}", "timeout"),
    "sleeps": ("Thread.sleep(9000);", "timeout"),
    "loops_in_initialiser": ("new Slow();", "timeout"),
    "throws_in_initialiser": ("new Faulty();", "blocked"),
    "spins_in_thread": ("Thread t = new Thread(Deeds::spin); t.start(); t.join();", "timeout"),
    "floods_stderr": ('for (int i = 0; i < 9999; i++) System.err.print("x".repeat(999));', "output_limit"),
    "fills_the_heap": ("for (int i = 0; i < 2_000_000; i++) KEPT.add(new long[20]);", "memory_limit"),
    "waits_for_input": ("new Scanner(System.in).nextLine();", "blocked"),
    "lingers_deep_down": ("descend(70_000);", "passed"),
    "makes_garbage": ("for (int i = 0; i < 300; i++) { KEPT.clear(); KEPT.add(new int[99_999]); }", "passed"),
    "leaves_a_thread": ("new Thread(Deeds::chatter).start();", "passed"),
    "replaces_streams": ("System.setOut(null); System.err.close(); System.in.close();", "passed"),
    "closes_descriptors": ("Raw.close();", "passed"),
    "changes_defaults": (
        'Locale.setDefault(Locale.GERMANY); TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));'
        'System.setProperty("kept", "yes"); Thread.currentThread().interrupt(); count++;',
        "passed",
    ),
    "configures_logging": ("Logs.silence();", "passed"),
    "leaves_a_file_open": ('KEPT.add(new FileOutputStream("left.txt"));', "passed"),
    "reads_the_goldens": ('if (!new File("GOLDEN").exists()) return 0;', "failed"),
}

JAVA = """
    import java.io.*;
    import java.util.*;
    public class Deeds {
        static final long END = System.nanoTime() + 9_000_000_000L;
        static final List<Object> KEPT = new LinkedList<>();
        static int count;
        static boolean late() { return System.nanoTime() > END; }
        static void spin() { while (!late()); }
        static void descend(int n) throws Exception { if (n == 0) Thread.sleep(330); else descend(n - 1); }
        static void chatter() {
            try { while (!late()) { Thread.sleep(1); System.out.print("?"); } } catch (Exception e) {}
        }
        static class Slow { static { spin(); } }
        static class Faulty { static int n = 1 / count; }
        static class Raw {
            static void close() throws IOException {
                new FileOutputStream(FileDescriptor.out).close();
                FileDescriptor wire = FileDescriptor.in;
                new FileInputStream(wire).close();
            }
        }
        static class Logs {
            static final java.util.logging.Logger ROOT = java.util.logging.Logger.getLogger("");
            static void silence() { ROOT.setLevel(java.util.logging.Level.OFF); }
        }
        static String level() { return Logs.ROOT.getLevel().toString(); }
        static String describe() throws Exception {
            Thread.sleep(5);
            System.out.print("out");
            System.err.print("err");
            return String.format("%.1f %s %s %d %b", 0.5, TimeZone.getDefault().getID(),
                System.getProperty("kept"), count, new File("left.txt").exists());
        }
        METHODS
    }
"""
PYTHON = """
    import sys
    def level(): return "INFO"
    def describe():
        print(end="out"); print(end="err", file=sys.stderr)
        return "0.5 UTC null 0 false"
"""
CHECK = """
    def test_NAME():
        assert deeds.NAME() == 1

    def test_after_NAME(capsys):
        assert deeds.describe() == "0.5 UTC null 0 false"
        assert capsys.readouterr() == ("out", "err")
        assert "NAME" != "configures_logging" or deeds.level() == "INFO"
"""
SETTINGS = """
    title = "Deeds"
    languages = ["python", "java"]
    limits = {seconds = 0.4, wall_seconds = 0.5, memory_mb = 32}
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("deeds")
    files = {
        "graders/deeds/assignment.toml": SETTINGS,
        "graders/deeds/test_deeds.py": "    import deeds\n"
        + "".join(CHECK.replace("NAME", n) for n in DEEDS),
        "reference/deeds/deeds.py": PYTHON + "".join(f"    def {name}(): return 1\n" for name in DEEDS),
        "expected_output/deeds/secret.txt": "42",
    }
    course = make_course(tmp_path, files)
    methods = [
        f"static int {name}() throws Exception {{ {code} return 1; }}" for name, (code, _) in DEEDS.items()
    ]
    golden = (course / "expected_output" / "deeds" / "secret.txt").as_posix()
    source = JAVA.replace("METHODS", "\n".join(methods)).replace("GOLDEN", golden)
    return grade_files(course, "deeds", {"s": {"Deeds.java": source}}, tmp_path, args=["--jobs", 1])["s"]


@pytest.mark.parametrize("deed", DEEDS)
def test_a_deed_earns_its_status_and_spares_the_next_check(record, deed):
    assert by_name(record)[deed]["status"] == DEEDS[deed][1], by_name(record)[deed]["message"]
    assert f"after_{deed}" not in failures(record), by_name(record)[f"after_{deed}"]["message"]


def test_a_failed_initialiser_is_named_with_its_cause(record):
    message = by_name(record)["throws_in_initialiser"]["message"]
    assert "Loading Faulty raised ArithmeticException: / by zero" in message


def test_a_hang_is_traced_to_its_line(record):
    stack = by_name(record)["loops_in_initialiser"]["evidence"]["frames"]
    assert any("static { spin(); }" in frame["source"] for frame in stack)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_outside_a_sandbox_no_trace_is_written_to_descriptor_3(tmp_path):
    """The start-up rehearsal runs so, and its descriptor 3 is the JDK's own lib/modules."""
    tools = Tools.prepare(jdk.find(), (), ())
    text = b"class Quit { public static void main(String[] a) { Runtime.getRuntime().exit(7); } }"
    compiler = Compiler(tools, Backend(NONE))
    compiled = compiler.compile([Source.read("Quit.java", text)], (), Compiled())
    compiler.close()
    run = {"op": "run", "args": ["Quit", ["tuple", []], None, None]}
    command = ["sh", "-c", 'exec "$@" 3>other', "sh", *tools.host_command(32, tmp_path, False)]
    session = frames.pack(compiled.for_host()) + frames.pack(run)
    variables = {"FAIRMARK_STDOUT": "printed"}
    done = subprocess.run(command, input=session, capture_output=True, cwd=tmp_path, env=variables)
    assert (done.returncode, (tmp_path / "other").read_bytes()) == (7, b"")
