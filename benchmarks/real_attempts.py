"""Compares fairmark's verdicts with plain pytest's, check by check, on first-year students' attempts.

    python -m benchmarks.real_attempts DATA [--every 10] [--keep FOLDER]

DATA holds question_1 to question_3 of data.zip in github.com/githubhuyang/refactory. Plain pytest runs those
attempts outside any sandbox. POSIX only.
"""

import argparse
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pytest

QUESTIONS = ("question_1", "question_2", "question_3")
SECONDS = 0.25
_CLI = Path(__file__).resolve().parent.parent / "cli.py"
Verdicts = dict[str, bool]


def lay_out(question: Path, folder: Path, every: int = 1) -> Path:
    """Writes the question as an assignment of the course in `folder`, and returns its class."""
    name, code = question.name, question / "code"
    # The course ran this before each attempt and each test.
    preamble = (code / "global.py").read_text() + "\n" if (code / "global.py").exists() else ""
    tests = [preamble, "import attempt"]
    for call in sorted(question.glob("ans/input_*.txt")):
        expected = call.with_name(call.name.replace("input", "output")).read_text().strip()
        tests.append(f"def test_{call.stem[-3:]}(): assert attempt.{call.read_text().strip()} == {expected}")
    files = {
        f"graders/{name}/assignment.toml": f'title = "{name}"\n[limits]\nseconds = {SECONDS}\n',
        f"graders/{name}/test_attempt.py": "\n".join(tests) + "\n",
        f"reference/{name}/attempt.py": preamble + (code / "reference/reference.py").read_text(),
    }
    attempts = sorted([*code.glob("correct/*.py"), *code.glob("wrong/*.py")])[::every]
    files |= {f"submissions/{name}/{path.stem}/attempt.py": preamble + path.read_text() for path in attempts}
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder / "submissions" / name


class _Recorder:
    """Ends a test that loops, and loads the attempt again for each, as each check does."""

    def __init__(self) -> None:
        self.verdicts: Verdicts = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Iterator[None]:
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail("It loops."))
        signal.setitimer(signal.ITIMER_PROF, SECONDS, SECONDS)
        try:
            sys.modules.pop("attempt")
            item.module.attempt = __import__("attempt")
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.verdicts[report.nodeid] = self.verdicts.get(report.nodeid, True) and report.passed


def plain_pytest(attempt: Path, graders: Path, kept: Path) -> Verdicts:
    """Empty if the attempt does not load."""
    if not kept.exists():
        if (pid := os.fork()) == 0:
            try:
                for descriptor in (0, 1, 2):
                    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
                resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
                resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
                sys.path.insert(0, str(attempt))
                sys.dont_write_bytecode = True
                options = ["--disable-plugin-autoload", "-p", "no:cacheprovider", "--tb=no", "--assert=plain"]
                pytest.main([*options, "--rootdir", str(graders), str(graders)], [recorder := _Recorder()])
                kept.write_text(json.dumps(recorder.verdicts))
            finally:
                os._exit(0)
        os.waitpid(pid, 0)
    return json.loads(kept.read_text()) if kept.exists() else {}


def compare(question: Path, folder: Path, every: int, counts: Counter[str]) -> None:
    attempts, out = lay_out(question, folder, every), folder / "out" / question.name
    command = ["grade", question.name, attempts, "--course", folder, "--out", out, "--no-explain"]
    subprocess.run([sys.executable, _CLI, *map(str, command)], stdout=subprocess.DEVNULL, check=False)
    for result in json.loads((out / "results.json").read_bytes())["submissions"]:
        name = result["id"]
        plain = plain_pytest(attempts / name, folder / "graders" / question.name, folder / f"{name}.json")
        ours = {check["id"]: check["status"] == "passed" for check in result["checks"]}
        counts.update({"attempts": 1, "doubts": len(result["doubts"]), result["state"]: 1})
        counts["unlike the course's verdict"] += all(ours.values()) != name.startswith("correct")
        if not plain:
            counts.update({"do not load in plain Python": 1, "checks salvaged": sum(ours.values())})
            continue
        different = [check for check in ours if ours[check] != plain[check]]
        counts.update({"verdicts compared": len(ours), "verdicts that differ": len(different)})
        if different or result["state"] != "graded":
            print(name, result["state"], *different)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth attempt")
    parser.add_argument("--keep", type=Path, help="keep the course and plain pytest's verdicts here")
    given = parser.parse_args()
    # Saves each fork the import of pytest's plugins.
    pytest.main(["--version", "--version", "--disable-plugin-autoload"])
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for name in QUESTIONS:
            compare(given.data / name, given.keep or Path(scratch), given.every, counts)
    print(*(f"{count:>7,} {what}" for what, count in counts.items()), sep="\n")
    return int(bool(counts["verdicts that differ"]))


if __name__ == "__main__":
    sys.exit(main())
