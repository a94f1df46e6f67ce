"""AUROC on IR-Plag: python benchmarks/similarity_accuracy.py IR-Plag-Dataset

Each task is one class, without starter code. Its original is scored against each plagiarised and each
independent file, and the scores of all tasks are pooled.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "src"))

from fairmark.intake import Contents, Handin
from fairmark.similarity.cohort import rank


def scores_against_originals(tasks: list[Path]) -> dict[str, float]:
    """By each file's path within the data set, with all of `tasks` taken as one class."""
    handins = [
        Handin(path.relative_to(task.parent).as_posix(), partial(Contents, {path.name: path.read_bytes()}))
        for task in tasks
        for path in task.rglob("*.java")
    ]
    ranking = rank(handins)
    scores = {}
    for first, second, score in ranking.pairs(len(ranking.scores)):
        for one, other in ((first.id, second.id), (second.id, first.id)):
            if one.startswith(other.partition("/")[0] + "/original/"):
                scores[other] = score
    return scores


def auroc(scores: dict[str, float], copied: str = "/plagiarized/") -> float:
    copies = np.array([score for path, score in scores.items() if copied in path])
    honest = np.array([score for path, score in scores.items() if "/non-plagiarized/" in path])
    return float(np.mean(np.sign(copies[:, None] - honest) + 1) / 2)


def main(folder: Path) -> None:
    tasks = sorted(folder.glob("case-*"))
    if not tasks:
        sys.exit(f"{folder} has no case-* folders.")
    scores = {path: score for task in tasks for path, score in scores_against_originals([task]).items()}
    print(f"{len(scores)} pairs, AUROC {auroc(scores):.3f}")
    print("By level:", *(f"L{n} {auroc(scores, f'/plagiarized/L{n}/'):.2f}" for n in range(1, 7)))
    print(f"All tasks as one class: {auroc(scores_against_originals(tasks)):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
