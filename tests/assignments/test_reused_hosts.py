"""Each Python sample gets the same verdicts from a host that is reused as from a fork for each check."""

import pytest

from assignments.battleship import EVERY_CHECK
from fairmark.model.files import read_tree
from harness import ROOT, grade_files

# Calls, captured output, drivers and dialogues.
SOME_CHECKS = {
    "battleship-p2": "test_hiding or test_refusals_are_reported or test_get_position_copies or three-ships",
    "battleship-p3": "test_core.py or test_exceptions.py or test_hit_in_another_layer or sea-battle",
    "chess": "test_board.py or test_knight or test_quit",
    "pacman": "test_protagonista.py or test_quitting or test_maze",
    "pacman-crc": "test_play.py",
}
# No host that has run a module with this name in it serves another check.
DOUBTFUL = b"\n(lambda: globals)\n"


def verdicts(record):
    return [(check["id"], check["status"], check["score"], check["message"]) for check in record["checks"]]


@pytest.mark.parametrize("name", SOME_CHECKS)
def test_every_sample_gets_the_same_verdicts_either_way(name, tmp_path):
    trees = {folder.name: read_tree(folder) for folder in (ROOT / "submissions" / name).iterdir()}
    reused = {student: files for student, files in trees.items() if any(p.endswith(".py") for p in files)}
    forked = {
        f"{student}-forked": {path: data + DOUBTFUL * path.endswith(".py") for path, data in files.items()}
        for student, files in reused.items()
    }
    only = None if EVERY_CHECK else SOME_CHECKS[name]
    # Under its other profile, pacman-crc runs no code.
    args = ["--no-explain", "--jobs", 1, *["--profile", "pinned"] * (name == "pacman-crc")]
    graded = grade_files(ROOT, name, reused | forked, tmp_path, only=only, args=args)
    assert reused and all(record["state"] != "not_graded" for record in graded.values())
    for student in reused:
        assert verdicts(graded[student]) == verdicts(graded[f"{student}-forked"]), student
