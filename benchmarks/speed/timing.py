"""Runs the contenders in turn, and reports their medians."""

import csv
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Scores = dict[str, float]


@dataclass
class Contender:
    name: str
    # Returns each submission's score.
    run: Callable[[], Scores]
    runs: int
    # Called before each run, and not timed.
    get_ready: Callable[[], None] = lambda: None
    seconds: list[float] = field(default_factory=list)
    # Of the processes that ended during each run.
    cpu_seconds: list[float] = field(default_factory=list)
    scores: Scores = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def median_cpu(self) -> float:
        return statistics.median(self.cpu_seconds)

    def __str__(self) -> str:
        spread = f"{min(self.seconds):.2f} to {max(self.seconds):.2f}, {len(self.seconds)} runs"
        cpu = f", {self.median_cpu:.2f} s of CPU" if self.median_cpu else ""
        return f"  {self.name:<28}{self.median:8.2f} s  ({spread}){cpu}"


def race(*contenders: Contender) -> None:
    """Taking turns spreads the machine's slow spells over all of them."""
    for turn in range(max(contender.runs for contender in contenders)):
        for contender in contenders:
            if turn < contender.runs:
                contender.get_ready()
                began, used = time.perf_counter(), _cpu_seconds()
                contender.scores = contender.run()
                contender.seconds.append(time.perf_counter() - began)
                contender.cpu_seconds.append(_cpu_seconds() - used)
    for contender in contenders:
        print(contender, flush=True)


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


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


@dataclass(frozen=True)
class Checkout:
    """One version of fairmark, with a cache of its own. It runs in its own .venv if it has one."""

    name: str
    cache: Path
    root: Path = ROOT

    def start(self, *words: object, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
        own = self.root / ".venv/bin/python"
        python = own if self.root != ROOT and own.exists() else sys.executable
        no_search = ["--no-explain"] if words[0] in ("check", "grade") and self._searches_for_causes else []
        variables = {"PYTHONPATH": str(self.root / "src"), "FAIRMARK_CACHE": str(self.cache)}
        command = [python, "-P", "-m", "fairmark", *map(str, words), *no_search]
        return subprocess.Popen(command, stdout=stdout, env=os.environ | variables)

    def run(self, *words: object, statuses: tuple[int, ...] = (0,)) -> int:
        """Returns the peak memory, in kB, of the largest of its processes."""
        process = self.start(*words)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{self.name}: {' '.join(map(str, words))} ended with status {process.returncode}")
        return usage.ru_maxrss

    @cached_property
    def _searches_for_causes(self) -> bool:
        return (self.root / "src/fairmark/causes").is_dir()


@dataclass(frozen=True)
class Setting:
    students: int
    jobs: int
    runs: int
    ours: Checkout
    before: Checkout | None
    attempts: Path | None

    @property
    def checkouts(self) -> list[Checkout]:
        return [self.ours, *filter(None, [self.before])]

    @property
    def course(self) -> Path:
        """The bundled assignments, as both checkouts can read them."""
        return self.checkouts[-1].root


@dataclass
class Grader:
    """`fairmark grade` on folder/course, with the sandbox and the reports."""

    checkout: Checkout
    folder: Path
    name: str
    jobs: int
    # By default, folder/class.
    download: Path | None = None
    peak_kb: int = 0

    @property
    def handins(self) -> Path:
        return self.download or self.folder / "class"

    @property
    def out(self) -> Path:
        return self.folder / f"out-{self.checkout.name}"

    def by(self, checkout: Checkout) -> "Grader":
        return replace(self, checkout=checkout)

    def from_nothing(self) -> Scores:
        shutil.rmtree(self.out, ignore_errors=True)
        return self.grade("--no-cache")

    def grade(self, *more: str) -> Scores:
        """A mark that is held counts as -1."""
        places = [self.handins, "--course", self.folder / "course", "--out", self.out]
        self.peak_kb = self.checkout.run("grade", self.name, *places, "--jobs", self.jobs, *more)
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as rows:
            return {row["id"]: float(row["score"] or -1) for row in csv.DictReader(rows)}

    def statuses(self) -> list[str]:
        records = json.loads((self.out / "results.json").read_bytes())["submissions"]
        return [check["status"] for record in records for check in record["checks"]]
