"""Grades in full the right samples of chess and both PacMan games, and the chess reference at each stage."""

import sys
import tempfile
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("src", "tests"))

from fairmark.course.loading import load_assignment
from harness import ROOT, grade_files, read_files

# The groups' weights up to each stage of chess, and a tenth of a point for each check of names.
STAGE_TOTALS = (2.2, 3.05, 3.8, 4.9, 6.25, 6.75, 10, 11, 12, 13)
# By assignment and profile: each right sample's number, and its automatic marks.
SAMPLES = {
    ("chess", "fair"): {1: 13, 2: 13},
    ("chess", "pinned"): {2: 13},
    ("pacman", "fair"): {1: 0.4, 2: 0.8, 3: 0.4, 4: 0.4},
    ("pacman", "pinned"): {4: 0.4},
    ("pacman-crc", "fair"): {1: 32, 2: 32},
    ("pacman-crc", "pinned"): {1: 80},
}


def samples(folder: Path) -> list[bool]:
    verdicts = []
    for (name, profile), marks in SAMPLES.items():
        paths = [next((ROOT / "submissions" / name).glob(f"student-{number:02}-*")) for number in marks]
        programs = {path.name: read_files(path) for path in paths}
        graded = grade_files(ROOT, name, programs, folder, args=["--profile", profile])
        for path, full in zip(paths, marks.values(), strict=True):
            print(f"{name} ({profile}) {path.name}: {graded[path.name]['score']} of {full}", flush=True)
            verdicts.append(graded[path.name]["score"] == full)
    return verdicts


def chess_stages(folder: Path) -> list[bool]:
    chess = load_assignment(ROOT, "chess")
    references = {stage.name: chess.reference_at(stage.name) for stage in chess.stages}
    graded = grade_files(ROOT, "chess", references, folder, args=["--profile", "pinned"])
    verdicts = []
    for stage, total in zip(references, STAGE_TOTALS, strict=True):
        record = graded[stage]
        print(f"chess reference at {stage}: {record['score']} of {total}, graded at {record['stage']}")
        verdicts.append((record["stage"], record["score"]) == (stage, total))
    return verdicts


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        verdicts = samples(Path(folder)) + chess_stages(Path(folder))
    print(f"{sum(verdicts)} of {len(verdicts)} got their full marks.")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
