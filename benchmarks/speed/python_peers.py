"""The same Python workload, as a home-made script, check50 and otter-grader would grade it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.speed.python_class import NAME, REFERENCE, unit_checks
from benchmarks.speed.timing import Scores

from fairmark.model.files import write_tree

Peer = Callable[[Path], float]


def grade_all(peer: Peer, folder: Path, jobs: int) -> Scores:
    students = sorted((folder / "class").iterdir())
    with ThreadPoolExecutor(jobs) as threads:
        return dict(zip((student.name for student in students), threads.map(peer, students), strict=True))


def _cases(folder: Path) -> list[tuple[Path, str]]:
    inputs = sorted((folder / "course/fixtures" / NAME).glob("*.in"))
    return [
        (path, (folder / "course/expected_output" / NAME / f"{path.stem}.out").read_text()) for path in inputs
    ]


def script(folder: Path) -> Peer:
    """One pytest process for each submission and one process for each golden case. No sandbox, no report."""
    tests, cases = folder / "course/graders" / NAME, _cases(folder)
    # Nothing may slow it that a plain installation of pytest lacks.
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def grade(student: Path) -> float:
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", str(tests)]
        summary = subprocess.run(command, cwd=student, env=plain, capture_output=True, text=True).stdout
        score = sum(map(int, re.findall(r"(\d+) passed", summary)))
        for stdin, expected in cases:
            program = [sys.executable, "main.py"]
            done = subprocess.run(
                program, cwd=student, input=stdin.read_text(), capture_output=True, text=True
            )
            score += (done.stdout, done.stderr, done.returncode) == (expected, "", 0)
        return score

    return grade


def check50(folder: Path, program: str) -> Peer:
    lines = ["import check50, check50.py"]
    for number, (setup, call, value) in enumerate(unit_checks()):
        lines += [
            f"@check50.check()\ndef unit{number}():\n    'unit {number}'",
            f"    scope = vars(check50.py.import_('stock.py')); exec({setup!r}, scope)",
            f"    if eval({call!r}, scope) != {value!r}: raise check50.Failure('wrong')",
        ]
    for number, (stdin, expected) in enumerate(_cases(folder)):
        lines += [
            f"@check50.check()\ndef case{number}():\n    'case {number}'",
            f"    printed = check50.run('{sys.executable} main.py < {stdin}').stdout()",
            f"    if printed != {expected!r}: raise check50.Failure('wrong')",
        ]
    write_tree(
        folder / "check50", {"__init__.py": "\n".join(lines).encode(), ".cs50.yaml": b"check50: true\n"}
    )

    def grade(student: Path) -> float:
        command = [program, "--dev", str(folder / "check50"), "--output", "json"]
        results = json.loads(subprocess.run(command, cwd=student, capture_output=True).stdout)["results"]
        return sum(result["passed"] is True for result in results)

    return grade


def otter(folder: Path, program: str) -> Peer:
    """It takes one file from each student, so the program that the golden cases run is ours."""
    lines = [
        "import os, subprocess",
        "from otter.test_files import test_case",
        "OK_FORMAT = False",
        "name = 'q'",
    ]
    for number, (setup, call, value) in enumerate(unit_checks()):
        lines += [
            f"@test_case(points=1)\ndef test_unit{number}(env):",
            f"    scope = dict(env); exec({setup!r}, scope)\n    assert eval({call!r}, scope) == {value!r}",
        ]
    for number, (stdin, expected) in enumerate(_cases(folder)):
        command = [sys.executable, "-c", (REFERENCE / "main.py").read_text()]
        lines += [
            f"@test_case(points=1)\ndef test_case{number}():",
            f"    printed = subprocess.check_output({command}, input={stdin.read_text()!r}, text=True)",
            f"    assert printed == {expected!r}",
        ]
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("tests/q.py", "\n".join(lines))
        archive.writestr("otter_config.json", "{}")
    # Its notebook kernel is the first Python on the path.
    path = {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}

    def grade(student: Path) -> float:
        with tempfile.TemporaryDirectory() as out:
            command = [
                program,
                "run",
                "-a",
                str(folder / "autograder.zip"),
                "-o",
                out,
                str(student / "stock.py"),
            ]
            subprocess.run(command, capture_output=True, check=True, env=os.environ | path)
            results = json.loads((Path(out) / "results.json").read_bytes())
        return round(sum(test.get("score", 0) for test in results["tests"]), 6)

    return grade
