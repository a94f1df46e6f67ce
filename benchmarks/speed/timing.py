"""Runs the contenders in turn, and reports their medians."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Scores = dict[str, float]


@dataclass
class Contender:
    name: str
    # Returns each submission's score.
    run: Callable[[], Scores]
    runs: int
    seconds: list[float] = field(default_factory=list)
    scores: Scores = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        spread = f"{min(self.seconds):.2f} to {max(self.seconds):.2f}, {len(self.seconds)} runs"
        return f"  {self.name:<28}{self.median:8.2f} s  ({spread})"


def race(*contenders: Contender) -> None:
    """Taking turns spreads the machine's slow spells over all of them."""
    for turn in range(max(contender.runs for contender in contenders)):
        for contender in contenders:
            if turn < contender.runs:
                began = time.perf_counter()
                contender.scores = contender.run()
                contender.seconds.append(time.perf_counter() - began)
    for contender in contenders:
        print(contender, flush=True)


def require_agreement(ours: Scores, theirs: Scores, peer: str) -> None:
    if differing := sorted(
        name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)
    ):
        first = differing[0]
        sys.exit(
            f"{peer} differs on {len(differing)} scores; {first}: {theirs.get(first)}, not {ours.get(first)}"
        )


def verdict(claim: str, figure: float, target: float, at_most: bool = False) -> None:
    met = figure <= target if at_most else figure >= target
    bound = "at most" if at_most else "at least"
    print(f"  {claim}: {figure:.1f}x (target: {bound} {target:g}x, {'met' if met else 'MISSED'})", flush=True)


def fairmark(*words: object, statuses: tuple[int, ...] = (0,)) -> int:
    """Runs the command line. Returns the peak memory, in kB, of the largest of its processes."""
    command = [sys.executable, "-m", "fairmark", *map(str, words)]
    path = {"PYTHONPATH": str(ROOT / "src")}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | path)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
    return usage.ru_maxrss


@dataclass
class Grader:
    """`fairmark grade` on folder/course and folder/class, with the sandbox and the reports."""

    folder: Path
    name: str
    jobs: int
    peak_kb: int = 0

    def from_nothing(self) -> Scores:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return self.grade("--no-cache")

    def grade(self, *more: str) -> Scores:
        places = [self.folder / "class", "--course", self.folder / "course", "--out", self.folder / "out"]
        self.peak_kb = fairmark("grade", self.name, *places, "--jobs", self.jobs, "--no-explain", *more)
        rows = (self.folder / "out/grades.csv").read_text().splitlines()
        column = rows[0].split(",").index("score")
        return {row.split(",")[0]: float(row.split(",")[column]) for row in rows[1:]}

    def statuses(self) -> list[str]:
        records = json.loads((self.folder / "out/results.json").read_bytes())["submissions"]
        return [check["status"] for record in records for check in record["checks"]]
