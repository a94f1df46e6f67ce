"""Plants each fault of tests/assignments/test_chess_faults.py alone, and compares what it loses."""

import sys
import tempfile
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("src", "tests"))

from assignments.test_chess_faults import BATCHES, losses, planted
from harness import ROOT, grade_files


def main() -> None:
    faults = {name: fault for batch in BATCHES.values() for name, fault in batch.items()}
    with tempfile.TemporaryDirectory() as folder:
        programs = {name: planted([fault]) for name, fault in faults.items()}
        graded = grade_files(ROOT, "chess", programs, Path(folder), only="not test_generated")
    wrong = [name for name, fault in faults.items() if losses(graded[name]) != set(fault.loses.split())]
    for name, record in graded.items():
        verdict = "UNEXPECTED" if name in wrong else "as expected"
        print(f"{name}: {record['score']}, {verdict}: {' '.join(sorted(losses(record)))}")
    sys.exit(f"{len(wrong)} of {len(faults)} faults lost other checks." if wrong else 0)


if __name__ == "__main__":
    main()
