"""Grades many copies of three valid PacMan games, each with its own random seed, and counts full marks.

python benchmarks/pacman_fairness.py [RUNS]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The automatic marks that each can earn: 0.4 for the game, and 0.4 more for the options.
SAMPLES = {
    "student-01-random-enemies": 0.4,
    "student-02-java-all-options": 0.8,
    "student-03-turns-before-stepping": 0.4,
}


def write_seeded_copy(sample: Path, seed: int, folder: Path) -> None:
    """The sandbox pins what seeds it can, so the seed goes into the source."""
    texts = {path.relative_to(sample): path.read_text("utf-8") for path in sample.rglob("*.*")}
    assert sum(text.count("Random()") for text in texts.values()) == 1
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text.replace("Random()", f"Random({seed * 7919})"), "utf-8")


def main(runs: int) -> int:
    short = 0
    for name, full in SAMPLES.items():
        with tempfile.TemporaryDirectory() as temporary:
            handins, out = Path(temporary, "class"), Path(temporary, "out")
            for seed in range(1, runs + 1):
                write_seeded_copy(ROOT / "submissions/pacman" / name, seed, handins / f"seed-{seed}")
            grade = [
                "grade",
                "pacman",
                handins,
                "--course",
                ROOT,
                "--out",
                out,
                "--no-cache",
                "--jobs",
                "1",
                "--no-explain",
            ]
            subprocess.run([sys.executable, ROOT / "cli.py", *grade], check=True, capture_output=True)
            records = json.loads((out / "results.json").read_bytes())["submissions"]
        missed = [record for record in records if record["score"] != full]
        print(f"{name}: {len(records) - len(missed)} of {runs} runs got {full}", flush=True)
        for record in missed:
            for check in record["checks"]:
                if check["status"] != "passed" and not check["id"].startswith("manual::"):
                    print(f"  {record['id']} {check['id']}: {check['message']}")
        short += len(missed)
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 50))
