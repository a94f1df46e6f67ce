"""Classes that are like real ones: the bundled samples, real attempts, a heavy library, JUnit's timeouts."""

import importlib.util
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import real_attempts
from benchmarks.speed.timing import Contender, Grader, Scores, Setting, race, require_agreement, verdict

from fairmark.languages.java import jdk
from fairmark.model.files import write_tree

_JUNIT_5 = (
    "junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons", "junit-platform-console",
    "junit-platform-engine", "junit-platform-launcher", "junit-platform-reporting", "opentest4j",
    "apiguardian-api", "picocli",
)  # fmt: skip
_TIMED_TESTS, _TABLE_CHECKS = 90, 10


def against_before(grader: Grader, setting: Setting, runs: int) -> tuple[float, float]:
    """Both medians. Marks may differ between commits, so a difference is only counted."""
    sides = [Contender(each.name, grader.by(each).from_nothing, runs) for each in setting.checkouts]
    race(*sides)
    ours, before = sides[0], sides[-1]
    if setting.before:
        differing = sum(score != before.scores[name] for name, score in ours.scores.items())
        print(f"  scores that differ: {differing} of {len(ours.scores)}")
    return ours.median, before.median


def samples(folder: Path, setting: Setting) -> None:
    """The sample class of Battleship P3, in Python and Java. Both sides run the earlier checkout's checks"""
    name = "battleship-p3"
    for part in ("graders", "reference", "fixtures", "expected_output", "submissions"):
        shutil.copytree(setting.course / part / name, folder / "course" / part / name)
    grader = Grader(setting.ours, folder, name, setting.jobs, folder / "course/submissions" / name)
    # A machine compiles Java's host once, whatever the number of classes that it grades.
    java = next(path for path in sorted(grader.handins.iterdir()) if "java" in path.name)
    for checkout in setting.checkouts:
        checkout.run("check", name, java, "--course", folder / "course", statuses=(0, 1))
    ours, before = against_before(grader, setting, setting.runs)
    if setting.before:
        verdict("faster than before", before / ours, 3)


def real(folder: Path, setting: Setting) -> None:
    """About as many real attempts at each of refactory's first three questions. Each runs once"""
    if not setting.attempts:
        print("  It needs --attempts, and is left out.")
        return
    totals = []
    for name in real_attempts.QUESTIONS:
        question = setting.attempts / name
        every = max(
            1,
            len([*question.glob("code/correct/*.py"), *question.glob("code/wrong/*.py")]) // setting.students,
        )
        handins = real_attempts.lay_out(question, folder / "course", every)
        print(f"  {name}, {len(list(handins.iterdir()))} attempts")
        totals.append(against_before(Grader(setting.ours, folder, name, setting.jobs, handins), setting, 1))
    if setting.before:
        ours, before = map(sum, zip(*totals, strict=True))
        print(f"  faster than before: {before / ours:.1f}x")


def pandas(folder: Path, setting: Setting) -> None:
    """A tenth as many students, whose code and ten checks both import pandas. Each runs once"""
    if not importlib.util.find_spec("pandas"):
        print("  pandas is not installed, so this is left out.")
        return
    work = "import pandas\n\n\ndef total(values):\n    return int(pandas.Series(values).sum())\n"
    tests = "import pandas\nfrom table import total\n" + "".join(
        f"def test_{n}(): assert total([1, {n}]) == int(pandas.Series([{n}]).sum()) + 1\n"
        for n in range(_TABLE_CHECKS)
    )
    files = {
        "course/reference/table/table.py": work,
        "course/graders/table/test_table.py": tests,
        "course/graders/table/assignment.toml": 'title = "Table"\nrequires = ["pandas"]\n',
    }
    files |= {
        f"class/student-{n}/table.py": f"{work}BY = {n}\n" for n in range(max(2, setting.students // 10))
    }
    write_tree(folder, {path: text.encode() for path, text in files.items()})
    ours, before = against_before(Grader(setting.ours, folder, "table", setting.jobs), setting, 1)
    if setting.before:
        print(f"  faster than before: {before / ours:.1f}x")


def timeouts(folder: Path, setting: Setting) -> None:
    """A tenth as many students: 90 JUnit 5 tests, each on a thread of its own, against javac and JUnit"""
    jars = [Path(f"/usr/share/java/{name}.jar") for name in _JUNIT_5]
    if not shutil.which("javac") or not all(map(Path.exists, jars)):
        print("  It needs javac, and JUnit 5 with its console in /usr/share/java, and is left out.")
        return
    work = "public class Sums { int student%d; static int add(int a, int b) { return a + b; } }"
    methods = "".join(
        f"@Test void adds{n}() {{ Assertions.assertEquals({n + 1}, Sums.add({n}, 1)); }}\n"
        for n in range(_TIMED_TESTS)
    )
    guard = "@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)"
    test = "course/graders/sums/SumsTest.java"
    files = {"course/reference/sums/Sums.java": work % 0}
    files[test] = f"import org.junit.jupiter.api.*;\n{guard}\nclass SumsTest {{\n{methods}}}"
    files |= {f"class/student-{n}/Sums.java": work % n for n in range(1, max(2, setting.students // 10) + 1)}
    write_tree(folder, {path: text.encode() for path, text in files.items()})

    def plain(student: Path) -> float:
        classes = folder / "classes" / student.name
        path = ["-cp", os.pathsep.join(map(str, [classes, *jars]))]
        javac = [jdk.find().program("javac"), *path, "-d", classes, student / "Sums.java", folder / test]
        java = [
            jdk.find().program("java"),
            *path,
            "org.junit.platform.console.ConsoleLauncher",
            "-c",
            "SumsTest",
        ]
        # The console ends with status 0 only if every test passes.
        for command in (javac, java):
            subprocess.run(command, check=True, capture_output=True)
        return _TIMED_TESTS

    def by_hand() -> Scores:
        students = sorted((folder / "class").iterdir())
        with ThreadPoolExecutor(setting.jobs) as threads:
            return dict(zip((each.name for each in students), threads.map(plain, students), strict=True))

    setting.ours.run("check", "sums", folder / "course/reference/sums", "--course", folder / "course")
    ours = Contender(
        "fairmark", Grader(setting.ours, folder, "sums", setting.jobs).from_nothing, setting.runs
    )
    theirs = Contender("javac and JUnit", by_hand, 1)
    race(ours, theirs)
    require_agreement(ours.scores, theirs.scores, theirs.name)
    verdict("the CPU time of javac and JUnit", ours.median_cpu / theirs.median_cpu, 1.5, at_most=True)


WORKLOADS = (samples, real, pandas, timeouts)
