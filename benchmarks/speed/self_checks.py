"""What a student waits for: `check` after an edit, and `check --watch` after a save."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.speed.timing import ROOT, Checkout, Contender, Scores, Setting, race, verdict

_BUNDLED = ("battleship-p2", "battleship-p3", "chess", "pacman")
_EDITS = count()
# A student thinks for longer than this between two saves.
_THINKING_SECONDS = 0.5


def check(folder: Path, setting: Setting) -> None:
    """`check` on each bundled reference, after an edit. Both sides run the earlier checkout's checks"""
    gains = []
    for name in _BUNDLED:
        print(f"  {name}")
        work = shutil.copytree(setting.course / "reference" / name, folder / name)
        run = partial(_after_an_edit, name, work, setting.course)
        # The first run lists the checks, as a student's pack has done already.
        for checkout in setting.checkouts:
            run(checkout)
        sides = [Contender(each.name, partial(run, each), setting.runs) for each in setting.checkouts]
        forget = partial(shutil.rmtree, setting.ours.cache / "passes")
        race(Contender("fairmark, with no known pass", sides[0].run, setting.runs, forget), *sides)
        gains.append(sides[-1].median / sides[0].median)
    if setting.before:
        verdict("faster than before, as a geometric mean", statistics.geometric_mean(gains), 3)


def _after_an_edit(name: str, work: Path, course: Path, checkout: Checkout) -> Scores:
    """It ends with status 0 only if every check passes."""
    _edit(work)
    checkout.run("check", name, work, "--course", course)
    return {}


def _edit(work: Path) -> None:
    with max(work.rglob("*.py"), key=lambda path: path.stat().st_size).open("a") as source:
        source.write(f"# edit {next(_EDITS)}\n")


def watch(folder: Path, setting: Setting) -> None:
    """Battleship P2's fixed unit tests: from a save to the verdict, against plain pytest and one `check`"""
    name = "battleship-p2"
    course, work, for_pytest = _plain_tests(name, folder)
    command = [sys.executable, "-m", "pytest", "-q", "-W", "ignore", "-p", "no:cacheprovider"]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def with_pytest() -> Scores:
        _edit(for_pytest)
        tests = course / "graders" / name
        subprocess.run([*command, tests], cwd=for_pytest, env=plain, stdout=subprocess.DEVNULL, check=True)
        return {}

    watched = shutil.copytree(work, folder / "watched")
    watcher = setting.ours.start(
        "check", name, watched, "--course", course, "--watch", stdout=subprocess.PIPE
    )

    def with_a_save() -> Scores:
        _edit(watched)
        return _next_verdict(watcher)

    try:
        _next_verdict(watcher)
        with_pytest()
        runs = 3 * setting.runs
        ours = Contender("check --watch", with_a_save, runs, partial(time.sleep, _THINKING_SECONDS))
        theirs = Contender("pytest", with_pytest, runs)
        once = Contender("check", partial(_after_an_edit, name, work, course, setting.ours), runs)
        race(ours, theirs, once)
    finally:
        watcher.terminate()
        watcher.communicate()
    verdict("--watch is faster than pytest", theirs.median / ours.median, 1)


def _next_verdict(watcher: "subprocess.Popen[bytes]") -> Scores:
    assert watcher.stdout
    printed = b""
    for line in watcher.stdout:
        if line.startswith(b"Save a file"):
            break
        printed += line
    if not re.search(rb"Checks passed: (\d+) of \1\b", printed):
        sys.exit(f"check --watch did not pass every check:\n{printed.decode()}")
    return {}


def _plain_tests(name: str, folder: Path) -> tuple[Path, Path, Path]:
    """A course with only the tests that plain pytest can run too, and a copy of the work for each."""
    course = folder / "course"
    tests, reference = course / "graders" / name, course / "reference" / name
    # The others are generated, read the source, or need no test file.
    left_out = shutil.ignore_patterns("test_generated.py", "test_structure.py", "faulty", "__pycache__")
    shutil.copytree(ROOT / "graders" / name, tests, ignore=left_out)
    details = tests / "test_details.py"
    details.write_text(details.read_text().replace("def test_works_from_the_shape", "def runs_a_program"))
    shutil.copytree(ROOT / "reference" / name, reference)
    # fairmark would find each class in its file by itself.
    classes = {"Board": "board", "CellStatus": "cell_status", "Coordinate": "coordinate"}
    classes |= {"Orientation": "orientation", "Ship": "ship"}
    exports = "".join(f"from model.{file} import {name}\n" for name, file in classes.items())
    (reference / "model/__init__.py").write_text(exports)
    groups = {g for path in tests.glob("*.py") for g in re.findall(r'group\("(\w+)"', path.read_text())}
    (tests / "assignment.toml").write_text(
        'title = "P2"\n' + "".join(f"[groups.{g}]\n" for g in sorted(groups))
    )
    work, for_pytest = (shutil.copytree(reference, folder / place) for place in ("work", "for-pytest"))
    (for_pytest / "fairmark.py").write_text("def language():\n    return 'python'\n")
    return course, work, for_pytest


WORKLOADS = (check, watch)
