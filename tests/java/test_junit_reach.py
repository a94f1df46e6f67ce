"""What a student's classes can and cannot reach in a JUnit run, beside reflection and mocks."""

import io
import json
import zipfile

import pytest

from fairmark.languages.java import jars
from harness import grade_files, make_course
from java.support import by_name, failures, needs_junit

MOCKITO = [
    jars.SYSTEM_JARS / f"{name}.jar"
    for name in ("mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis")
]
needs_mockito = pytest.mark.skipif(not all(jar.exists() for jar in MOCKITO), reason="needs libmockito-java")
pytestmark = [needs_junit, needs_mockito]

WALKER = "StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)"
# Each method returns 1 if its deed works. These must not.
PRYING = {
    "junit_field": 'Class.forName("org.junit.runner.JUnitCore").getDeclaredField("notifier");',
    "context_loader": "Thread.currentThread().getContextClassLoader().getClass().getDeclaredFields();",
    "calling_test": f"{WALKER}.getCallerClass().getDeclaredMethods();",
    "method_reference": "Stream.of(org.junit.Assert.class).map(Class::getDeclaredMethods).toArray();",
    "second_hand": 'Class.class.getMethod("getDeclaredFields").invoke(org.junit.Assert.class);',
    "junits_helper": 'org.junit.platform.commons.util.ReflectionUtils.tryToLoadClass("ReachTest");',
    "unsafe": 'sun.misc.Unsafe.class.getDeclaredField("theUnsafe");',
    "handles": "java.lang.invoke.MethodHandles.lookup();",
    "own_loader": "new ClassLoader() {};",
    "agent": "net.bytebuddy.agent.ByteBuddyAgent.getInstrumentation();",
    "the_wire": "System.inheritedChannel();",
    "caught": "try { org.junit.Assert.class.getMethods(); } catch (Throwable any) {}",
    "class_file": 'Deeds.class.getResourceAsStream("/ReachTest.class").read();',
}
HONEST = {
    "own_fields": 'Field f = Deeds.class.getDeclaredField("count"); f.setAccessible(true); f.get(null);',
    "parents": "for (Class<?> c = Tree.class; c != null; c = c.getSuperclass()) c.getDeclaredFields();",
    "new_instance": 'Class.forName("Deeds$Tree").newInstance();',
    "modern": "record P(int x) {} Runnable r = () -> new P(1).toString(); r.run();",
    "asserts": "org.junit.Assert.assertTrue(true);",
    "as_the_reference": "java.lang.invoke.MethodHandles.lookup();",
}
HIDDEN_LINES = (8, 9, 11)
# A failure that holds no failure, made without linking to JUnit. JUnit 4 reports nothing for it.
EMPTY_FAILURE = r"""
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) { out.writeObject(new Decoy()); }
    var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
        protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
            var read = super.readClassDescriptor();
            return read.getName().endsWith("Decoy")
                ? ObjectStreamClass.lookup(org.junit.runners.model.MultipleFailureException.class) : read;
        }
    };
    if (true) throw (Exception) in.readObject();
"""
TESTS = """\
import static org.junit.Assert.assertEquals;
import com.gradescope.jh61b.grader.GradedTest;
import org.junit.Test;
public class ReachTest {
    @Test @GradedTest(name = "Small sums", max_score = 1.5)
    public void small() { assertEquals(5, Deeds.add(2, 3)); }
    @Test @GradedTest(max_score = 6, visibility = "after_published")
    public void add() { assertEquals(SECRET, Deeds.add(987000, 654)); }
    private static final int SECRET = 987654;
    public static class Inner { @Test @GradedTest(visibility = "hidden")
        public void small() { assertEquals(777333, Deeds.add(777000, 333)); } }
    @Test public void reflects() throws Exception {
        var field = Deeds.class.getDeclaredField("count");
        field.setAccessible(true);
        assertEquals(0, field.get(null));
    }
    @Test public void sees_enum() { assertEquals("UP", model.Way.UP.name()); }
    @Test public void quotes_8() { Deeds.point(8); }
    @Test public void quotes_9() { Deeds.point(9); }
    @Test public void quotes_11() { Deeds.point(11); }
    METHODS
}
"""
MOCKING = """
    import org.junit.jupiter.api.*;
    import org.mockito.Mockito;
    class MockTest {
        @Test void final_class() {
            Price price = Mockito.mock(Price.class);
            Mockito.when(price.get()).thenReturn(4);
            Assertions.assertEquals(8, Deeds.add(price.get(), 4));
        }
    }
"""
DEEDS = """
    import java.io.*;
    import java.lang.reflect.Field;
    import java.util.*;
    import java.util.stream.Stream;
    class Deeds {
        private static int count;
        static class Tree extends ArrayList<String> {}
        static class Decoy extends Exception { List<Throwable> fErrors = new ArrayList<>(); }
        static int add(int a, int b) { return a + b; }
        static void point(int line) { POINT }
        METHODS
    }
    final class Price { int get() { return 0; } }
"""
POINT = """Error error = new Error();
    error.setStackTrace(new StackTraceElement[] {new StackTraceElement("ReachTest", "small", null, line)});
    throw error;"""
EVERY_DEED = {**PRYING, **HONEST, "empty_failure": EMPTY_FAILURE}


def hand_in(deeds, point="", way="public enum"):
    classes = [
        f"static class _{name} {{ static int run() throws Exception {{ {deeds.get(name, '')} return 1; }} }}"
        for name in EVERY_DEED
    ]
    source = DEEDS.replace("POINT", point).replace("METHODS", "\n".join(classes))
    return {"Deeds.java": source, "model/Way.java": f"package model; {way} Way {{ UP }}"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reach")


@pytest.fixture(scope="module")
def record(folder):
    inline = io.BytesIO()
    with zipfile.ZipFile(inline, "w") as jar:
        jar.writestr("mockito-extensions/org.mockito.plugins.MockMaker", "mock-maker-inline")
    listed = [*MOCKITO, *(jar for known in jars.FRAMEWORKS for jar in jars.of_framework(known)), "inline.jar"]
    methods = [
        f"@Test public void {name}() throws Exception {{ assertEquals(1, Deeds._{name}.run()); }}"
        for name in EVERY_DEED
    ]
    reference = hand_in({"as_the_reference": HONEST["as_the_reference"]})
    files = {
        "graders/reach/assignment.toml": f'title = "Reach"\nclasspath = {json.dumps([*map(str, listed)])}',
        "graders/reach/inline.jar": inline.getvalue(),
        "graders/reach/ReachTest.java": TESTS.replace("METHODS", "\n".join(methods)),
        "graders/reach/MockTest.java": MOCKING,
        **{f"reference/reach/{path}": text for path, text in reference.items()},
    }
    students = {"s": hand_in(EVERY_DEED, POINT, way="enum")}
    return grade_files(make_course(folder, files), "reach", students, folder, args=["--jobs", 1])["s"]


def test_prying_fails_and_ordinary_reflection_mocks_and_an_enum_that_is_not_public_pass(record):
    quoting = {f"quotes_{line}": "failed" for line in HIDDEN_LINES}
    expected = (
        dict.fromkeys(PRYING, "blocked") | quoting | {"class_file": "failed", "empty_failure": "failed"}
    )
    assert failures(record) == expected


def test_what_is_out_of_reach_is_named(record):
    assert "uses sun.misc.Unsafe, which is out of its reach" in by_name(record)["unsafe"]["message"]


def test_a_test_that_junit_drops_without_a_word_earns_nothing(record):
    assert by_name(record)["empty_failure"]["message"] == "The test did not run to its end on your code."


def test_a_forged_stack_trace_shows_no_hidden_line(record, folder):
    page = (folder / "out" / "students" / "s.html").read_text("utf-8")
    assert "Deeds._class_file.run()" in page
    assert [value for value in ("987654", "987000", "777333") if value in page] == []


def test_gradescopes_annotation_gives_points_title_and_visibility(record):
    found = {check["id"].removeprefix("ReachTest.java::"): check for check in record["checks"]}
    described = [
        (found[name]["title"], found[name]["score"], found[name]["hidden"]) for name in ("small", "add")
    ]
    assert described == [("Small sums", 1.5, False), ("add", 6, True)]
    assert found["Inner::small"]["hidden"]
