"""JUnit's own threads for time limits do not cost a JVM. A thread that the student leaves still does."""

import pytest

from harness import grade_files, make_course
from java.support import by_name, failures, needs_junit

pytestmark = needs_junit

# A failure's message tells in which JVM the test ran.
JVM = '"JVM " + java.lang.management.ManagementFactory.getRuntimeMXBean().getStartTime() + " "'
EACH = 6
GUARDS = {
    "separate": "@Test @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)",
    "watched": "@Test @Timeout(60)",
    "old": "@org.junit.Test(timeout = 60000)",
}


def _class(name, guard):
    tests = "".join(
        f"{guard} public void {name}{n}() {{ Assertions.assertEquals({n}, Echo.{name}({n}), {JVM}); }}\n"
        for n in range(EACH)
    )
    return f"import org.junit.jupiter.api.*;\npublic class {name.title()}Test {{\n{tests}}}"


def _echo(answer, first=""):
    return {
        "Echo.java": f"""
            public class Echo {{
                static int separate(int n) {{ {first} return {answer}; }}
                static int watched(int n) {{ return {answer}; }}
                static int old(int n) {{ return {answer}; }}
            }}
        """
    }


LEAVES_A_THREAD = """
    if (n == 2) new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(20_000_000_000L),
        "junit-timeout-thread-0").start();
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timeouts")
    files = {f"graders/echo/{name.title()}Test.java": _class(name, guard) for name, guard in GUARDS.items()}
    files["graders/echo/assignment.toml"] = 'title = "Echo"\n'
    course = make_course(folder, {**files, "reference/echo/Echo.java": _echo("n")["Echo.java"]})
    students = {"right": _echo("n + 0"), "wrong": _echo("-1"), "leaves": _echo("-1", LEAVES_A_THREAD)}
    return grade_files(course, "echo", students, folder, args=["--jobs", 1])


def _jvms(record):
    return {name: int(check["message"].split()[1].rstrip(":")) for name, check in by_name(record).items()}


def test_tests_with_time_limits_share_a_jvm(graded):
    assert (failures(graded["right"]), graded["right"]["score"]) == ({}, EACH * len(GUARDS))
    # A machine that stalls may outlast the wait once.
    assert len(set(_jvms(graded["wrong"]).values())) <= 2


def test_a_students_thread_spends_the_jvm_even_under_junits_name(graded):
    jvms = _jvms(graded["leaves"])
    assert jvms["separate2"] not in {jvms[f"separate{n}"] for n in range(3, EACH)}
