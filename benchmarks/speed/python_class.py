"""The Python workload: 40 unit checks, 10 golden cases, and a class in which no two submissions are alike."""

import random
import subprocess
import sys
from pathlib import Path

from fairmark.model.files import read_tree, write_tree

NAME = "stock"
REFERENCE = Path(__file__).parent / "stock"
_GOODS = ("tea", "rice", "salt", "oil", "flour")
# One submission in three has one of these mistakes.
_MISTAKES = (
    (b"name.lower()", b"name"),
    (b" + 50) //", b") //"),
    (b"(-totals[name], name)", b"-totals[name]"),
    (b"3 if place % 2 else 1", b"1 if place % 2 else 3"),
    (b"count > self.count", b"count >= self.count"),
    (b"{count:>4}", b"{count:>5}"),
)


def unit_checks() -> list[tuple[str, str, object]]:
    """Each check's set-up, its expression, and the reference's value for that."""
    chance = random.Random(1)
    found = []
    for _ in range(8):
        good, count = chance.choice(_GOODS), chance.randint(2, 9)
        found += [
            ("pass", f"slug({f'Green  {good} No {count}'!r})"),
            ("pass", f"with_tax({chance.randint(1, 9999)}, {chance.randint(0, 25)})"),
            ("pass", f"best_sellers({chance.choices(_GOODS, k=9)}, 3)"),
            ("pass", f"check_digit({str(chance.randrange(10**11, 10**12))!r})"),
            (
                f"s = Stock(); s.add({good!r}, {count}); s.take({good!r}, {chance.randint(1, count)})",
                "s.report()",
            ),
        ]
    scope: dict[str, object] = {}
    exec((REFERENCE / "stock.py").read_text(), scope)
    return [(setup, call, exec(setup, scope) or eval(call, scope)) for setup, call in found]


def write_course(course: Path) -> Path:
    tests = ["from stock import Stock, best_sellers, check_digit, slug, with_tax"]
    tests += [
        f"def test_{number}():\n    {setup}\n    assert {call} == {value!r}"
        for number, (setup, call, value) in enumerate(unit_checks())
    ]
    files = {f"reference/{NAME}/{path}": data for path, data in read_tree(REFERENCE).items()}
    files[f"graders/{NAME}/assignment.toml"] = b'title = "Stock"\n[limits]\nseconds = 1\n'
    files[f"graders/{NAME}/test_stock.py"] = "\n\n".join(tests).encode()
    chance = random.Random(2)
    for number in range(10):
        moves = (
            f"{chance.choice(['add', 'take'])} {chance.choice(_GOODS)} {chance.randint(1, 4)}\n"
            for _ in range(20)
        )
        stdin = "".join(moves).encode()
        run = subprocess.run(
            [sys.executable, "-B", REFERENCE / "main.py"], input=stdin, capture_output=True, check=True
        )
        files[f"fixtures/{NAME}/case{number}.in"] = stdin
        files[f"expected_output/{NAME}/case{number}.out"] = run.stdout
    write_tree(course, files)
    return course


def submission(number: int, prelude: bytes = b"") -> dict[str, bytes]:
    files = read_tree(REFERENCE)
    source = files["stock.py"].replace(b"_counts", b"_held%d" % number)
    if number % 3 == 0:
        source = source.replace(*_MISTAKES[number // 3 % len(_MISTAKES)])
    return {**files, "stock.py": source + prelude}


def write_class(folder: Path, size: int, prelude: bytes = b"") -> Path:
    for number in range(size):
        write_tree(folder / f"student-{number:04}", submission(number, prelude))
    return folder
