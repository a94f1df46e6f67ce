"""A fault in the core of the game costs a substantial share, a slip little, and a free choice nothing."""

import re

import pytest

from assignments.battleship import P2, P3
from assignments.test_battleship_mistakes import BOARD, SHIP, edited
from harness import ROOT, checks, grade_files, lost, read_files
from java.support import needs_jdk

NEVER_WON = (BOARD, "self._destroyed_crafts == self._num_crafts", "False")
SHAPE = "test_details.py::test_works_from_the_shape"
# The edit, and the least and the most that it may score.
FAULTS = {
    P2: {
        "never-won": (NEVER_WON, 75, 85),
        "hits-never-register": ((SHIP, "self._cells()[index] = HIT_VALUE", "pass"), 55, 80),
        "ships-overlap": ((BOARD, "self._ships for cell in cells", "() for cell in cells"), 75, 85),
        "last-line-break": ((BOARD, "for y in side)", 'for y in side) + "\\n"'), 97, 99.5),
    },
    P3: {"never-won": (NEVER_WON, 75, 85)},
}


@pytest.mark.parametrize("name", [P2, P3])
def test_a_fault_costs_what_it_does_to_the_game(name, tmp_path):
    submissions = {fault: edited(name, [edit]) for fault, (edit, _, _) in FAULTS[name].items()}
    records = grade_files(ROOT, name, submissions, tmp_path, only="not test_generated")
    for fault, (_, least, most) in FAULTS[name].items():
        record = records[fault]
        assert least <= 100 - (record["max_score"] - record["score"]) <= most, fault
        assert not record["pending_points"]


def java(name, *edits):
    files = read_files(ROOT / "submissions" / name / "student-20-java-independent")
    for path, pattern, new in edits:
        files[path], count = re.subn(pattern, new, files[path])
        assert count
    return files


@needs_jdk
def test_p2_free_choices_listed_cells_and_a_missing_comment(tmp_path):
    listed = "i / 5 == 2 && i % 5 % 4 > 0"
    submissions = {
        "not-public": java(P2, ("model/CellStatus.java", "public enum", "enum")),
        "java": java(
            P2,
            ("model/Ship.java", r"cells\[i\] == CRAFT_VALUE \|\| cells\[i\] == HIT_VALUE", listed),
            ("model/Ship.java", r"/\*\* Returns the name. \*/", ""),
        ),
        "python": edited(P2, [(SHIP, "value in (CRAFT_VALUE, HIT_VALUE)", "index in (11, 12, 13)")]),
    }
    only = "test_works_from_the_shape or test_documentation or two-players"
    records = grade_files(ROOT, P2, submissions, tmp_path, only=only)
    assert lost(records["not-public"]) == set()
    assert [checks(records[name])[SHAPE]["status"] for name in ("java", "python")] == ["pending"] * 2
    comments = checks(records["java"])["test_structure.py::test_documentation"]
    assert 0.95 < comments["score"] / comments["max_score"] < 1
    assert "getName" in comments["message"]


@needs_jdk
def test_p3_takes_nothing_for_what_it_does_not_ask(tmp_path):
    files = java(P3, ("model/Craft.java", "private ", "protected "), ("model/CellStatus.java", "public ", ""))
    files["model/exceptions/io/LaterException.java"] = """package model.exceptions.io;
        class LaterException extends model.exceptions.BattleshipException {
            LaterException() { super(null); }
        }"""
    [record] = grade_files(ROOT, P3, {"s": files}, tmp_path, only="test_structure or sea-battle").values()
    assert lost(record) == set()
