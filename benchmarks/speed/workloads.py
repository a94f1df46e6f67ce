"""Each function builds one workload in an empty folder, measures it, and prints the figures."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.speed import java_class, python_class, python_peers
from benchmarks.speed.timing import (
    ROOT,
    Contender,
    Grader,
    Scores,
    fairmark,
    race,
    require_agreement,
    verdict,
)

from fairmark.model.files import write_tree

_PEER_TARGETS = {"check50": 6, "otter": 20}
_BUSY_AT_MOST = "import time\nend = time.time() + 900\nwhile time.time() < end: pass"
# It ends by itself, in case the limits fail.
_HANG = b"""
import time
def _hang(*_):
    end = time.time() + 30
    while time.time() < end: pass
slug = with_tax = best_sellers = check_digit = Stock.__init__ = _hang
"""


@dataclass(frozen=True)
class Setting:
    students: int
    jobs: int
    runs: int


def _python(folder: Path, students: int, jobs: int) -> Grader:
    python_class.write_course(folder / "course")
    python_class.write_class(folder / "class", students)
    return Grader(folder, python_class.NAME, jobs)


def script(folder: Path, setting: Setting) -> None:
    """Python: 40 unit checks and 10 golden cases, against a pytest script"""
    ours = Contender("fairmark", _python(folder, setting.students, setting.jobs).from_nothing, setting.runs)
    grade = partial(python_peers.grade_all, python_peers.script(folder), folder, setting.jobs)
    theirs = Contender("script", grade, setting.runs)
    race(ours, theirs)
    require_agreement(ours.scores, theirs.scores, theirs.name)
    verdict("faster than the script", theirs.median / ours.median, 3)


def graders(folder: Path, setting: Setting) -> None:
    """The same, against check50 and otter-grader. They take minutes, so each runs once"""
    ours = Contender("fairmark", _python(folder, setting.students, setting.jobs).from_nothing, setting.runs)
    peers = []
    for name in _PEER_TARGETS:
        if program := shutil.which(name):
            peer = getattr(python_peers, name)(folder, program)
            peers.append(Contender(name, partial(python_peers.grade_all, peer, folder, setting.jobs), 1))
        else:
            print(f"  {name} is not on the PATH, and is left out.")
    if peers:
        race(ours, *peers)
    for theirs in peers:
        require_agreement(ours.scores, theirs.scores, theirs.name)
        verdict(f"faster than {theirs.name}", theirs.median / ours.median, _PEER_TARGETS[theirs.name])


def java(folder: Path, setting: Setting) -> None:
    """Java, of Battleship P3's size, against javac and JUnit, which run once"""
    if not shutil.which("javac"):
        print("  javac is not on the PATH, so this is left out.")
        return
    java_class.build(folder, setting.students)
    # A machine compiles the host once, whatever the number of classes that it grades.
    fairmark("verify", java_class.NAME, "--course", folder / "course")
    ours = Contender("fairmark", Grader(folder, java_class.NAME, setting.jobs).from_nothing, setting.runs)
    theirs = Contender("javac and JUnit", partial(java_class.run_peer, folder, setting.jobs), 1)
    race(ours, theirs)
    require_agreement(ours.scores, theirs.scores, theirs.name)
    verdict("faster", theirs.median / ours.median, 4)


def regrade(folder: Path, setting: Setting) -> None:
    """Three times as many students, graded again after one has changed"""
    grader = _python(folder, 3 * setting.students, setting.jobs)
    versions = count(3 * setting.students)

    def with_one_changed() -> Scores:
        write_tree(folder / "class/student-0001", python_class.submission(next(versions)))
        return grader.grade()

    first, again = (
        Contender("first run", grader.grade, 1),
        Contender("regrade", with_one_changed, setting.runs),
    )
    race(first, again)
    require_agreement(again.scores, grader.from_nothing(), "A run without the cache")
    verdict("faster than the first run", first.median / again.median, 15)


def check(folder: Path, setting: Setting) -> None:
    """One self-check of Battleship P2's fixed unit tests, against plain pytest on the same tests"""
    name, course, work = "battleship-p2", folder / "course", folder / "work"
    tests = course / "graders" / name
    # Plain pytest cannot run the others: they are generated, read the source, or need no test file.
    left_out = shutil.ignore_patterns("test_generated.py", "test_structure.py", "faulty", "__pycache__")
    shutil.copytree(ROOT / "graders" / name, tests, ignore=left_out)
    for place in (work, course / "reference" / name):
        shutil.copytree(ROOT / "reference" / name, place)
        # fairmark would find each class in its file by itself.
        classes = {"Board": "board", "CellStatus": "cell_status", "Coordinate": "coordinate"}
        classes |= {"Orientation": "orientation", "Ship": "ship"}
        exports = "".join(f"from model.{file} import {name}\n" for name, file in classes.items())
        (place / "model/__init__.py").write_text(exports)
    groups = sorted(
        {g for path in tests.glob("*.py") for g in re.findall(r'group\("(\w+)"', path.read_text())}
    )
    (tests / "assignment.toml").write_text('title = "P2"\n' + "".join(f"[groups.{g}]\n" for g in groups))
    (work / "fairmark.py").write_text("def language():\n    return 'python'\n")
    command = [sys.executable, "-m", "pytest", "-q", "-W", "ignore", "-p", "no:cacheprovider", str(tests)]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    # Each ends with status 0 only if every test passes.
    def with_pytest() -> Scores:
        subprocess.run(command, cwd=work, env=plain, stdout=subprocess.DEVNULL, check=True)
        return {}

    def with_fairmark() -> Scores:
        fairmark("check", name, course / "reference" / name, "--course", course)
        return {}

    # A student's pack lists the checks. Here the first run does, from the reference.
    with_fairmark()
    with_pytest()
    ours = Contender("fairmark check", with_fairmark, 3 * setting.runs)
    theirs = Contender("pytest", with_pytest, 3 * setting.runs)
    race(ours, theirs)
    verdict("pytest's time", ours.median / theirs.median, 2, at_most=True)


def scale(folder: Path, setting: Setting) -> None:
    """Thirty times as many students, against three times as many. Each runs once"""
    small, large = (_python(folder / str(n), n * setting.students, setting.jobs) for n in (3, 30))
    few = Contender(f"{3 * setting.students} students", small.from_nothing, 1)
    many = Contender(f"{30 * setting.students} students", large.from_nothing, 1)
    race(few, many)
    require_agreement(few.scores, {name: many.scores[name] for name in few.scores}, many.name)
    verdict("the time", many.median / few.median, 11, at_most=True)
    memory = f"the peak memory ({large.peak_kb // 1024} MB against {small.peak_kb // 1024})"
    verdict(memory, large.peak_kb / small.peak_kb, 2, at_most=True)


def load(folder: Path, setting: Setting) -> None:
    """Every core kept busy by another program, and four jobs for each core"""
    quiet = _python(folder, setting.students, setting.jobs)
    crowded = Grader(folder, quiet.name, 4 * setting.jobs)
    expected = quiet.from_nothing()
    hogs = [subprocess.Popen([sys.executable, "-c", _BUSY_AT_MOST]) for _ in range(os.cpu_count() or 1)]
    try:
        ours = Contender("under load", crowded.from_nothing, 1)
        race(ours)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    require_agreement(expected, ours.scores, "The run under load")
    print(f"  the same scores; checks that timed out: {crowded.statuses().count('timeout')}")


def hangs(folder: Path, setting: Setting) -> None:
    """A fifth as many students, of whom one in ten hangs in all 50 checks, with a limit of 1 s"""
    size = max(10, setting.students // 5)
    grader = _python(folder, size, setting.jobs)
    for number in range(0, size, 10):
        write_tree(folder / f"class/student-{number:04}", python_class.submission(number, _HANG))
    race(Contender(f"{size} students", grader.from_nothing, 1))
    timeouts = grader.statuses().count("timeout")
    print(
        f"  checks that timed out: {timeouts}, which allows them {timeouts / setting.jobs:.0f} s for each job"
    )


WORKLOADS = {run.__name__: run for run in (script, graders, java, regrade, check, scale, load, hangs)}
