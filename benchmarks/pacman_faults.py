"""Plants one fault at a time in the PacMan reference, and compares what it loses.

A broken invariant must fail its own check, and cost 0.1 and no more. Any other fault must fail its check.
"""

import sys
import tempfile
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("src", "tests"))

from assignments.pacman_faults import BROKEN_INVARIANTS, OTHER_FAULTS, edited, shortfalls
from harness import ROOT, grade_files

OPTIONS = ("chase", "panic", "flee")


def invariants(folder: Path) -> list[bool]:
    programs = {check: edited(edit) for check, edit in BROKEN_INVARIANTS.items()}
    verdicts = []
    for check, record in grade_files(ROOT, "pacman", programs, folder).items():
        print(f"{check}: {record['score']} of 0.4, {shortfalls(record)}")
        verdicts.append((record["score"], shortfalls(record)) == (0.3, {check: "failed"}))
    return verdicts


def other_faults(folder: Path) -> list[bool]:
    verdicts = []
    for check, edits in OTHER_FAULTS.items():
        programs = {f"fault-{n}": edited(edit, options=OPTIONS) for n, edit in enumerate(edits)}
        for name, record in grade_files(ROOT, "pacman", programs, folder, only=check).items():
            [status] = [each["status"] for each in record["checks"] if each["id"].endswith(check)]
            print(f"{check} {name}: {status}")
            verdicts.append(status == "failed")
    return verdicts


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        verdicts = invariants(Path(folder)) + other_faults(Path(folder))
    print(f"{sum(verdicts)} of {len(verdicts)} faults lost what they should.")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
