"""Plants bugs that the fixed tests miss, and reports how short an example the generated checks find.

python benchmarks/planted_bugs.py [--examples] [NAME...]
python benchmarks/planted_bugs.py --correct
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("src", "tests"))

from fairmark.course.loading import load_assignment
from harness import ROOT, checks, grade_files, lost, read_files

MOST_STEPS = 8
P2, P3, CHESS = "battleship-p2", "battleship-p3", "chess"
JAVA = {P2: "student-20-*", P3: "student-20-*", CHESS: "student-02-*"}


class Bug(NamedTuple):
    """An edit of the Python reference, or of a correct Java sample."""

    assignment: str
    language: str
    old: str
    new: str


BUGS = {
    "is-hit-crashes-to-the-left": Bug(
        P2,
        "java",
        "return holds(c, HIT_VALUE);",
        "if (position == null) return false; Coordinate r = c.subtract(position);"
        " if (r.get(0) > 4 || r.get(1) < 0 || r.get(1) > 4 || r.get(0) < 0 && r.get(1) > 2) return false;"
        " return cells()[getShapeIndex(r)] == HIT_VALUE;",
    ),
    "seen-cells-share-a-key": Bug(
        P2,
        "java",
        "return seen.contains(c);",
        "return checkCoordinate(c) && seen.stream().anyMatch(s -> 16 * s.get(1) + s.get(0) == 16 *"
        " c.get(1) + c.get(0));",
    ),
    "touching-unnoticed-in-row-0": Bug(
        P2, "python", "for cell in self._around(cells)):", "for cell in self._around(cells) if cell.get(1)):"
    ),
    "destroyers-sink-in-two-orientations": Bug(
        P3,
        "java",
        "public boolean isShotDown() {",
        'public boolean isShotDown() { if (name.equals("Destroyer") && orientation.ordinal() > 1 &&'
        " cells()[13] == 0) return false;",
    ),
    "battleships-sink-a-cell-early": Bug(
        P3,
        "python",
        "CRAFT_VALUE not in self._cells()",
        'CRAFT_VALUE not in self._cells()[1 : 14 if self._name == "Battleship" else 25]',
    ),
    "repeat-shot-forgotten-after-another": Bug(
        P3,
        "python",
        "            raise CoordinateAlreadyHitException(target)\n        self._cells()[index] = HIT_VALUE\n",
        "            if index == self._last or self.is_shot_down():\n"
        "                raise CoordinateAlreadyHitException(target)\n"
        "            return False\n"
        "        self._cells()[index], self._last = HIT_VALUE, index\n",
    ),
    "top-layer-not-revealed": Bug(
        P3,
        "java",
        "seen.addAll(getNeighborhood(target));",
        "for (Coordinate n : getNeighborhood(target)) if (!(n instanceof"
        " model.aircraft.Coordinate3D) || size < 10 || n.get(2) < size - 1) seen.add(n);",
    ),
    "nothing-revealed-beyond-column-9": Bug(
        P3,
        "python",
        "self._seen |= self.get_neighborhood(craft)",
        "self._seen |= {c for c in self.get_neighborhood(craft) if c.get(0) < 10}",
    ),
    "carriers-may-stick-out": Bug(
        P3,
        "python",
        "if not all(self.check_coordinate(cell) for cell in cells):",
        "if sum(not self.check_coordinate(cell) for cell in cells) > (len(cells) == 5):",
    ),
    "is-hit-crashes-just-above": Bug(
        P3,
        "python",
        "        index = self._index_of(target)\n        return index is not None",
        "        if -9 < self.get_shape_index(target.subtract(self._require_position())) < -1:\n"
        "            raise IndexError('list index out of range')\n"
        "        index = self._index_of(target)\n        return index is not None",
    ),
    "aircraft-may-overlap-in-one-cell": Bug(
        P3,
        "python",
        "if any(cell in self._crafts for cell in cells):",
        "if sum(cell in self._crafts for cell in cells) > (len(cells) > 5):",
    ),
    "knights-give-no-check": Bug(
        CHESS,
        "java",
        "if (reaches(enemy, king))",
        "if (!(get(enemy) instanceof Knight) && reaches(enemy, king))",
    ),
    "queen-has-a-short-diagonal": Bug(
        CHESS,
        "python",
        'origin.is_diagonal_to(target) or not reached("others")',
        "origin.is_diagonal_to(target) and max(origin.distances(target)) < 5",
    ),
    "en-passant-only-leftwards": Bug(
        CHESS,
        "python",
        "or target == self.skipped",
        "or target == self.skipped and (target.file < origin.file) == piece.white",
    ),
    "black-pawn-double-steps-twice": Bug(
        CHESS,
        "python",
        "return sideways == 0 and origin.rank == (1 if self.white else 6)",
        "return sideways == 0 and (origin.rank == (1 if self.white else 6) or not self.white and"
        " origin.rank == 4)",
    ),
}


# The samples that are right, and edits that take up a freedom which a handout gives.
CORRECT = {P2: (1, 2, 3, 20), P3: (1, 20), CHESS: (1, 2)}
CHOICES = {
    "a-second-shot-hits-again": Bug(
        P2, "python", "ship is None or not ship.hit(target)", "ship is None or not (ship.hit(target) or True)"
    ),
    "pieces-jump": Bug(CHESS, "python", 'if reached("turns") and any(', "if False and any("),
}


def planted(bug: Bug) -> dict[str, str]:
    if bug.language == "java":
        [folder] = (ROOT / "submissions" / bug.assignment).glob(JAVA[bug.assignment])
        files = read_files(folder)
    else:
        files = {
            path: data.decode() for path, data in load_assignment(ROOT, bug.assignment).reference.items()
        }
    assert sum(text.count(bug.old) for text in files.values()) == 1, bug.old
    return {path: text.replace(bug.old, bug.new) for path, text in files.items()}


def steps(example: str) -> int:
    """Moves, or statements: those that make the objects count too."""
    return sum(not re.match(r"\s*(from |import |public |}?$)", line) for line in example.split("\n"))


def graded(assignment: str, programs: dict[str, dict[str, str]], **options: object) -> dict[str, dict]:
    with tempfile.TemporaryDirectory() as folder:
        return grade_files(ROOT, assignment, programs, Path(folder), **options) if programs else {}


def report_bugs(names: list[str], with_examples: bool) -> None:
    short = 0
    for assignment in (P2, P3, CHESS):
        programs = {name: planted(BUGS[name]) for name in names if BUGS[name].assignment == assignment}
        for name, record in graded(assignment, programs).items():
            found = sorted(check for check in lost(record) if check.startswith("test_generated.py"))
            examples = [checks(record)[check]["evidence"]["reproduction"] for check in found]
            # A superseded check loses what its replacements lose, generated ones included.
            superseded = {c["id"] for c in record["checks"] if c["status"] == "blocked" and c["remarks"]}
            fixed = sorted(lost(record) - set(found) - superseded)
            longest = max(map(steps, examples), default=0)
            verdict = f"fails {fixed[0]}" if fixed else f"{longest} steps" if found else "missed"
            short += not fixed and 0 < longest <= MOST_STEPS
            print(f"{assignment}, {record['language']}, {name}: {verdict}", flush=True)
            for example in examples if with_examples else ():
                print(example, end="\n\n")
    print(f"{short} of {len(names)} pass the fixed tests, and are shrunk to at most {MOST_STEPS} steps.")


def report_correct() -> None:
    flagged = 0
    for assignment, numbers in CORRECT.items():
        samples = ROOT / "submissions" / assignment
        programs = {one.name: read_files(one) for n in numbers for one in samples.glob(f"student-{n:02}-*")}
        programs |= {name: planted(edit) for name, edit in CHOICES.items() if edit.assignment == assignment}
        for name, record in graded(assignment, programs, only="test_generated").items():
            flagged += bool(lost(record))
            print(f"{assignment}, {name}: {', '.join(lost(record)) or 'not flagged'}", flush=True)
    sys.exit(f"{flagged} correct programs were flagged." if flagged else 0)


if __name__ == "__main__":
    if "--correct" in sys.argv:
        report_correct()
    report_bugs(
        [word for word in sys.argv[1:] if word != "--examples"] or list(BUGS), "--examples" in sys.argv
    )
