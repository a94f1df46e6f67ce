"""Compares fairmark's verdicts on a JUnit 4 suite, test by test, with those of plain javac and JUnit.

    python -m benchmarks.junit_agreement TESTS REFERENCE CLASS [--package model]

TESTS holds the suite in its package folders. CLASS holds one folder for each submission.
Plain JUnit runs the submissions outside any sandbox, so give it only code that you trust.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import plain_junit

from fairmark.languages.java.sources import Source

CLI = Path(__file__).resolve().parent.parent / "cli.py"


def grade(tests: Path, reference: Path, submissions: Path, work: Path) -> list[dict[str, Any]]:
    shutil.copytree(tests, work / "graders" / "suite")
    shutil.copytree(reference, work / "reference" / "suite")
    (work / "graders" / "suite" / "assignment.toml").write_text('title = "Suite"\n')
    command = [
        "grade",
        "suite",
        submissions,
        "--course",
        work,
        "--out",
        work / "out",
        "--jobs",
        "1",
        "--no-explain",
    ]
    subprocess.run([sys.executable, CLI, *command], check=True, stdout=subprocess.DEVNULL)
    records: list[dict[str, Any]] = json.loads((work / "out" / "results.json").read_bytes())["submissions"]
    return records


def sources_of(folder: Path, package: str) -> list[Path]:
    read = {path: Source.read(path.name, path.read_bytes()) for path in sorted(folder.rglob("*.java"))}
    return [
        path for path, source in read.items() if source.name.startswith(package) and not source.holds_tests
    ]


def compare(record: dict[str, Any], plain: plain_junit.Run, tests: Path) -> Counter[str]:
    """Prints each disagreement."""
    counts: Counter[str] = Counter()
    for check in record["checks"]:
        file, *_, method = check["id"].split("::")
        passed = check["status"] == "passed"
        if tests / file not in plain.files:
            counts["javac refuses"] += 1
            counts["of which pass here"] += passed
        elif passed == ((plain_junit.class_of(tests / file, tests), method) not in plain.failures):
            counts["both pass" if passed else "both fail"] += 1
        else:
            counts["differ"] += 1
            print(f"  {record['id']}: {check['id']} is {check['status']} only here. {check['message']}")
    counts["differ"] += abs(len(record["checks"]) - counts["javac refuses"] - plain.total)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("tests", "reference", "submissions"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--package", default="", help="give plain javac only this package of a submission")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        records = grade(given.tests, given.reference, given.submissions, Path(work))
    totals: Counter[str] = Counter()
    for record in records:
        plain = plain_junit.run(sources_of(given.submissions / record["id"], given.package), given.tests)
        counts = compare(record, plain, given.tests)
        print(f"{record['id']}: {dict(+counts)}", flush=True)
        totals.update(counts)
    print(f"In all: {dict(totals)}")
    return 1 if totals["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
