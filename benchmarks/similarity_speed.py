"""Times whole commands on made-up classes: python benchmarks/similarity_speed.py [PATH_TO_COPYDETECT]

Each submission is one Java file of about 130 lines, a third of which the whole class shares.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def expression(chance: random.Random, depth: int = 2) -> str:
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(["a", "b", "cells[a]", "cells.length", str(chance.randrange(100))])
    form = chance.choice(["{} + {}", "({} - {})", "{} * {}", "{} % {}", "Math.max({}, {})"])
    return form.format(expression(chance, depth - 1), expression(chance, depth - 1))


def method(chance: random.Random, name: str) -> str:
    forms = [
        "a = {};",
        "if (b > {}) b--;",
        "while (a < {}) a++;",
        "System.out.println({});",
        "cells[b] = {};",
    ]
    body = "".join(f"        {chance.choice(forms).format(expression(chance))}\n" for _ in range(8))
    return f"    void {name}(int a, int b, int[] cells) {{\n{body}    }}\n\n"


def write_class(folder: Path, size: int) -> None:
    chance = random.Random(size)
    shared = "".join(method(chance, f"given{n}") for n in range(4))
    for student in range(size):
        own = "".join(method(chance, f"step{n}") for n in range(8))
        (folder / f"student-{student}").mkdir(parents=True)
        (folder / f"student-{student}/Main.java").write_text(f"class Main {{\n{shared}{own}}}\n")


def measure(label: str, *command: object) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        _, status, used = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{label} failed.")
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    print(f"{label}: {cpu:.1f} s CPU, {wall:.1f} s wall, {used.ru_maxrss // 1024} MB", flush=True)


def main(copydetect: list[str]) -> None:
    for size in (300, 3000):
        with tempfile.TemporaryDirectory() as scratch:
            folder, out = Path(scratch, "class"), Path(scratch, "out")
            write_class(folder, size)
            call = ["similarity", "battleship-p2", folder, "--course", ROOT, "--out", out]
            measure(f"fairmark, {size}", sys.executable, ROOT / "cli.py", *call)
            if copydetect and size == 300:
                measure(
                    "copydetect, 300", *copydetect, "-t", folder, "-e", "java", "-a", "-O", out / "c.html"
                )


if __name__ == "__main__":
    main(sys.argv[1:])
