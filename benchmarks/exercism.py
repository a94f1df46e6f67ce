"""Compares fairmark's verdicts with plain pytest's, test by test, on the Exercism Python track.

    python benchmarks/exercism.py CHECKOUT [--only NAME ...] [--faulty 3] [--keep FOLDER] [--in-sandbox]

CHECKOUT is a copy of github.com/exercism/python. Each suite is run on its example, its stub, and faulty
versions of the example. Plain pytest runs that code outside any sandbox. POSIX only.
"""

import argparse
import ast
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip
# A faulty version that runs longer is dropped: plain pytest has no verdict for an endless loop.
FAULTY_SECONDS, SECONDS = 3, 60
MOST_TRIES = 8
REPEATS = 30
UNEXPLAINED = "unexplained"
Verdicts = dict[str, bool]


@dataclass(frozen=True)
class Exercise:
    name: str
    solution: str
    example: str
    stub: str
    tests: dict[str, str]
    # Helper modules that the solution imports too.
    provided: list[str]


def exercises(checkout: Path) -> Iterator[Exercise]:
    for config in sorted(checkout.glob("exercises/*/*/.meta/config.json")):
        folder, files = config.parent.parent, json.loads(config.read_text())["files"]
        solution = files["solution"][0]
        example = (folder / (files.get("example") or files["exemplar"])[0]).read_text()
        tests = {path.name: path.read_text() for path in folder.glob("*.py") if path.name != solution}
        provided = [name for name in tests if f"from {name.removesuffix('.py')} import" in example]
        yield Exercise(folder.name, solution, example, (folder / solution).read_text(), tests, provided)


def spoil(node: ast.AST) -> bool:
    """Plant one small mistake, if this kind of node can hold one."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in SWAPS:
        node.op = SWAPS[type(node.op)]()
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        node.ops[0] = SWAPS[type(node.ops[0])]()
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        node.value += 1
    elif isinstance(node, ast.Return) and node.value:
        node.value = None
    elif isinstance(node, ast.If | ast.IfExp):
        node.test = ast.UnaryOp(ast.Not(), node.test)
    elif isinstance(node, ast.Raise) and node.exc:
        node.exc = ast.Name("LookupError")
    else:
        return False
    return True


def faulty_versions(exercise: Exercise) -> Iterator[str]:
    places = [index for index, node in enumerate(list(ast.walk(ast.parse(exercise.example)))) if spoil(node)]
    for place in random.Random(exercise.name).sample(places, min(len(places), MOST_TRIES)):
        tree = ast.parse(exercise.example)
        spoil(list(ast.walk(tree))[place])
        yield ast.unparse(tree)


def write(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


class Recorder:
    def __init__(self) -> None:
        self.verdicts: Verdicts = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.verdicts[report.nodeid] = self.verdicts.get(report.nodeid, True) and report.passed


def plain_pytest(exercise: Exercise, source: str, seconds: int = SECONDS, *only: str) -> Verdicts | None:
    """In a fork, which saves importing pytest each time. None if it does not finish."""
    with tempfile.TemporaryDirectory() as name:
        folder = write(Path(name), {**exercise.tests, exercise.solution: source})
        if (pid := os.fork()) == 0:
            try:
                os.chdir(folder)
                for descriptor in (0, 1, 2):
                    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
                resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
                resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
                signal.alarm(20 * seconds)
                random.seed(0)
                options = ["--disable-plugin-autoload", "--tb=no", "--assert=plain", *only]
                pytest.main(options, plugins=[recorder := Recorder()])
                (folder / "verdicts.json").write_text(json.dumps(recorder.verdicts))
            finally:
                os._exit(0)
        os.waitpid(pid, 0)
        found = folder / "verdicts.json"
        return json.loads(found.read_text()) if found.exists() else None


def versions(exercise: Exercise, count: int, kept: Path) -> dict[str, tuple[str, Verdicts]]:
    """Each version's source, and what plain pytest says of it. A faulty one fails at least one test."""
    if kept.exists():
        return json.loads(kept.read_text())
    found = {
        name: (source, plain_pytest(exercise, source) or {})
        for name, source in (("example", exercise.example), ("stub", exercise.stub))
    }
    for source in faulty_versions(exercise):
        if len(found) - 2 == count:
            break
        verdicts = plain_pytest(exercise, source, FAULTY_SECONDS)
        if verdicts is not None and verdicts != found["example"][1]:
            found[f"faulty-{len(found) - 1}"] = source, verdicts
    kept.write_text(json.dumps(found))
    return found


def graded(
    exercise: Exercise, sources: dict[str, str], course: Path, in_sandbox: bool
) -> dict[str, dict[str, str]] | str:
    """Each version's statuses, or why fairmark refused the suite."""
    shutil.rmtree(course, ignore_errors=True)
    settings = f'title = "Exercise"\nprovided = {json.dumps(exercise.provided)}\n[limits]\nseconds = 20\n'
    settings = "tests_in_sandbox = true\n" * in_sandbox + settings
    write(course / "graders" / "exercise", {**exercise.tests, "assignment.toml": settings})
    write(course / "reference" / "exercise", {exercise.solution: exercise.example})
    for name, source in sources.items():
        write(course / "class" / name, {exercise.solution: source})
    command = [
        sys.executable,
        ROOT / "cli.py",
        "grade",
        "exercise",
        course / "class",
        "--course",
        course,
        "--no-explain",
    ]
    options = ["--out", course / "out", "--jobs", "1", "--no-cache"]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    if done.returncode:
        return done.stderr.strip()
    records = json.loads((course / "out" / "results.json").read_text())["submissions"]
    return {record["id"]: {check["id"]: check["status"] for check in record["checks"]} for record in records}


def cause(exercise: Exercise, source: str, plain: Verdicts, test: str, status: str) -> str:
    """Why the two differ: a promise, chance, or neither."""
    if status == "passed" and not plain:
        return "one mistake costs once: pytest could not import the file"
    if status in ("blocked", "crashed"):
        return "a pass needs evidence: the test caught a missing name or a crash"
    alone = {(plain_pytest(exercise, source, SECONDS, test) or {}).get(test, False) for _ in range(REPEATS)}
    if len(alone) > 1:
        return "chance: plain pytest's own verdict changes from run to run"
    if alone == {status == "passed"}:
        return "fresh state: pytest agrees when it runs the test alone"
    return UNEXPLAINED


def compare(exercise: Exercise, faulty: int, in_sandbox: bool, work: Path, totals: Counter[str]) -> bool:
    plain = versions(exercise, faulty, work / f"{exercise.name}.json")
    ours = graded(
        exercise, {name: source for name, (source, _) in plain.items()}, work / "course", in_sandbox
    )
    if isinstance(ours, str):
        print(f"{exercise.name}: refused: {ours}")
        return False
    causes: Counter[str] = Counter()
    for name, (source, verdicts) in plain.items():
        kind = name.partition("-")[0]
        totals[f"versions: {kind}"] += 1
        for test in sorted({*ours[name], *(test for test, passed in verdicts.items() if passed)}):
            totals[f"verdicts: {kind}"] += 1
            status = ours[name].get(test, "absent")
            if verdicts.get(test, False) != (status == "passed"):
                why = cause(exercise, source, verdicts, test, status)
                causes[why] += 1
                print(f"{exercise.name} {name} {test}: {status}; {why}")
    totals.update({f"different verdicts, {why}": count for why, count in causes.items()})
    totals["suites with no difference at all"] += not causes
    return UNEXPLAINED not in causes


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare verdicts with plain pytest's.")
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--only", nargs="+", help="names of exercises")
    parser.add_argument("--faulty", type=int, default=3, help="faulty versions of each example, at most")
    parser.add_argument("--keep", type=Path, help="a folder that keeps plain pytest's verdicts between runs")
    parser.add_argument("--in-sandbox", action="store_true", help="set tests_in_sandbox")
    options = parser.parse_args()
    chosen = [found for found in exercises(options.checkout) if found.name in (options.only or [found.name])]
    if not chosen:
        parser.error(f"{options.checkout} holds no such exercises")
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        work = write((options.keep or Path(temporary)).resolve(), {})
        agreeing = sum(
            compare(exercise, options.faulty, options.in_sandbox, work, totals) for exercise in chosen
        )
    for label, count in sorted(totals.items()):
        print(f"{count:7} {label}")
    print(f"{agreeing} of {len(chosen)} suites agree, apart from chance and what a promise demands.")


if __name__ == "__main__":
    main()
