"""Each function builds one workload in an empty folder, measures it, and prints the figures."""

import os
import shutil
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.speed import java_class, python_class, python_peers
from benchmarks.speed.classes import against_before
from benchmarks.speed.timing import (
    Contender,
    Grader,
    Scores,
    Setting,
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


def _python(folder: Path, students: int, setting: Setting) -> Grader:
    python_class.write_course(folder / "course")
    python_class.write_class(folder / "class", students)
    return Grader(setting.ours, folder, python_class.NAME, setting.jobs)


def script(folder: Path, setting: Setting) -> None:
    """Python: 40 unit checks and 10 golden cases, against a pytest script"""
    grader = _python(folder, setting.students, setting)
    ours, *before = (Contender(c.name, grader.by(c).from_nothing, setting.runs) for c in setting.checkouts)
    grade = partial(python_peers.grade_all, python_peers.script(folder), folder, setting.jobs)
    theirs = Contender("script", grade, setting.runs)
    race(ours, *before, theirs)
    require_agreement(ours.scores, theirs.scores, theirs.name)
    verdict("faster than the script", theirs.median / ours.median, 4)


def graders(folder: Path, setting: Setting) -> None:
    """The same, against check50 and otter-grader. They take minutes, so each runs once"""
    ours = Contender("fairmark", _python(folder, setting.students, setting).from_nothing, setting.runs)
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
    reference = folder / "course/reference" / java_class.NAME
    setting.ours.run("check", java_class.NAME, reference, "--course", folder / "course")
    ours = Contender(
        "fairmark", Grader(setting.ours, folder, java_class.NAME, setting.jobs).from_nothing, setting.runs
    )
    theirs = Contender("javac and JUnit", partial(java_class.run_peer, folder, setting.jobs), 1)
    race(ours, theirs)
    require_agreement(ours.scores, theirs.scores, theirs.name)
    verdict("faster", theirs.median / ours.median, 6)


def regrade(folder: Path, setting: Setting) -> None:
    """Three times as many students, graded again after one has changed"""
    grader = _python(folder, 3 * setting.students, setting)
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


def scale(folder: Path, setting: Setting) -> None:
    """Thirty times as many students, against three times as many. Each runs once"""
    small, large = (_python(folder / str(n), n * setting.students, setting) for n in (3, 30))
    few = Contender(f"{3 * setting.students} students", small.from_nothing, 1)
    many = Contender(f"{30 * setting.students} students", large.from_nothing, 1)
    race(few, many)
    require_agreement(few.scores, {name: many.scores[name] for name in few.scores}, many.name)
    verdict("the time", many.median / few.median, 11, at_most=True)
    memory = f"the peak memory ({large.peak_kb // 1024} MB against {small.peak_kb // 1024})"
    verdict(memory, large.peak_kb / small.peak_kb, 2, at_most=True)


def load(folder: Path, setting: Setting) -> None:
    """Every core kept busy by another program, and four jobs for each core"""
    quiet = _python(folder, setting.students, setting)
    crowded = Grader(setting.ours, folder, quiet.name, 4 * setting.jobs)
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
    """One submission that loops in all 50 checks, with a limit of 0.25 s. It runs once"""
    grader = _python(folder, 0, setting)
    settings = folder / "course/graders" / grader.name / "assignment.toml"
    settings.write_text(settings.read_text().replace("seconds = 1", "seconds = 0.25"))
    write_tree(folder / "class/student-0001", python_class.submission(1, _HANG))
    against_before(grader, setting, 1)
    for checkout in setting.checkouts:
        print(f"  {checkout.name}: {grader.by(checkout).statuses().count('timeout')} checks timed out")


WORKLOADS = (script, graders, java, regrade, scale, load, hangs)
