"""The made-up Battleship classes, the hand-in format, and the programs that come with the references."""

import re
import subprocess
import sys
import tarfile
import tomllib

import pytest

from assignments.battleship import P2, P3, fixed_checks, losses, selection
from harness import ROOT, checks, fairmark, grade_folder
from java.support import needs_jdk

LOSSES = {
    P2: {
        "student-01-single-file": "",
        "student-02-camel-case": "",
        "student-03-debug-prints": "",
        "student-04-ignores-the-box": "test_hit_far_away test_hit_beside_the_box test_is_hit_outside_the_box",
        "student-05-no-copies": "test_get_position_copies test_set_position_copies test_seen_holds_copies",
        "student-06-careless-board": """test_refusals_are_reported test_refused_ship_has_no_position
            test_stray_shot_is_not_seen test_private_fields[Board]""",
        "student-07-wrong-drawings": """test_show_shots_to_the_opponent test_ship.py::test_text
            three-ships two-players whole-fleet""",
        "student-08-hangs": "test_all_destroyed test_winning",
        "student-10-misspelt-method": """test_neighborhood test_neighborhood_at_an_edge
            test_neighborhood_of_an_added_ship test_neighborhood_without_position
            test_neighborhood_off_the_board test_neighborhood_ignores_other_ships
            test_neighborhood_does_not_move_the_ship""",
        "student-11-java-misspelt-method": "test_all_destroyed test_winning",
        "student-12-java-off-by-one": "test_size test_is_hit_outside_the_box test_private_fields[Board]",
    },
    P3: {
        "student-01-four-modules": "",
        "student-02-ignores-layers": """test_hit_in_another_layer test_is_hit_in_another_layer
            test_symbol[Destroyer] sea-battle""",
        "student-03-wrong-exception-first": """test_outside_before_the_rest[2D]
            test_outside_before_the_rest[3D] test_shape[Destroyer]""",
        "student-04-java-misspelt-method": """test_all_destroyed[2D] test_all_destroyed[3D]
            test_winning[2D] test_winning[3D]""",
        "student-05-java-throws-base-class": "test_board_signatures",
    },
}


def ids_of(names, record):
    """Each name is the end of one check's id."""
    found = {check for check in fixed_checks(record) for name in names if f"::{check}".endswith(f"::{name}")}
    assert len(found) == len(names)
    return found


def require_only_the_broken_method_is_lost(record):
    """isSeen lacks its colon. A scripted game runs the program as it was handed in."""
    assert all("model/Board.py" in checks(record)[check]["message"] for check in losses(record))
    units = {check.rpartition("::")[2] for check in losses(record) if not check.startswith("golden::")}
    assert "test_seen_holds_copies" in units
    assert all("seen" in name or name == "test_signatures[Board]" for name in units)


@needs_jdk
@pytest.mark.parametrize("name", [P2, P3])
def test_each_sample_loses_exactly_its_checks(name, tmp_path):
    expected = {student: names.split() for student, names in LOSSES[name].items()}
    only = selection(
        [
            "test_core.py",
            "test_works_from_the_shape",
            *(check for names in expected.values() for check in names),
        ]
    )
    records = grade_folder(ROOT, name, ROOT / "submissions" / name, tmp_path, only=only, args=["--jobs", 1])
    if name == P2:
        require_only_the_broken_method_is_lost(records.pop("student-09-syntax-error"))
        assert (
            checks(records["student-08-hangs"])["test_board_shooting.py::test_all_destroyed"]["status"]
            == "timeout"
        )
    for student, record in records.items():
        assert not record["pending_points"]
        assert losses(record) == ids_of(expected.get(student, []), record), student


@needs_jdk
@pytest.mark.parametrize("name", [P2, P3])
def test_a_java_hand_in_packed_as_the_handout_says_gets_full_marks(name, tmp_path):
    (tmp_path / "class").mkdir()
    with tarfile.open(tmp_path / "class" / f"prog3-{name}.tgz", "w:gz") as archive:
        archive.add(ROOT / "submissions" / name / "student-20-java-independent" / "model", "model")
    graded = grade_folder(ROOT, name, tmp_path / "class", tmp_path, only=selection(), args=["--jobs", 1])
    (record,) = graded.values()
    assert (record["language"], losses(record)) == ("java", set())
    assert record["score"] == record["max_score"] > 0


@pytest.mark.parametrize("name", [P2, P3])
def test_the_handout_gives_the_real_weights(name):
    groups = tomllib.loads((ROOT / "graders" / name / "assignment.toml").read_text("utf-8"))["groups"]
    # That one belongs to another profile.
    del groups["own-tests"]
    promised = re.findall(
        r"^\| (.+) \| (\d+) \|$", (ROOT / "graders" / name / "handout.md").read_text("utf-8"), re.M
    )
    assert promised == [(group["title"], str(group["weight"])) for group in groups.values()]


@pytest.mark.parametrize(
    ("name", "program", "line"),
    [
        (P2, "main_p2", "Board 10; crafts: 3; destroyed: 0"),
        (P2, "two_players", "Board 10; crafts: 3; destroyed: 1"),
        (P3, "main_p3", "At (1, 1, 3): another craft is too close."),
    ],
)
def test_sample_programs_run(name, program, line):
    command = [sys.executable, "-B", "-X", "utf8", "-m", f"mains.{program}"]
    done = subprocess.run(
        command, cwd=ROOT / "reference" / name, capture_output=True, encoding="utf-8", check=True
    )
    assert line in done.stdout.splitlines()


@pytest.mark.parametrize(
    ("name", "shots", "ending"),
    [
        (P2, [f"{x} {y}" for x in range(8) for y in range(8)], "You sank them all."),
        (
            P3,
            [f"{x} {y} {z}" for x in range(5) for y in range(5) for z in range(5)],
            "You shot them both down.",
        ),
    ],
)
def test_the_playable_game_can_be_won_after_bad_input(name, shots, ending):
    done = fairmark("play", name, "--course", ROOT, stdin="\n".join(["fire!", "", "9 9 9", "9 9", *shots]))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, ending)
