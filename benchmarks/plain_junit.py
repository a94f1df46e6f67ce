"""What a course does without a grader: javac for the submission, javac for the tests, then JUnit 4."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairmark.languages.java import jars, jdk

_FAILURE = re.compile(r"^\d+\) (\w+)\(([\w.$]+)\)$", re.MULTILINE)
_TOTAL = re.compile(r"^(?:OK \(|Tests run: )(\d+)", re.MULTILINE)
_FILE_IN_ERROR = re.compile(r"^(.+\.java):\d+: error:", re.MULTILINE)
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Run:
    # The test files that compiled, and so were run.
    files: tuple[Path, ...] = ()
    total: int = 0
    # Each as (class, method).
    failures: frozenset[tuple[str, str]] = frozenset()


def run(sources: Sequence[Path], tests: Path) -> Run:
    """A test file that does not compile is left out. Nothing runs if `sources` do not compile."""
    with tempfile.TemporaryDirectory() as work:
        libraries = jars.of_framework(jars.FRAMEWORKS[0])
        classpath = os.pathsep.join(map(str, (work, *libraries)))
        if _compile(sources, work, classpath):
            return Run()
        files = sorted(tests.rglob("*.java"))
        while files and (refused := _compile(files, work, classpath)):
            files = [file for file in files if file not in refused]
        if not files:
            return Run()
        names = [class_of(file, tests) for file in files]
        command = ["-Dfile.encoding=UTF-8", "-cp", classpath, "org.junit.runner.JUnitCore", *names]
        report = _call("java", command, work).stdout
    failures = frozenset((owner, method) for method, owner in _FAILURE.findall(report))
    return Run(tuple(files), int(_TOTAL.findall(report)[-1]), failures)


def class_of(file: Path, tests: Path) -> str:
    return ".".join(file.relative_to(tests).with_suffix("").parts)


def _compile(files: Sequence[Path], work: str, classpath: str) -> set[Path]:
    """Returns the files that have errors."""
    done = _call("javac", ["-encoding", "UTF-8", "-d", work, "-cp", classpath, *map(str, files)], work)
    return (set(map(Path, _FILE_IN_ERROR.findall(done.stderr))) or set(files)) if done.returncode else set()


def _call(program: str, arguments: Sequence[str], work: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [jdk.find().program(program), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=work,
        timeout=_PATIENCE_SECONDS,
    )
