"""How often the search mends first-year students' wrong attempts, or gives them a line, and what that costs.

    python -m benchmarks.real_causes DATA [--every 10] [--first 7] [--keep FOLDER] [--list]

DATA is as for benchmarks.real_attempts. Each class has the chosen wrong attempts and 60 right ones. Every
proof is checked by plain pytest on the mended file, outside any sandbox. POSIX only.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
from benchmarks.real_attempts import QUESTIONS, lay_out, plain_pytest

_CLI = Path(__file__).resolve().parent.parent / "cli.py"
_RIGHT_ATTEMPTS = 60
Record = dict[str, Any]


def graded(course: Path, name: str, attempts: Path, *options: str) -> tuple[list[Record], float]:
    """The records, and the seconds of CPU that every process of the run took."""
    out = course / "out" / name
    command = [sys.executable, _CLI, "grade", name, attempts, "--course", course, "--out", out, *options]
    before = _cpu_seconds()
    subprocess.run(
        command, stdout=subprocess.DEVNULL, env={**os.environ, "FAIRMARK_CACHE": str(course / "cache")}
    )
    return json.loads((out / "results.json").read_bytes())["submissions"], _cpu_seconds() - before


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def mended(text: str, mend: list[Record]) -> str:
    lines = text.split("\n")
    for entry in sorted(mend, key=lambda entry: -entry["line"]):
        lines[entry["line"] - 1 : entry["through"]] = entry["text"].splitlines()
    return "\n".join(lines)


def false_proofs(result: Record, attempt: Path, graders: Path) -> int:
    """Of each mend alone, and of all together."""
    proven = [cause for cause in result["causes"] if cause["proven"]]
    passed = [check["id"] for check in result["checks"] if check["status"] == "passed"]
    false = 0
    for causes in [[cause] for cause in proven] + [proven] * (len(proven) > 1):
        with tempfile.TemporaryDirectory() as folder:
            text = mended(
                (attempt / "attempt.py").read_text(), [e for cause in causes for e in cause["mend"]]
            )
            Path(folder, "attempt.py").write_text(text)
            verdicts = plain_pytest(Path(folder), graders, Path(folder, "verdicts.json"))
        false += not all(map(verdicts.get, passed + [check for cause in causes for check in cause["checks"]]))
    return false


def measure(question: Path, course: Path, given: argparse.Namespace) -> Counter[str]:
    attempts = lay_out(question, course)
    wrong, right = (sorted(attempts.glob(f"{label}_*")) for label in ("wrong", "correct"))
    chosen = {*wrong[given.first :: given.every], *right[:: len(right) // _RIGHT_ATTEMPTS][:_RIGHT_ATTEMPTS]}
    for folder in {*wrong, *right} - chosen:
        shutil.rmtree(folder)
    # The marks come from the cache in the second run, which leaves the cost of the search.
    graded(course, question.name, attempts, "--no-explain")
    results, seconds = graded(course, question.name, attempts)
    counts = Counter({"seconds of CPU": round(seconds)})
    for result in (result for result in results if result["causes"]):
        causes = result["causes"]
        counts["wrong attempts"] += 1
        counts["wholly mended"] += all(cause["proven"] for cause in causes)
        counts["given a line"] += any(cause["line"] for cause in causes)
        counts["proofs"] += sum(cause["proven"] for cause in causes)
        counts["false proofs"] += false_proofs(
            result, attempts / result["id"], course / "graders" / question.name
        )
        counts["unproven lines"] += sum(bool(cause["line"]) and not cause["proven"] for cause in causes)
        for cause in causes if given.list else ():
            print(result["id"], cause["line"], cause["key"], [entry["text"] for entry in cause["mend"]])
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth wrong attempt")
    parser.add_argument("--first", type=int, default=0, help="beginning with this one, counted from 0")
    parser.add_argument("--keep", type=Path, help="keep the course and its reports here")
    parser.add_argument("--list", action="store_true", help="print each cause")
    given = parser.parse_args()
    # Saves each fork the import of pytest's plugins.
    pytest.main(["--version", "--disable-plugin-autoload"])
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for name in QUESTIONS:
            counts = measure(given.data / name, given.keep or Path(scratch), given)
            print(name, dict(counts), flush=True)
            total.update(counts)
    print(*(f"{count:>7,} {what}" for what, count in total.items()), sep="\n")
    return int(bool(total["false proofs"]))


if __name__ == "__main__":
    sys.exit(main())
