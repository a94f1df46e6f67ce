"""Plays random games of pacman-crc in random mazes, to find gaps in the pinned rules.

The Python reference records each game, and the Java sample, which is built differently, must print the same.

    python benchmarks/pacman_crc_rules.py [GAMES]
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "pacman-crc"
SETTINGS = 'title = "Random games"\nlanguages = ["python", "java"]\n[cases."*"]\nargs = ["maze.txt"]\n'
STATUS = re.compile(r"Puntos: (\d+) Vidas: (\d+) Nivel: (\d+) Velocidad: \d\nFantasmas:(.*)")


def random_maze(dice: random.Random) -> str:
    """Small and crowded, so that rules meet each other."""
    width, height = dice.randint(4, 9), dice.randint(3, 5)
    cells = [*"@F.", *"%" * dice.randint(0, 5)]
    cells += dice.choices("# .o", weights=[6, 10, 2, 2], k=width * height - len(cells))
    dice.shuffle(cells)
    rows = [
        "#" * width,
        *("".join(cells[at : at + width]) for at in range(0, len(cells), width)),
        "#" * width,
    ]
    return "".join(f"#{row}#\n" for row in rows)


def events(output: str) -> Counter[str]:
    found: Counter[str] = Counter()
    frames = [(int(lives), int(level), ghosts) for _, lives, level, ghosts in STATUS.findall(output)]
    for (lives, level, ghosts), (new_lives, new_level, new_ghosts) in pairwise(frames):
        found["ticks"] += 1
        found["levels cleared"] += new_level > level
        found["captures on the last pill"] += new_level > level and new_lives == lives
        found["lives lost"] += new_lives < lives
        found["lives lost with a ghost away"] += new_lives < lives and "-" in ghosts
        found["fruit eaten"] += new_lives > lives and new_level == level
        found["ghosts eaten"] += max(0, new_ghosts.count("-") - ghosts.count("-"))
    return found


def fairmark(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, ROOT / "cli.py", *arguments], check=True, capture_output=True)


def main(games: int) -> int:
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as temporary:
        course = Path(temporary)
        shutil.copytree(ROOT / "reference" / NAME, course / "reference" / NAME)
        shutil.copytree(ROOT / "submissions" / NAME / "student-01-java-complete", course / "class/java")
        (course / "graders" / NAME).mkdir(parents=True)
        (course / "graders" / NAME / "assignment.toml").write_text(SETTINGS)
        for game in range(games):
            case = course / "fixtures" / NAME / f"game-{game}"
            case.with_suffix(".files").mkdir(parents=True)
            (case.with_suffix(".files") / "maze.txt").write_text(random_maze(dice))
            case.with_suffix(".in").write_text("\n".join(dice.choices("WASDX", k=150)) + "\n")
        fairmark("record", NAME, "--course", course)
        fairmark(
            "grade",
            NAME,
            course / "class",
            "--course",
            course,
            "--out",
            course / "out",
            "--no-cache",
            "--no-explain",
        )
        (record,) = json.loads((course / "out/results.json").read_bytes())["submissions"]
        outputs = [path.read_text() for path in (course / "expected_output" / NAME).glob("*.out")]
    print(f"The two programs agree on {record['score']:g} of {games} games.")
    for event, count in sum(map(events, outputs), Counter()).items():
        print(f"{count:8} {event}")
    return int(record["score"] != games)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 300))
